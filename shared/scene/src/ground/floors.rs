//! Floors, and what lies flat on them.

use std::f32::consts::{FRAC_PI_4, TAU};

use glam::Vec2;
use skulk_shared::{Area, Map, Terrain, Tile, TileState};

use super::border;
use super::decor::{Decor, Material};
use crate::Colour;
use crate::palette::{BRICK, GOLD, ICE, INK, PAPER, SAFE};
use crate::pen::Pen;
use crate::plane::{corner, pick, roll};

pub(super) fn floor(pen: &mut Pen, tile: Tile, decor: Option<&Decor>) {
    let Some(&Decor { material, colour, .. }) = decor else { return };
    let varied = |tile: Tile, purpose: i32, by: f32| colour.shade(1.0 + by * (roll(tile, purpose) - 0.5));
    let spot = |purpose: i32| 0.12 + 0.76 * Vec2::new(roll(tile, purpose), roll(tile, purpose + 50));
    let quarters = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| (Tile::new(x, y), corner(Tile::new(x, y)) / 2.0));
    let joint = colour.shade(0.76);
    pen.rect((0.0, 0.0), (1.0, 1.0), joint);
    match material {
        Material::Planks => {
            for row in 0..3 {
                let line = tile.y * 3 + row;
                let top = row as f32 / 3.0;
                let along = tile.x + (roll(Tile::new(0, line), 0) * 3.0) as i32;
                let start = if along % 3 == 0 { 0.024 } else { 0.0 };
                let board = varied(Tile::new(along / 3, line), 1, 0.17);
                pen.rect((start, top + 0.024), (1.0, top + 1.0 / 3.0), board);
                let grain = spot(row) * Vec2::new(0.6, 0.3) + Vec2::new(0.0, top + 0.02);
                pen.rect(grain, grain + Vec2::new(0.42, 0.02), board.shade(0.92));
            }
        }
        Material::Parquet => {
            let across = if (tile.x + tile.y) % 2 == 0 { Vec2::X } else { Vec2::Y };
            for slat in 0..4 {
                let from = across * slat as f32 / 4.0;
                pen.rect(
                    from + 0.024,
                    from + 1.0 - across * 0.75,
                    varied(tile, slat, 0.14).shade(0.97 + across.x * 0.06),
                );
            }
        }
        Material::Chequer => {
            let slab = varied(tile, 0, 0.05).shade(if (tile.x + tile.y) % 2 == 0 { 1.09 } else { 0.89 });
            pen.rect((0.024, 0.024), (1.0, 1.0), slab);
            pen.line([spot(1), spot(1).midpoint(spot(2)) + 0.06, spot(2)], 0.02, slab.shade(1.07));
        }
        Material::Carpet => {
            pen.rect((0.0, 0.0), (1.0, 1.0), colour);
            pen.line([(0.5, 0.0), (1.0, 0.5), (0.5, 1.0), (0.0, 0.5), (0.5, 0.0)], 0.035, colour.shade(0.89));
            pen.star((0.5, 0.5), 4, [0.15, 0.05], colour.mix(GOLD, 0.24));
        }
        Material::Octagons => {
            for (quarter, from) in quarters {
                pen.slab(from + 0.25, (0.236, 0.236), 0.11, varied(tile * 2 + quarter, 0, 0.11));
            }
            pen.star((0.5, 0.5), 2, [0.075, 0.075], colour.mix(PAPER, 0.4));
        }
        Material::Flagstones => {
            let split = 0.35 + 0.3 * roll(tile, 0);
            let stones = [
                (0.0, 0.0, split, 0.5),
                (split, 0.0, 1.0, 0.5),
                (0.0, 0.5, 1.0 - split, 1.0),
                (1.0 - split, 0.5, 1.0, 1.0),
            ];
            for (index, (left, top, right, bottom)) in (1..).zip(stones) {
                let (from, to) = (Vec2::new(left, top), Vec2::new(right, bottom));
                pen.slab(from.midpoint(to), (to - from) / 2.0 - 0.016, 0.06, varied(tile, index, 0.15));
            }
        }
        Material::Plates => {
            let seams = Vec2::new((tile.x % 2 == 0).into(), (tile.y % 2 == 0).into());
            let plate = varied(Tile::new(tile.x / 2, tile.y / 2), 0, 0.14);
            pen.rect(seams * 0.04, (1.0, 1.0), plate);
            pen.disc(0.86 - seams * 0.68, 0.04, joint);
            for (quarter, from) in quarters {
                let slant = Vec2::new(0.07, if quarter.x == quarter.y { 0.07 } else { -0.07 });
                pen.limb(from + 0.25 - slant, from + 0.25 + slant, 0.035, plate.shade(1.09));
            }
        }
        Material::Grass => {
            pen.rect((0.0, 0.0), (1.0, 1.0), colour.shade(if tile.x / 2 % 2 == 0 { 1.025 } else { 0.975 }));
            for tuft in 0..6 {
                let blades = [(-0.05, -0.08), (0.0, 0.0), (0.05, -0.1)].map(|blade| spot(tuft) + Vec2::from(blade));
                pen.line(blades, 0.025, colour.shade(if tuft % 2 == 0 { 1.3 } else { 0.74 }));
            }
            if roll(tile, 9) < 0.1 {
                pen.star(spot(7), 5, [0.06, 0.035], pick(&[PAPER, GOLD], roll(tile, 8)));
            }
        }
    }
}

/// A border where a room's floor meets its walls, and the odd thing that was dropped or spilt.
pub(super) fn trim(pen: &mut Pen, map: &Map, tile: Tile, decor: &Decor) {
    let inside = |other| map.terrain(other).is_room();
    let scatter = 0.3 + 0.4 * Vec2::new(roll(tile, 70), roll(tile, 71));
    if decor.is_indoors() {
        border(pen, tile, 0.36, decor.colour.mix(GOLD, 0.4), inside);
        border(pen, tile, 0.32, decor.colour.shade(0.8), inside);
    }
    let mut pen = pen.at(scatter).turned(roll(tile, 72) * TAU);
    match (decor.material, roll(tile, 73)) {
        (Material::Grass, _) => {}
        (Material::Plates | Material::Flagstones, ..0.006) => {
            pen.disc(Vec2::ZERO, 0.29, decor.colour.shade(0.66));
            pen.disc(Vec2::ZERO, 0.25, decor.colour.shade(0.86));
            for (x, y) in [(-0.15, 0.1), (-0.05, 0.18), (0.05, 0.18), (0.15, 0.1)] {
                pen.limb((x, -y), (x, y), 0.045, decor.colour.shade(0.5));
            }
        }
        (Material::Plates | Material::Flagstones, ..0.06) => {
            [(0.0, 0.2), (0.14, 0.12), (-0.24, 0.05)]
                .into_iter()
                .for_each(|(x, size)| pen.oval((x, x * 0.4), (size, size * 0.7), INK.fade(0.12)));
        }
        (_, ..0.014) => {
            pen.slab(Vec2::ZERO, (0.1, 0.13), 0.01, decor.colour.mix(PAPER, 0.5));
            [-0.06, 0.0, 0.06].into_iter().for_each(|y| pen.limb((-0.05, y), (0.05, y), 0.018, decor.colour));
        }
        _ => {}
    }
}

pub(super) fn rug(pen: &mut Pen, decor: &Decor) {
    let (Some(area), Some(weave)) = (decor.rug, decor.weave) else { return };
    let room = corner(area.max - area.min) / 2.0 + 0.5;
    let half = (room - (room.min_element() * 0.4).min(1.6)).min(Vec2::splat(16.0));
    let mut pen = pen.at(corner(area.min) + room);
    let thread = weave.mix(GOLD, 0.55);
    pen.slab((0.02, 0.04), half + 0.02, 0.0, INK.fade(0.3));
    for (inset, colour) in
        [(0.0, weave.shade(0.8)), (0.1, thread), (0.15, weave.shade(0.86)), (0.42, thread), (0.45, weave)]
    {
        pen.slab(Vec2::ZERO, half - inset, 0.0, colour);
    }
    let band = half - 0.285;
    for (side, along) in [(Vec2::Y, Vec2::X), (-Vec2::Y, Vec2::X), (Vec2::X, Vec2::Y), (-Vec2::X, Vec2::Y)] {
        let knots = (band.dot(along) * 4.0).round().max(1.0);
        for knot in 0..=knots as u32 {
            pen.star(band * (side + along * (2.0 * knot as f32 / knots - 1.0)), 2, [0.085, 0.085], thread);
        }
    }
    let reach = (half.min_element() - 0.65).min(1.5);
    let motifs = ((half - 0.75) / 0.7).floor().as_ivec2();
    for spot in (Area { min: (-motifs).to_array().into(), max: motifs.to_array().into() }).tiles() {
        if (spot.x + spot.y) % 2 == 0 && corner(spot).length() * 0.7 > reach + 0.2 && motifs.min_element() >= 0 {
            pen.star(corner(spot) * 0.7, 4, [0.17, 0.06], weave.mix(GOLD, 0.2));
        }
    }
    if reach > 0.3 {
        pen.star(Vec2::ZERO, 8, [reach, reach * 0.76], weave.mix(GOLD, 0.25));
        pen.star(Vec2::ZERO, 8, [reach * 0.9, reach * 0.68], weave.shade(0.86));
        pen.here().turned(FRAC_PI_4).star(Vec2::ZERO, 4, [reach * 0.5, reach * 0.2], weave.mix(GOLD, 0.25));
        pen.star(Vec2::ZERO, 4, [reach * 0.58, reach * 0.16], weave.mix(GOLD, 0.42));
    }
}

/// What lies flat on a room's own floor.
pub(super) fn overlay(pen: &mut Pen, map: &Map, tile: Tile) {
    const STONE: Colour = Colour::hex(0xb3a189);
    let terrain = map.terrain(tile);
    let alike = |other| map.terrain(other) == terrain;
    match terrain {
        Terrain::LoudFloor => gravel(pen, tile, alike),
        Terrain::Door | Terrain::LockedDoor | Terrain::Archway => {
            pen.rect((0.0, 0.0), (1.0, 1.0), STONE);
            border(pen, tile, 0.12, STONE.shade(0.88), alike);
            border(pen, tile, 0.03, STONE.shade(0.6), alike);
        }
        Terrain::Exit => {
            pen.rect((0.0, 0.0), (1.0, 1.0), SAFE.shade(0.42));
            border(pen, tile, 0.07, SAFE, alike);
        }
        Terrain::Brick | Terrain::Glass if map.state(tile) == TileState::Broken => {
            let (scar, chip) = match terrain {
                Terrain::Brick => (INK.fade(0.22), BRICK.shade(0.8)),
                _ => (PAPER.fade(0.12), ICE),
            };
            pen.rect((0.0, 0.0), (1.0, 1.0), scar);
            for index in 0..9 {
                let at = 0.1 + 0.8 * Vec2::new(roll(tile, index), roll(tile, index + 20));
                pen.at(at)
                    .turned(roll(tile, index + 40) * TAU)
                    .polygon([(0.09, 0.0), (-0.04, 0.04), (-0.03, -0.04)], chip);
            }
        }
        _ => {}
    }
}

fn gravel(pen: &mut Pen, tile: Tile, alike: impl Fn(Tile) -> bool) {
    const BED: Colour = Colour::hex(0x8a7c6c);
    pen.rect((0.0, 0.0), (1.0, 1.0), BED);
    for index in 0..16 {
        let jitter = Vec2::new(roll(tile, index), roll(tile, index + 20)) - 0.5;
        let at = (corner(Tile::new(index % 4, index / 4)) + 0.5 + jitter * 0.36) / 4.0;
        let stone = Colour::hex(0xcdbfa6).shade(0.75 + 0.35 * roll(tile, index + 40));
        pen.disc(at + Vec2::new(0.0, 0.015), 0.065, BED.shade(0.62));
        pen.at(at).turned(roll(tile, index + 60) * TAU).oval(Vec2::ZERO, (0.08, 0.055), stone);
    }
    border(pen, tile, 0.035, BED.shade(0.6), alike);
}
