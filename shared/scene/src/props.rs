//! What is in the world and can change: doors, lamps, missiles and smoke.

use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec2;
use skulk_shared::{Cloud, Map, Missile, MissileKind, Terrain, Tile, TileState};

use crate::cast::Clock;
use crate::palette::{AMBER, BLUEPRINT, CHALK, DANGER, GOLD, INK, PAPER, SAFE};
use crate::pen::Pen;
use crate::plane::{burst, centre, ease, place, ramp, roll};
use crate::{Colour, Placed, Shown};

/// How long a door takes to swing half way, in seconds.
const SWING: f32 = 0.045;
const BRASS: Colour = Colour::hex(0xb98a3e);
const FLAME: Colour = Colour::hex(0xffdf9a);

/// Draws a thing in colour where it is seen, and in chalk where it is only remembered.
pub(crate) fn masked(pen: &mut Pen, chalk: Colour, draw: impl Fn(&mut Pen)) {
    draw(&mut pen.here().shown(Shown::Unseen).chalk(chalk, BLUEPRINT));
    draw(&mut pen.here().shown(Shown::Seen));
}

/// The doors that are not shut, and how far open each has swung.
#[derive(Default)]
pub(crate) struct Hinges(Option<BTreeMap<Tile, f32>>);

impl Hinges {
    /// Doors are found as they stand in the first frame, and swing from then on.
    pub fn follow(&mut self, map: &Map, changed: &[Tile], clock: Clock) {
        let is_open = |tile: &Tile| map.state(*tile) == TileState::Open;
        let doors = self
            .0
            .get_or_insert_with(|| map.changed().keys().copied().filter(is_open).map(|door| (door, 1.0)).collect());
        changed.iter().copied().filter(is_open).for_each(|door| _ = doors.entry(door).or_default());
        doors.retain(|door, open| {
            *open += (f32::from(is_open(door)) - *open) * ease(clock.step, SWING);
            is_open(door) || *open > 0.01
        });
    }

    fn openness(&self, door: Tile) -> f32 {
        self.0.as_ref().and_then(|doors| doors.get(&door)).copied().unwrap_or_default()
    }
}

/// A door, a lamp or the glow of an exit, if the tile has one.
pub(crate) fn fitting(pen: &mut Pen, map: &Map, tile: Tile, hinges: &Hinges, now: f32) {
    let chalk = CHALK.mix(BLUEPRINT, 0.3);
    match map.terrain(tile) {
        Terrain::Door | Terrain::LockedDoor => {
            let in_wall = |step| i32::from(!map.terrain(tile + step).is_room());
            let [east, south, west, north] = Tile::SIDES.map(in_wall);
            let mut pen = pen.at(centre(tile));
            let across = if east + west >= north + south { 0.0 } else { FRAC_PI_2 };
            let open = hinges.openness(tile);
            let armoured = map.terrain(tile) == Terrain::LockedDoor;
            masked(&mut pen.here().turned(across), chalk, |pen| door(pen, open, armoured));
            if map.is_locked(tile) {
                masked(&mut pen, GOLD, padlock);
            }
        }
        Terrain::Exit => pen.glow(centre(tile), 1.3, SAFE.fade(0.2 + 0.05 * (now * 2.0).sin())),
        Terrain::Lamp => {
            let mut pen = pen.at(centre(tile));
            let state = map.state(tile);
            if state == TileState::Intact {
                pen.here().shown(Shown::Seen).glow(Vec2::ZERO, 1.5, FLAME.fade(0.55));
            }
            masked(&mut pen, chalk, |pen| lamp(pen, state));
        }
        _ => {}
    }
}

/// Two leaves, hinged at either end of the x axis.
fn door(pen: &mut Pen, open: f32, armoured: bool) {
    let leaf = Colour::hex(if armoured { 0x7d8aa0 } else { 0xa9622f });
    for side in [-1.0, 1.0] {
        let mut pen = pen.at((0.45 * side, 0.0)).turned(open * FRAC_PI_2 * side);
        let thickness = 0.13 - 0.07 * open;
        pen.slab((-0.21 * side, 0.0), (0.23, thickness), 0.02, leaf.inked());
        pen.slab((-0.18 * side, 0.0), (0.13, thickness * 0.45), 0.01, leaf.shade(1.25));
        pen.disc((-0.37 * side, 0.0), 0.04, GOLD);
    }
}

fn padlock(pen: &mut Pen) {
    pen.at((0.0, -0.08)).arc(0.09, [TAU / 2.0 - 0.4, TAU / 2.0 + 0.8], 0.05, PAPER.inked());
    pen.slab((0.0, 0.07), (0.15, 0.12), 0.04, GOLD.inked());
    pen.limb((0.0, 0.03), (0.0, 0.11), 0.05, INK);
}

/// A brass lantern with eight panes.
fn lamp(pen: &mut Pen, state: TileState) {
    pen.star(Vec2::ZERO, 4, [0.38, 0.2], BRASS.shade(0.7).inked());
    match state {
        TileState::Broken => pen.star(Vec2::ZERO, 5, [0.2, 0.08], CHALK.shade(0.7).inked()),
        TileState::Off => pen.star(Vec2::ZERO, 4, [0.24, 0.24], CHALK.shade(0.55).inked()),
        _ => {
            pen.star(Vec2::ZERO, 4, [0.24, 0.24], FLAME.inked());
            pen.disc(Vec2::ZERO, 0.16, PAPER);
        }
    }
    for spoke in 0..4_u8 {
        pen.here().turned((f32::from(spoke) + 0.5) * FRAC_PI_2).limb((0.1, 0.0), (0.23, 0.0), 0.03, BRASS.shade(0.6));
    }
    pen.disc(Vec2::ZERO, 0.05, BRASS.inked());
}

pub(crate) fn missile(pen: &mut Pen, missile: &Placed<Missile>, now: f32) {
    let mut pen = pen.at(missile.at).turned(missile.facing);
    let mut streak =
        |length: f32, width: f32, colour: Colour| pen.polygon([(0.0, -width), (0.0, width), (-length, 0.0)], colour);
    match missile.view.kind {
        MissileKind::Bolt => {
            streak(1.3, 0.06, GOLD.fade(0.55));
            pen.limb((-0.35, 0.0), Vec2::ZERO, 0.06, PAPER);
        }
        MissileKind::ConstructBolt => {
            streak(1.2, 0.16, DANGER.fade(0.6));
            pen.glow(Vec2::ZERO, 0.7, DANGER.fade(0.8));
            pen.here().turned(now * 12.0).star(Vec2::ZERO, 6, [0.24, 0.13], AMBER.inked());
            pen.disc(Vec2::ZERO, 0.09, PAPER);
        }
        MissileKind::Coin => {
            streak(0.7, 0.05, GOLD.fade(0.35));
            pen.oval(Vec2::ZERO, (0.03 + 0.08 * (now * 20.0).sin().abs(), 0.11), GOLD.inked());
        }
        MissileKind::SmokeBomb => {
            streak(0.9, 0.1, PAPER.fade(0.3));
            let mut bomb = pen.here().turned(now * 14.0);
            bomb.slab(Vec2::ZERO, (0.15, 0.09), 0.05, CHALK.shade(0.6).inked());
            bomb.star((0.19, 0.0), 4, [0.1, 0.03], GOLD);
        }
    }
}

/// `time` is the match's.
pub(crate) fn smoke(pen: &mut Pen, cloud: &Cloud, map: &Map, time: f32) {
    const PUFFS: i32 = 11;
    const FUME: Colour = Colour::hex(0xa9a4c0);
    let radius = map.tuning().smoke_radius.to_f32();
    let left = cloud.until.to_f32() - time;
    let spread = burst((map.tuning().smoke_time.to_f32() - left + 0.05) / 0.4);
    let mut pen = pen.at(place(cloud.at)).scaled(radius * spread).faded(0.2 + 0.8 * ramp(left, 0.0, 1.0));
    pen.glow(Vec2::ZERO, 1.3, FUME.fade(0.7));
    for puff in 0..PUFFS {
        let mut pen = pen.here().turned(TAU * puff as f32 / PUFFS as f32 + time * 0.15);
        let billow = 0.26 + 0.04 * (time * 1.7 + 9.0 * roll(cloud.at.tile(), puff)).sin();
        let mut pen = pen.at((1.0 - billow, 0.0));
        pen.glow(Vec2::ZERO, billow * 2.1, FUME.shade(0.85 + 0.3 * roll(cloud.at.tile(), puff + PUFFS)).fade(0.6));
        pen.arc(billow, [-1.1, 2.5], 0.016, FUME.shade(1.25).fade(0.55));
    }
}
