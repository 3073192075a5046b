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
use crate::world::{Stage, WorldCamera};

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

fn hide_nobody(mut ui: ResMut<Ui>, stage: If<Res<Stage>>, world_camera: Res<WorldCamera>) {
    actors(&stage, &world_camera)
        .for_each(|at| ui.keep_in_view(Rect::from_center_size(at, Vec2::splat(world_camera.pixels_per_metre))));
}

/// Where each thief and NPC is in the window.
fn actors(stage: &Stage, world_camera: &WorldCamera) -> impl Iterator<Item = Vec2> {
    let thieves = stage.after.thieves.iter().map(|thief| thief.motion.at);
    thieves.chain(stage.after.npcs.iter().map(|npc| npc.at)).map(|at| world_camera.to_window(place(at)))
}
