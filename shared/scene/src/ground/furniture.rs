//! What stands in a room and never moves. Each piece has its back, at -x, to a wall.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec2;
use skulk_shared::{Map, Terrain, Tile};

use crate::Colour;
use crate::palette::{DANGER, GOLD, INK, PAPER, SAFE};
use crate::pen::Pen;
use crate::plane::{corner, pick, roll};

pub(super) const LEAF: Colour = Colour::hex(0x2f7a48);
const WALNUT: Colour = Colour::hex(0x70432a);
const STEEL: Colour = Colour::hex(0x77879a);

pub(super) fn draw(pen: &mut Pen, map: &Map, tile: Tile) {
    let piece: fn(&mut Pen, Tile) = match map.terrain(tile) {
        Terrain::Foliage => bush,
        Terrain::Locker => locker,
        Terrain::Equipment => pick(&[console, desk], roll(tile, 0)),
        Terrain::RestingPlace => armchair,
        Terrain::Exit => return way_out(&mut pen.at((0.5, 0.5)), tile.x * 2 < map.plan().terrain.width()),
        // No tile is passed by default, so that a new one cannot go undrawn. These are in `walls`, `floors` and `props`.
        Terrain::Wall | Terrain::Brick | Terrain::Glass => return,
        Terrain::Floor | Terrain::LoudFloor | Terrain::Archway => return,
        Terrain::Door | Terrain::LockedDoor | Terrain::Lamp => return,
    };
    piece(&mut pen.at((0.5, 0.5)).turned(back_to_wall(map, tile)), tile);
}

/// The way that a piece faces.
pub(crate) fn back_to_wall(map: &Map, tile: Tile) -> f32 {
    let mut fronts = [[0, 1], [0, -1], [1, 0], [-1, 0]].map(Tile::from).into_iter();
    let front = fronts.find(|front| map.terrain(tile - *front).is_solid() && !map.terrain(tile + *front).is_solid());
    front.map_or(FRAC_PI_2, |front| corner(front).to_angle())
}

fn shadow(pen: &mut Pen, at: (f32, f32), half: (f32, f32)) {
    for spread in [0.05, 0.1] {
        pen.slab(at, Vec2::from(half) + spread, 0.08 + spread, INK.fade(0.16));
    }
}

fn bush(pen: &mut Pen, tile: Tile) {
    let lobe =
        |index: i32| Vec2::from_angle((roll(tile, 0) + index as f32 / 5.0) * TAU) * (0.25 + 0.08 * roll(tile, index));
    pen.glow((0.05, 0.0), 1.0, INK);
    for index in 0..5 {
        pen.at(lobe(index)).turned(index as f32).star(Vec2::ZERO, 7, [0.29, 0.23], LEAF.shade(0.72).inked());
    }
    for index in 0..5 {
        pen.at(lobe(index) * 0.8).turned(index as f32).star(Vec2::ZERO, 6, [0.24, 0.17], LEAF);
    }
    for index in 0..9 {
        let mut leaf = pen.here().turned((roll(tile, 1) + index as f32 * 0.382) * TAU);
        leaf.oval(
            (0.1 + 0.03 * index as f32, 0.0),
            (0.095, 0.048),
            LEAF.mix(GOLD, 0.24 - 0.02 * index as f32).shade(1.25),
        );
    }
    if roll(tile, 7) < 0.25 {
        (0..3).for_each(|index| pen.star(lobe(index * 2) * 0.9, 5, [0.06, 0.04], Colour::hex(0xf29cb4)));
    }
}

fn locker(pen: &mut Pen, _: Tile) {
    const ENAMEL: Colour = Colour::hex(0x4a8f9c);
    shadow(pen, (-0.04, 0.0), (0.42, 0.44));
    pen.slab((-0.04, 0.0), (0.42, 0.44), 0.03, ENAMEL.shade(0.7).inked());
    pen.slab((-0.35, 0.0), (0.1, 0.43), 0.02, ENAMEL.shade(1.3));
    for side in [-1.0, 1.0] {
        pen.slab((0.07, 0.21 * side), (0.27, 0.18), 0.02, ENAMEL.inked());
        [-0.11, -0.04, 0.03]
            .into_iter()
            .for_each(|x| pen.limb((x, 0.12 * side), (x, 0.3 * side), 0.03, ENAMEL.shade(0.45)));
        pen.limb((0.15, 0.085 * side), (0.25, 0.085 * side), 0.05, GOLD);
    }
}

fn console(pen: &mut Pen, _: Tile) {
    shadow(pen, (-0.14, 0.0), (0.32, 0.45));
    pen.slab((-0.14, 0.0), (0.32, 0.45), 0.06, STEEL.inked());
    pen.slab((-0.24, -0.13), (0.15, 0.24), 0.04, SAFE.shade(0.28).inked());
    let trace = [(-0.24, -0.34), (-0.24, -0.22), (-0.34, -0.16), (-0.14, -0.08), (-0.24, -0.02), (-0.24, 0.08)];
    pen.line(trace, 0.028, SAFE);
    pen.disc((-0.24, 0.29), 0.09, PAPER.inked());
    pen.limb((-0.24, 0.29), (-0.29, 0.33), 0.025, DANGER);
    for (y, colour) in [(-0.3, DANGER), (-0.15, GOLD), (0.0, SAFE), (0.15, PAPER), (0.3, PAPER)] {
        pen.slab((0.06, y), (0.04, 0.045), 0.015, colour);
    }
}

fn desk(pen: &mut Pen, _: Tile) {
    shadow(pen, (-0.14, 0.0), (0.32, 0.46));
    pen.slab((-0.14, 0.0), (0.32, 0.46), 0.04, WALNUT.inked());
    pen.slab((-0.14, 0.0), (0.26, 0.4), 0.02, WALNUT.shade(1.25));
    pen.slab((-0.12, -0.14), (0.17, 0.19), 0.05, STEEL.shade(0.55).inked());
    pen.slab((-0.29, -0.14), (0.09, 0.12), 0.01, PAPER);
    for key in 0..8_u8 {
        pen.disc((-0.08 + 0.07 * f32::from(key / 4), -0.26 + 0.08 * f32::from(key % 4)), 0.022, PAPER);
    }
    pen.at((-0.06, 0.26)).turned(0.3).slab(Vec2::ZERO, (0.12, 0.09), 0.01, PAPER.inked());
    pen.disc((-0.32, 0.28), 0.05, DANGER.shade(0.8).inked());
}

fn armchair(pen: &mut Pen, tile: Tile) {
    let cloth = Colour::hex(pick(&[0xc2494b, 0xd39a3c, 0x3f8c84], roll(Tile::new(tile.x / 6, tile.y / 6), 0)));
    shadow(pen, (-0.03, 0.0), (0.4, 0.42));
    pen.slab((0.04, 0.0), (0.33, 0.3), 0.1, cloth.shade(1.12).inked());
    for side in [-1.0, 1.0] {
        pen.slab((0.0, 0.35 * side), (0.33, 0.09), 0.09, cloth.shade(0.88).inked());
    }
    pen.slab((-0.32, 0.0), (0.12, 0.41), 0.11, cloth.inked());
    [-0.2, 0.0, 0.2].into_iter().for_each(|y| pen.disc((-0.31, y), 0.022, cloth.shade(0.55)));
}

/// Chevrons that point to the nearer side of the map.
fn way_out(pen: &mut Pen, west: bool) {
    let mut pen = pen.here().turned(if west { 0.0 } else { TAU / 2.0 });
    for x in [-0.26, 0.04] {
        pen.line([(x + 0.22, -0.26), (x, 0.0), (x + 0.22, 0.26)], 0.1, SAFE.mix(PAPER, 0.3).inked());
    }
}
