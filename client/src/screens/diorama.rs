//! The scene behind the title screen: a thief tails a guard round a small house, for ever.

use bevy::prelude::*;
use skulk_shared::{Angle, Barrier, Gait, Holder, Item, ItemId, Known, Level, Motion, NpcId, NpcView, Point};
use skulk_shared::{State, ThiefView, Tick, Ticks, Tile, View};

use crate::staging::{Stagehand, metres, point};
use crate::world::{Focus, Lens};

/// In metres a second.
const PACE: f32 = 1.3;
/// How far behind the guard the thief keeps, in metres.
const TAIL: f32 = 2.4;
/// How much of the window the menu takes, before the interface is scaled.
const MENU_WIDTH: f32 = 545.0;

pub struct Diorama {
    level: Level,
    known: Known,
}

impl Default for Diorama {
    fn default() -> Self {
        let level = skulk_levels::parse("diorama", include_str!("diorama.toml")).expect("the title screen is tested");
        let mut known = Known::new(level.plan.clone());
        let items = level.items.iter().map(|&(kind, tile)| Item { kind, at: tile.centre(), holder: Holder::Floor });
        known.items = (0..).map(ItemId).zip(items).collect();
        Self { level, known }
    }
}

pub fn stage(
    mut stagehand: Stagehand,
    time: Res<Time>,
    window: Single<&Window>,
    (lens, scale): (Res<Lens>, Res<UiScale>),
    diorama: Local<Diorama>,
) {
    let (tick, terrain) = (Tick::new(time.elapsed_secs_f64()), &diorama.level.plan.terrain);
    let middle = IVec2::new(terrain.width(), terrain.height()).as_vec2() / 2.0;
    let menu = MENU_WIDTH * scale.0;
    let aside = Vec2::new(-menu / 2.0, 19.0 * scale.0) / lens.pixels_per_metre;
    // The house is about as wide as the window is high, and draws back when there is less room beside the menu.
    let zoom = ((window.width() - menu) / window.height() * 4.0 - 4.0).floor().min(0.0) as i32;
    stagehand.show(&diorama.known, [&diorama.view(tick - Ticks::ONE), &diorama.view(tick)], false, |stage| {
        (stage.focus, stage.zoom) = (Focus::Place(middle + aside), zoom);
    });
}

impl Diorama {
    fn view(&self, tick: Tick) -> View {
        let walked = PACE * tick.to_f32();
        let (at, facing) = walk(&self.level.npcs[0].route, walked - TAIL);
        let thief =
            ThiefView { motion: Motion { at, ..default() }, facing, gait: Some(Gait::Sneak), health: 3, ..default() };
        let npcs = (0..).map(NpcId).zip(&self.level.npcs).map(|(id, npc)| {
            let kind = &self.level.kinds[npc.kind.index()];
            let ((at, facing), state) = match npc.facing {
                Some(facing) => ((npc.at.centre(), facing), State::Rest),
                None => (walk(&npc.route, walked), State::Patrol),
            };
            NpcView {
                id,
                species: kind.species,
                at,
                facing,
                state,
                view: kind.traits.view,
                fov: kind.traits.fov,
                ..default()
            }
        });
        let npcs = npcs.filter(|npc| npc.state == State::Patrol || self.known.map.clear(Barrier::Sight, at, npc.at));
        View { tick, thieves: vec![thief], npcs: npcs.collect(), ..default() }
    }
}

/// The place and the heading after some metres round a loop, whose corners are rounded off.
fn walk(route: &[Tile], distance: f32) -> (Point, Angle) {
    let corners = || route.iter().map(|tile| metres(tile.centre()));
    let legs = || corners().zip(corners().cycle().skip(1));
    let lap: f32 = legs().map(|(from, to)| from.distance(to)).sum();
    let along = |distance: f32| {
        let mut left = distance.rem_euclid(lap);
        legs().fold(metres(route[0].centre()), |at, (from, to)| {
            let step = (to - from).clamp_length_max(left.max(0.0));
            left -= from.distance(to);
            at + step
        })
    };
    let (behind, ahead) = (along(distance - 0.6), along(distance + 0.6));

    (point(behind.midpoint(ahead)), point(behind).angle_to(point(ahead)))
}
