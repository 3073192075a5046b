//! Shows the notices, over whichever screen is up.

use bevy::prelude::*;

use crate::common::Notices;
use crate::ui::*;
use crate::world::palette::{AMBER, PAPER};

pub(super) fn draw(mut ui: ResMut<Ui>, mut notices: ResMut<Notices>, time: Res<Time<Real>>) {
    notices.age(&time);
    ui.nest(column().inset(24.0).align(AlignItems::Center).gap(6.0), |ui| {
        for (notice, opacity) in notices.fresh() {
            let slip = panel().pad(16.0, 9.0).no_wider_than(620.0).outline(AMBER).faded(opacity);
            ui.nest(slip, |ui| ui.put(body(notice).colour(PAPER).faded(opacity)));
        }
    });
}
