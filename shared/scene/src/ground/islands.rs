//! A small block of wall that stands free in a room is dressed as something tall: a column, a bookcase or cargo.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, vec2};
use skulk_shared::{Area, FloorPlan, Terrain, Tile};

use super::decor::Decor;
use super::walls::{OAK, book};
use crate::Colour;
use crate::palette::{GOLD, INK, PAPER};
use crate::pen::Pen;
use crate::plane::{corner, grown, pick, roll};

/// The most tiles along an island's side.
const LONGEST: i32 = 8;
const MARBLE: Colour = Colour::hex(0xd9d0c4);
const PINE: Colour = Colour::hex(0xc79a5c);

/// The island that a tile is part of: a rectangle of wall with nothing but floor round it.
fn island_at(plan: &FloorPlan, tile: Tile) -> Option<Area> {
    let is_wall = |tile| plan.at(tile) == Terrain::Wall;
    let end = |step: Tile| (0..LONGEST).map(|steps| tile + step * steps).find(|end| !is_wall(*end + step));
    let mut ends = Tile::SIDES.into_iter().map(end);
    let area = ends.try_fold(is_wall(tile).then(|| Area::around(tile, 0))?, |area, end| Some(area.including(end?)))?;
    let fits = |tile| if area.contains(tile) { is_wall(tile) } else { plan.at(tile).is_room() };
    (area.width().max(area.height()) <= LONGEST && grown(area, 1).tiles().all(fits)).then_some(area)
}

/// Each island that is at least partly in an area, once.
pub(crate) fn islands_in(plan: &FloorPlan, area: Area) -> impl Iterator<Item = Area> {
    let first = move |island: &Area| Tile::new(island.min.x.max(area.min.x), island.min.y.max(area.min.y));
    area.tiles().filter_map(move |tile| island_at(plan, tile).filter(|island| first(island) == tile))
}

/// It fills its tiles to the corners, since it stops sight and bodies there.
pub(super) fn draw(pen: &mut Pen, island: Area, decor: &Decor) {
    let half = (corner(island.max - island.min) + 1.0) / 2.0;
    let mut pen = pen.at(corner(island.min) + half).turned(if half.y > half.x { FRAC_PI_2 } else { 0.0 });
    let half = vec2(half.max_element(), half.min_element());
    let seed = island.min;
    pen.slab(Vec2::ZERO, half, 0.0, INK);
    match (half.x > half.y, half.y > 0.5) {
        (false, false) => column(&mut pen),
        _ if decor.is_garden() => fountain(&mut pen, half),
        (false, true) if decor.is_indoors() => column(&mut pen.scaled(half.x * 2.0)),
        (true, _) if decor.is_indoors() => {
            for row in 0..(half.y * 2.0) as i32 {
                bookcase(
                    &mut pen.at((0.0, 0.5 + row as f32 - half.y)),
                    vec2(half.x, 0.5),
                    seed + Tile::new(0, 3 * row),
                );
            }
        }
        (true, true) if half.x > 2.0 => container(&mut pen, half, seed),
        _ => crates(&mut pen, half, seed),
    }
}

fn column(pen: &mut Pen) {
    pen.slab(Vec2::ZERO, (0.47, 0.47), 0.02, MARBLE.shade(0.62));
    pen.slab(Vec2::ZERO, (0.42, 0.42), 0.02, MARBLE.shade(0.78));
    for step in Tile::DIAGONALS {
        pen.disc(corner(step) * 0.33, 0.06, GOLD.shade(0.85).inked());
    }
    pen.star(Vec2::ZERO, 12, [0.37, 0.32], MARBLE.shade(0.9).inked());
    pen.disc(Vec2::ZERO, 0.24, MARBLE.inked());
    pen.star(Vec2::ZERO, 4, [0.17, 0.07], GOLD.shade(0.85));
}

fn bookcase(pen: &mut Pen, half: Vec2, seed: Tile) {
    pen.slab(Vec2::ZERO, half - 0.03, 0.03, OAK.shade(1.7));
    for bay in 0..(half.x * 2.0) as i32 {
        for side in [-1, 1] {
            let mut shelf = pen.at((0.5 + bay as f32 - half.x, 0.0)).turned(FRAC_PI_2 * (1 + side) as f32);
            shelf.rect((-0.44, 0.08), (0.44, 0.44), OAK.shade(0.5));
            for index in 0..7 {
                let (spine, height) = book(seed + Tile::new(bay, side), index);
                let left = 0.122 * index as f32 - 0.42;
                shelf.rect((left, 0.1), (left + 0.095, 0.1 + 0.32 * height), spine);
            }
        }
    }
}

fn crates(pen: &mut Pen, half: Vec2, seed: Tile) {
    for cell in (Area { min: Tile::default(), max: (half * 2.0 - 1.0).as_ivec2().to_array().into() }).tiles() {
        let wood = PINE.shade(0.72 + 0.35 * roll(seed + cell, 0));
        let mut pen = pen.at(corner(cell) + 0.5 - half).turned(pick(&[0.0, FRAC_PI_2], roll(seed + cell, 1)));
        pen.slab(Vec2::ZERO, (0.47, 0.47), 0.03, wood);
        if roll(seed + cell, 2) < 0.25 {
            pen.slab(Vec2::ZERO, (0.47, 0.47), 0.03, wood.shade(0.45));
            pen.disc(Vec2::ZERO, 0.42, Colour::hex(0x76808f).inked());
            pen.disc(Vec2::ZERO, 0.34, wood.shade(0.9).inked());
            [-0.12, 0.12].into_iter().for_each(|y| pen.limb((-0.3, y), (0.3, y), 0.025, wood.shade(0.55)));
            continue;
        }
        pen.slab(Vec2::ZERO, (0.34, 0.34), 0.01, wood.shade(0.78).inked());
        [-0.115, 0.115].into_iter().for_each(|y| pen.limb((-0.33, y), (0.33, y), 0.025, wood.shade(0.5)));
        pen.limb((-0.31, -0.31), (0.31, 0.31), 0.13, wood.shade(1.06).inked());
    }
}

fn container(pen: &mut Pen, half: Vec2, seed: Tile) {
    let paint = Colour::hex(pick(&[0xb8553c, 0x3d8a8c, 0xc99a3a, 0x5f8a4a], roll(seed, 0)));
    pen.slab(Vec2::ZERO, half - 0.03, 0.04, paint);
    pen.slab(Vec2::ZERO, half - 0.16, 0.01, paint.shade(0.72).inked());
    for rib in 1..(half.x * 8.0) as i32 - 1 {
        pen.slab(((rib + 1) as f32 / 4.0 - 0.125 - half.x, 0.0), (0.065, half.y - 0.22), 0.04, paint.shade(1.02));
    }
    for step in Tile::DIAGONALS {
        pen.slab(corner(step) * (half - 0.14), (0.08, 0.08), 0.02, paint.mix(PAPER, 0.5).inked());
    }
}

/// A raised basin, with a row of jets.
fn fountain(pen: &mut Pen, half: Vec2) {
    const WATER: Colour = Colour::hex(0x3f9bb0);
    pen.slab(Vec2::ZERO, half - 0.03, 0.04, MARBLE.shade(0.85));
    pen.slab(Vec2::ZERO, half - 0.22, 0.2, WATER.inked());
    let jets = (half.x / half.y) as i32;
    for jet in 0..jets {
        let mut pen = pen.at(((2 * jet + 1 - jets) as f32 * half.x / (jets as f32 + 0.3), 0.0)).scaled(half.y - 0.25);
        pen.dashed_ring(0.85, 9, 0.05, WATER.mix(PAPER, 0.5));
        pen.star(Vec2::ZERO, 8, [0.6, 0.5], MARBLE.inked());
        pen.disc(Vec2::ZERO, 0.36, WATER.shade(1.2));
        pen.star(Vec2::ZERO, 6, [0.3, 0.1], PAPER);
    }
}
