//! The scene behind the title screen: a thief tails a guard round a small house, for ever.

use bevy::prelude::*;
use skulk_scene::{extent, opening, place, point};
use skulk_shared::{
    Angle, Barrier, Gait, Known, Level, Motion, NpcView, Point, State, ThiefView, Tick, Ticks, Tile, View,
};

use crate::world::{Focus, SceneWriter, WorldCamera};

/// In metres a second.
const PACE: f32 = 1.3;
/// How far behind the guard the thief keeps, in metres.
const TAIL: f32 = 2.4;
/// How much of the window the menu takes, before the interface is scaled.
const MENU_WIDTH: f32 = 545.0;

pub struct TitleBackground {
    level: Level,
    known: Known,
    npcs: Vec<NpcView>,
}

impl Default for TitleBackground {
    fn default() -> Self {
        let level =
            skulk_levels::parse("title", include_str!("title_background.toml")).expect("the title screen is tested");
        let (known, View { npcs, .. }) = opening(&level);
        Self { level, known, npcs }
    }
}

pub fn stage(
    mut scene_writer: SceneWriter,
    time: Res<Time>,
    window: Single<&Window>,
    (world_camera, scale): (Res<WorldCamera>, Res<UiScale>),
    title_background: Local<TitleBackground>,
) {
    let tick = Tick::new(time.elapsed_secs_f64());
    let middle = extent(&title_background.level.plan) / 2.0;
    let menu = MENU_WIDTH * scale.0;
    let aside = Vec2::new(-menu / 2.0, 19.0 * scale.0) / world_camera.pixels_per_metre;
    // The house is about as wide as the window is high, and draws back when there is less room beside the menu.
    let zoom = ((window.width() - menu) / window.height() * 4.0 - 4.0).floor().min(0.0) as i32;
    scene_writer.show(
        &title_background.known,
        [&title_background.view(tick - Ticks::ONE), &title_background.view(tick)],
        false,
        |stage| {
            stage.focus = Focus::Place(middle + aside);
            stage.zoom = zoom;
        },
    );
}

impl TitleBackground {
    fn view(&self, tick: Tick) -> View {
        let walked = PACE * tick.to_f32();
        let (at, facing) = walk(&self.level.npcs[0].route, walked - TAIL);
        let thief =
            ThiefView { motion: Motion { at, ..default() }, facing, gait: Some(Gait::Sneak), health: 3, ..default() };
        let npcs = self.npcs.iter().zip(&self.level.npcs).map(|(npc, spawn)| {
            if spawn.route.len() == 1 {
                return NpcView { state: State::Rest, ..*npc };
            }
            let (at, facing) = walk(&spawn.route, walked);
            NpcView { at, facing, ..*npc }
        });
        let npcs = npcs.filter(|npc| npc.state == State::Patrol || self.known.map.clear(Barrier::Sight, at, npc.at));
        View { tick, thieves: vec![thief], npcs: npcs.collect(), ..default() }
    }
}

/// The place and the heading after some metres round a loop, whose corners are rounded off.
fn walk(route: &[Tile], distance: f32) -> (Point, Angle) {
    let corners = || route.iter().map(|tile| place(tile.centre()));
    let legs = || corners().zip(corners().cycle().skip(1));
    let lap: f32 = legs().map(|(from, to)| from.distance(to)).sum();
    let along = |distance: f32| {
        let mut left = distance.rem_euclid(lap);
        legs().fold(place(route[0].centre()), |at, (from, to)| {
            let step = (to - from).clamp_length_max(left.max(0.0));
            left -= from.distance(to);
            at + step
        })
    };
    let behind = along(distance - 0.6);
    let ahead = along(distance + 0.6);

    (point(behind.midpoint(ahead)), point(behind).angle_to(point(ahead)))
}
