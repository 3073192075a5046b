//! What lies over the world during a match. Each part keeps to its own edge of the window.

mod arrival;
mod banners;
mod captions;
mod headlines;
mod hints;
mod notices;
mod objective;
mod team;
mod tools;

use bevy::prelude::*;
pub use objective::objective;
use skulk_scene::place;

use crate::common::{Frame, Route, Screen};
use crate::ui::Ui;
use crate::world::{Lens, Stage};

/// From the window's edge.
const MARGIN: Val = Val::Px(16.0);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, notices::draw.in_set(Frame::Notices));
    let playing = |route: Res<Route>| route.shows(Screen::Play) || route.shows(Screen::Chat);
    let parts = (objective::draw, team::draw, tools::draw, banners::draw, hints::draw, hide_nobody);
    let parts = parts.chain().run_if(playing);
    app.init_resource::<arrival::Arrival>()
        .add_systems(Update, (arrival::follow, parts, headlines::draw, captions::draw).chain().in_set(Frame::Hud))
        .add_systems(Update, banners::dropped_line.in_set(Frame::Notices));
}

fn hide_nobody(mut ui: ResMut<Ui>, stage: If<Res<Stage>>, lens: Res<Lens>) {
    actors(&stage, &lens)
        .for_each(|at| ui.keep_in_view(Rect::from_center_size(at, Vec2::splat(lens.pixels_per_metre))));
}

/// Where each thief and NPC is in the window.
fn actors(stage: &Stage, lens: &Lens) -> impl Iterator<Item = Vec2> {
    let thieves = stage.after.thieves.iter().map(|thief| thief.motion.at);
    thieves.chain(stage.after.npcs.iter().map(|npc| npc.at)).map(|at| lens.to_window(place(at)))
}
