//! The floor plan, drawn as a blueprint.

use skulk_shared::{Area, Map, Terrain, Tile};

use super::{border, hatch, standing};
use crate::Colour;
use crate::pen::Pen;

/// A strength of chalk, as a grey.
pub(super) const fn chalk(strength: f32) -> Colour {
    Colour::hex(0xffffff).shade(strength)
}

/// The strength of a whole tile, from far away.
pub(super) fn tone(map: &Map, tile: Tile) -> f32 {
    match standing(map, tile) {
        Terrain::Wall if is_buried(map, tile) => 0.0,
        Terrain::Wall => 0.6,
        Terrain::Brick | Terrain::Glass => 0.4,
        Terrain::Exit => 1.0,
        _ => 0.05,
    }
}

/// Wall that has only wall round it is outside the building.
pub(super) fn is_buried(map: &Map, tile: Tile) -> bool {
    Area::around(tile, 1).tiles().all(|tile| map.terrain(tile) == Terrain::Wall)
}

pub(super) fn draw(pen: &mut Pen, map: &Map, tile: Tile) {
    let terrain = standing(map, tile);
    let alike = |other| standing(map, other) == terrain;
    match terrain {
        Terrain::Wall if is_buried(map, tile) => grid(pen, tile, 0.0),
        Terrain::Wall => {
            pen.rect((0.0, 0.0), (1.0, 1.0), chalk(0.12));
            hatch(pen, 0.02, chalk(0.26));
            border(pen, tile, 0.024, chalk(0.35), |other| !is_buried(map, other));
            border(pen, tile, 0.045, chalk(0.8), alike);
        }
        Terrain::Brick => {
            pen.rect((0.0, 0.0), (1.0, 1.0), chalk(0.1));
            for (top, joints) in [(0.0, [0.25, 0.75]), (0.33, [0.02, 0.5]), (0.67, [0.25, 0.75])] {
                pen.rect((0.0, top), (1.0, top + 0.024), chalk(0.45));
                joints.into_iter().for_each(|x| pen.rect((x, top), (x + 0.024, top + 0.33), chalk(0.45)));
            }
            border(pen, tile, 0.024, chalk(0.8), alike);
        }
        Terrain::Glass => {
            pen.rect((0.0, 0.0), (1.0, 1.0), chalk(0.07));
            pen.line([(0.25, 0.6), (0.6, 0.25)], 0.024, chalk(0.6));
            pen.line([(0.45, 0.7), (0.7, 0.45)], 0.024, chalk(0.6));
            border(pen, tile, 0.024, chalk(0.6), alike);
        }
        _ => grid(pen, tile, 0.035),
    }
    match terrain {
        Terrain::LoudFloor => {
            for (x, y) in [(0.15, 0.3), (0.5, 0.75)] {
                pen.line([(x, y), (x + 0.1, y - 0.1), (x + 0.2, y), (x + 0.3, y - 0.1)], 0.024, chalk(0.35));
            }
        }
        Terrain::Exit => border(pen, tile, 0.05, chalk(0.9), alike),
        _ => {}
    }
}

/// Boxes alone, since they are the quickest to paint.
pub(super) fn sketch(pen: &mut Pen, map: &Map, tile: Tile) {
    let terrain = standing(map, tile);
    let (fill, line) = match terrain {
        Terrain::Wall if is_buried(map, tile) => return,
        Terrain::Wall => (0.17, 0.8),
        Terrain::Brick => (0.3, 0.6),
        Terrain::Glass => (0.02, 0.55),
        Terrain::Exit => (0.3, 0.9),
        Terrain::Locker => (0.03, 0.35),
        _ => (0.03, 0.0),
    };
    pen.rect((0.0, 0.0), (1.0, 1.0), chalk(fill));
    match terrain {
        Terrain::Foliage => pen.slab((0.5, 0.5), (0.2, 0.2), 0.0, chalk(0.18)),
        Terrain::LoudFloor => pen.slab((0.5, 0.5), (0.25, 0.03), 0.0, chalk(0.22)),
        _ if line > 0.0 => border(pen, tile, 0.06, chalk(line), |other| standing(map, other) == terrain),
        _ => {}
    }
}

/// Graph paper, with a heavier line every five metres.
fn grid(pen: &mut Pen, tile: Tile, paper: f32) {
    let line = |index: i32| chalk(paper + if index % 5 == 0 { 0.085 } else { 0.04 });
    pen.rect((0.0, 0.0), (1.0, 1.0), chalk(paper));
    pen.rect((0.0, 0.0), (1.0, 0.024), line(tile.y));
    pen.rect((0.0, 0.0), (0.024, 1.0), line(tile.x));
}
