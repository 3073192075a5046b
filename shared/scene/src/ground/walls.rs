//! Walls, bricks and glass. A wall shows its south face, as if seen from a little that way.

use std::f32::consts::TAU;

use glam::Vec2;
use skulk_shared::{Map, Terrain, Tile, TileState};

use super::decor::Decor;
use super::{border, hatch, standing};
use crate::Colour;
use crate::palette::{BRICK, GOLD, ICE, INK, PAPER};
use crate::pen::Pen;
use crate::plane::{pick, roll};

pub(super) const CAP: Colour = Colour::hex(0x3b2f45);
const CORNICE: Colour = Colour::hex(0xe3cba5);
pub(super) const OAK: Colour = Colour::hex(0x55331f);
/// Where a wall's top ends and its face begins, down its tile.
const BROW: f32 = 0.52;
const RIM: f32 = 0.07;

/// `south` is the decor of the room that the tile's face is in.
pub(super) fn draw(pen: &mut Pen, map: &Map, tile: Tile, south: Option<&Decor>) {
    let terrain = standing(map, tile);
    let alike = |other| standing(map, other) == terrain;
    let whole = match terrain {
        Terrain::Wall => return wall(pen, map, tile, south),
        Terrain::Brick => {
            bricks(pen, tile, alike);
            map.tuning().brick_hp
        }
        Terrain::Glass => {
            glass(pen, tile, alike);
            map.tuning().glass_hp
        }
        _ => return,
    };
    if let TileState::Cracked(left) = map.state(tile) {
        let colour = if terrain == Terrain::Glass { PAPER } else { INK };
        cracks(&mut pen.at((0.5, 0.5)), tile, 1.0 - f32::from(left.0) / f32::from(whole.0), colour);
    }
}

fn wall(pen: &mut Pen, map: &Map, tile: Tile, south: Option<&Decor>) {
    let open = |x, y| map.terrain(tile + Tile::new(x, y)) != Terrain::Wall;
    let brow = if open(0, 1) { BROW } else { 1.0 };
    pen.rect((0.0, 0.0), (1.0, 1.0), CAP);
    hatch(pen, 0.04, CAP.shade(1.22));
    if let Some(decor) = south {
        face(pen, tile, decor, map.terrain(tile + Tile::new(0, 1)) == Terrain::Floor);
    }
    for (width, colour) in [(RIM * 2.0, CAP.shade(1.7)), (RIM, CORNICE)] {
        let mut strip = |from: (f32, f32), to: (f32, f32)| pen.rect(from, to, colour);
        if open(0, -1) {
            strip((0.0, 0.0), (1.0, width));
        }
        if open(0, 1) {
            strip((0.0, BROW - width), (1.0, BROW));
        }
        for (x, left) in [(-1, 0.0), (1, 1.0 - width)] {
            if open(x, 0) {
                strip((left, 0.0), (left + width, brow));
                continue;
            }
            if open(x, 1) {
                strip((left, BROW - width), (left + width, brow));
            }
            if open(x, -1) {
                strip((left, 0.0), (left + width, width));
            }
        }
    }
}

fn face(pen: &mut Pen, tile: Tile, decor: &Decor, has_room: bool) {
    let paper = decor.wallpaper;
    pen.rect((0.0, BROW), (1.0, 1.0), paper);
    if decor.is_indoors() {
        [0.06, 0.31, 0.56, 0.81].into_iter().for_each(|x| pen.rect((x, BROW), (x + 0.1, 1.0), paper.shade(0.9)));
        pen.rect((0.0, 0.9), (1.0, 1.0), OAK);
    } else {
        for (top, joint) in [(BROW, 0.2), (0.76, 0.7)] {
            pen.rect((0.0, top + 0.21), (1.0, top + 0.24), paper.shade(0.68));
            pen.rect((joint, top), (joint + 0.03, top + 0.24), paper.shade(0.68));
        }
    }
    pen.rect((0.0, BROW), (1.0, BROW + 0.06), INK.fade(0.4));
    if decor.is_indoors() && has_room && tile.x % 2 == 0 {
        match roll(tile, 3) {
            ..0.4 => painting(pen, tile),
            ..0.6 => bookshelf(pen, tile),
            _ => {}
        }
    }
}

fn painting(pen: &mut Pen, tile: Tile) {
    let (sky, land) = pick(&[(0x9cc7d9, 0x4f7f45), (0xf0b070, 0x7a3a4a), (0x33406e, 0xd8c690)], roll(tile, 4));
    let mut pen = pen.at((0.5, 0.73));
    pen.slab((0.0, 0.0), (0.29, 0.125), 0.0, GOLD.shade(0.85).inked());
    pen.slab((0.0, 0.0), (0.245, 0.085), 0.0, Colour::hex(sky));
    pen.polygon([(-0.245, 0.085), (roll(tile, 5) * 0.3 - 0.15, -0.05), (0.245, 0.085)], Colour::hex(land));
}

fn bookshelf(pen: &mut Pen, tile: Tile) {
    pen.rect((0.04, 0.58), (0.96, 1.0), OAK.shade(1.3));
    pen.rect((0.09, 0.62), (0.91, 0.92), OAK.shade(0.5));
    for index in 0..8 {
        let (left, (spine, height)) = (0.11 + 0.1 * index as f32, book(tile, index));
        pen.rect((left, 0.92 - 0.27 * height), (left + 0.075, 0.92), spine);
    }
}

/// The colour of a book on a shelf, and the share of the shelf's height that it takes.
pub(super) fn book(shelf: Tile, index: i32) -> (Colour, f32) {
    let spine = pick(&[0xb5453f, 0x3f7f78, 0xd0a850, 0xd9ccb0, 0x6a5494], roll(shelf, index + 10));
    (Colour::hex(spine), 0.66 + 0.34 * roll(shelf, index))
}

fn bricks(pen: &mut Pen, tile: Tile, alike: impl Fn(Tile) -> bool) {
    pen.rect((0.0, 0.0), (1.0, 1.0), Colour::hex(0x5a3a34));
    for course in 0..4 {
        let top = course as f32 / 4.0;
        let shift = (course % 2) as f32 / 4.0;
        for index in 0..2 + course % 2 {
            let left = index as f32 / 2.0 - shift;
            let clay = BRICK.shade(0.85 + 0.3 * roll(Tile::new(tile.x * 2 + index, tile.y * 4 + course), 0));
            let (from, to) = ((left + 0.02).max(0.0), (left + 0.48).min(1.0));
            pen.rect((from, top + 0.02), (to, top + 0.23), clay);
            pen.rect((from, top + 0.02), (to, top + 0.055), clay.shade(1.2));
        }
    }
    if !alike(tile + Tile::new(0, 1)) {
        pen.rect((0.0, 0.75), (1.0, 1.0), INK.fade(0.35));
    }
    border(pen, tile, 0.03, CAP, alike);
}

fn glass(pen: &mut Pen, tile: Tile, alike: impl Fn(Tile) -> bool) {
    pen.rect((0.0, 0.0), (1.0, 1.0), ICE.shade(0.85).fade(0.66));
    pen.polygon([(0.1, 0.62), (0.62, 0.1), (0.84, 0.1), (0.1, 0.84)], PAPER.fade(0.4));
    pen.line([(0.42, 0.84), (0.84, 0.42)], 0.05, PAPER.fade(0.5));
    border(pen, tile, 0.02, ICE.shade(0.55), |_| false);
    border(pen, tile, 0.09, ICE.mix(PAPER, 0.6), &alike);
    border(pen, tile, 0.04, CAP, alike);
}

/// Cracks across a unit square about the origin. Each bit of `damage` lengthens them and adds more.
pub(crate) fn cracks(pen: &mut Pen, seed: Tile, damage: f32, colour: Colour) {
    let count = 3 + (damage * 6.0) as i32;
    pen.star(Vec2::ZERO, 5, [0.04 + 0.2 * damage, 0.02 + 0.11 * damage], colour.fade(0.85));
    for crack in 0..count {
        let heading = (roll(seed, 0) + crack as f32 * 0.382) * TAU;
        let reach = (0.3 + 0.35 * damage).min(0.49);
        let bend = |joint: i32| {
            Vec2::from_angle(heading + 0.7 * (roll(seed, crack * 4 + joint) - 0.5)) * reach * joint as f32 / 3.0
        };
        pen.line((0..4).map(bend), 0.03 + 0.025 * damage, colour.fade(0.85));
    }
}
