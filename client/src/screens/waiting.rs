//! On the way into a room: starting a server, waiting for one, and saying why it did not work.

use std::fmt::Display;

use bevy::prelude::*;
use skulk_net::Join;
use skulk_server::host;

use super::sheet::{Pages, dialogue};
use super::{Route, Screen};
use crate::Game;
use crate::feed::sentence;
use crate::session::Session;
use crate::settings::Settings;
use crate::ui::*;
use crate::world::palette::CHALK;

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

/// Starts a server inside the process, and joins it.
pub fn start(server: host::Settings, game: &Game, settings: &Settings, route: &mut Route, commands: &mut Commands) {
    match host::start(server) {
        Ok(server) => commands.insert_resource(Session::on(server, game, settings)),
        Err(error) => Trouble::new("Could not start", error, None).show(route, commands),
    }
}

pub fn connecting(mut pages: Pages, session: If<Res<Session>>, time: Res<Time<Real>>, mut commands: Commands) {
    let (heading, detail) = match session.lobby() {
        None if session.server.is_none() => ("Knocking", session.join.invite.address()),
        _ => ("Unrolling the plans", String::new()),
    };
    pages.paper(Screen::Connecting, |ui, route| {
        ui.nest(column().grow().centred().gap(18.0), |ui| {
            ui.put(title(heading, 36.0));
            ui.put(body(detail).colour(CHALK));
            ui.bars((time.elapsed_secs() * 10.0) as i32 % 17, 16);
            if ui.button("Cancel") || ui.back() {
                route.leave(&mut commands);
            }
        });
    });
}

pub fn trouble(mut pages: Pages, trouble: If<Res<Trouble>>, mut commands: Commands) {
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
