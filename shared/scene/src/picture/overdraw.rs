//! Bounds the work of drawing a crowd's cones, by leaving out those that would lie under many others.

use glam::Vec2;
use skulk_shared::{Area, Grid, Tile};

use crate::fog_mask::{bounds, cover};
use crate::plane::{centre, corner};
use crate::{Cone, FogMask};

/// Cones are all drawn whole while their bounds add up to no more than this many pictures.
const UNCROWDED: usize = 8;
/// In a crowd, a tile takes cones until their weights add up to this.
const CAPACITY: u8 = 16;
/// The weight of a cone that fills a tile, and of one that covers a part of it.
const FULL: u8 = 4;
const PART: u8 = 1;
/// From the centre of a tile to its corners.
const HALF_DIAGONAL: f32 = std::f32::consts::FRAC_1_SQRT_2;

/// How much has been drawn over each tile of a picture.
pub(super) struct Overdraw {
    shown: Area,
    tiles: Grid<Load>,
}

#[derive(Clone, Copy)]
struct Load {
    weight: u8,
    /// The least and the most light on the tile, which set how far a cone reaches there.
    light: [f32; 2],
}

impl Overdraw {
    /// None if there are few enough cones to draw them all.
    pub fn of(cones: &[Cone], fog_mask: &FogMask, shown: Area) -> Option<Self> {
        let size = |area: Area| area.width().max(0) as usize * area.height().max(0) as usize;
        let covered: usize = cones.iter().map(|cone| size(bounds(cone.eye, &cone.rim).overlap(shown))).sum();
        let load = |tile: Tile| Load { weight: 0, light: light_on(fog_mask, shown.min + tile) };
        (covered > UNCROWDED * size(shown))
            .then(|| Self { shown, tiles: Grid::from_fn(shown.width(), shown.height(), load) })
    }

    /// The tiles on which to draw a cone: those that it shows on, and that have room for it.
    pub fn claim(&mut self, cone: &Cone) -> Vec<Tile> {
        let area = bounds(cone.eye, &cone.rim).overlap(self.shown);
        let Some(mask) = cover(&cone.outline(), corner(area.min), [area.width(), area.height()], 1) else {
            return Vec::new();
        };
        let mut claimed = Vec::new();
        for (y, shares) in (area.min.y..).zip(mask.data().chunks_exact(mask.width() as usize)) {
            for (x, share) in (area.min.x..).zip(shares).filter(|(_, share)| **share > 0) {
                let tile = Tile::new(x, y);
                let load = &mut self.tiles[tile - self.shown.min];
                if load.weight >= CAPACITY {
                    continue;
                }
                let [shortest, longest] = load.light.map(|light| cone.range_in(light));
                let distance = cone.eye.distance(centre(tile));
                if distance - HALF_DIAGONAL < longest {
                    let is_full = *share == u8::MAX && distance + HALF_DIAGONAL < shortest;
                    load.weight += if is_full { FULL } else { PART };
                    claimed.push(tile);
                }
            }
        }
        claimed
    }
}

/// The least and the most, of that at its centre and its corners.
fn light_on(fog_mask: &FogMask, tile: Tile) -> [f32; 2] {
    let places = [Vec2::splat(0.5), Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|offset| corner(tile) + offset);
    let lights = places.map(|place| fog_mask.light(place)[0]);
    [lights.into_iter().fold(1.0, f32::min), lights.into_iter().fold(0.0, f32::max)]
}
