//! Remarks that belong to no screen: a refusal, a file that could not be saved.

use bevy::prelude::*;

use crate::Frame;
use crate::feed::Feed;
use crate::ui::*;
use crate::words::sentence;
use crate::world::palette::{AMBER, PAPER};

pub fn plugin(app: &mut App) {
    app.init_resource::<Notices>().add_systems(Update, draw.in_set(Frame::Notices));
}

#[derive(Resource, Default)]
pub struct Notices(Feed<String, 3>);

impl Notices {
    const SECONDS: f32 = 7.0;

    pub fn post(&mut self, notice: impl std::fmt::Display) {
        let notice = sentence(notice);
        self.0.retain(|shown| *shown != notice);
        self.0.push(notice);
    }
}

fn draw(mut ui: ResMut<Ui>, mut notices: ResMut<Notices>, time: Res<Time<Real>>) {
    notices.0.age(&time);
    ui.nest(column().inset(24.0).align(AlignItems::Center).gap(6.0), |ui| {
        for (notice, opacity) in notices.0.fresh(Notices::SECONDS) {
            let slip = panel().pad(16.0, 9.0).no_wider_than(620.0).outline(AMBER).faded(opacity);
            ui.nest(slip, |ui| ui.put(body(notice).colour(PAPER).faded(opacity)));
        }
    });
}
