//! What lies over the world during a match. Each part keeps to its own edge of the window.

mod arrival;
mod banners;
mod captions;
mod headlines;
mod hints;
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
    let parts = (objective::draw, team::draw, tools::draw, banners::draw, hints::draw).chain().run_if(playing);
    app.init_resource::<arrival::Arrival>()
        .add_systems(Update, (arrival::follow, parts, headlines::draw, captions::draw).chain().in_set(Frame::Hud))
        .add_systems(Update, banners::dropped_line.in_set(Frame::Notices));
}
