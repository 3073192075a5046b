//! The routes that a level gives its NPCs, as its picture shows them.

use std::cell::Cell;

use skulk_shared::{Level, Tile, ray};

use crate::debug;
use crate::palette::PAPER;
use crate::pen::Pen;
use crate::plane::{centre, corner};

/// Routes that are longer than this in all, in pixels, are too tangled to follow, and too slow to draw dash by dash.
const MOST_INK: f32 = 2_000_000.0;
/// A leg's dot and arrowhead take about as long to draw as this many pixels of dashes.
const INK_FOR_A_LEG: f32 = 30.0;

/// `scale` is the picture's pixels to a metre, and `size` how much lines are enlarged.
pub(super) fn draw(pen: &mut Pen, level: &Level, scale: u32, size: f32) {
    let ink = legs(level).map(|(from, to)| centre(from).distance(centre(to)) * scale as f32 + INK_FOR_A_LEG);
    if ink.sum::<f32>() > MOST_INK {
        return shade_crossed_tiles(pen, level);
    }
    for route in routes(level) {
        debug::route(pen, &Vec::from_iter(route.iter().copied().map(centre)), PAPER.fade(0.8), size);
    }
}

fn routes(level: &Level) -> impl Iterator<Item = &[Tile]> {
    level.npcs.iter().map(|npc| npc.route.as_slice()).filter(|route| route.len() > 1)
}

fn legs(level: &Level) -> impl Iterator<Item = (Tile, Tile)> {
    routes(level).flat_map(|route| route.iter().copied().zip(route.iter().copied().cycle().skip(1)))
}

fn shade_crossed_tiles(pen: &mut Pen, level: &Level) {
    let crossed = level.plan.terrain.map(|_| Cell::new(false));
    for (from, to) in legs(level) {
        ray::clear(from.centre(), to.centre(), |tile| {
            crossed[tile].set(true);
            false
        });
    }
    let tiles: Vec<_> = crossed.iter().filter(|(_, crossed)| crossed.get()).map(|(tile, _)| tile).collect();
    for run in super::runs(&tiles) {
        pen.rect(corner(run.min), corner(run.max) + 1.0, PAPER.fade(0.3));
    }
}
