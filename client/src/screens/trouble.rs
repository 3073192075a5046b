//! Why something did not work, and the way back.

use std::fmt::Display;

use bevy::prelude::*;
use skulk_net::Join;

use super::sheet::{Pages, dialogue};
use crate::common::words::sentence;
use crate::common::{Route, Screen};
use crate::session::Session;

#[derive(Resource)]
pub struct Trouble {
    heading: &'static str,
    /// What went wrong, and what to do.
    cause: String,
    retry: Option<Join>,
}

impl Trouble {
    pub fn new(heading: &'static str, cause: impl Display, retry: Option<Join>) -> Self {
        Self { heading, cause: sentence(cause), retry }
    }

    pub fn show(self, route: &mut Route, commands: &mut Commands) {
        commands.insert_resource(self);
        route.open(Screen::Trouble);
    }
}

pub fn draw(mut pages: Pages, trouble: If<Res<Trouble>>, mut commands: Commands) {
    pages.paper(Screen::Trouble, |ui, route| {
        dialogue(ui, trouble.heading, &trouble.cause, |ui| {
            if let Some(join) = trouble.retry.as_ref().filter(|_| ui.button("Try again")) {
                commands.insert_resource(Session::open(join.clone()));
            }
            if ui.button("Back") || ui.back() {
                route.back();
            }
        });
    });
}
