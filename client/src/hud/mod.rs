//! What lies over the world during a match. Each part keeps to its own edge of the window.

mod advice;
mod captions;
mod headlines;
mod objective;
mod team;
mod tools;

use bevy::prelude::*;

pub use objective::objective;

use crate::Frame;
use crate::screens::{Route, Screen};

/// From the window's edge.
const MARGIN: Val = Val::Px(16.0);

pub fn plugin(app: &mut App) {
    let playing = |route: Res<Route>| route.shows(Screen::Play) || route.shows(Screen::Chat);
    let parts = (objective::draw, team::draw, tools::draw, advice::draw).chain().run_if(playing);
    app.add_systems(Update, (parts, headlines::draw, captions::draw).chain().in_set(Frame::Hud))
        .add_systems(Update, advice::dropped_line.in_set(Frame::Notices));
}
