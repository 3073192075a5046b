//! The plane in floats: conversions from the rules' integers, the part that is on screen, and small curves.

use std::f32::consts::{PI, TAU};

use glam::{IVec2, UVec2, Vec2};
use skulk_shared::{Angle, Area, FloorPlan, Metres, Point, Tile};

/// No sense or sound reaches farther. A range in a view is held to it, since a view may come from any file.
pub(crate) const FARTHEST: Metres = Metres::whole(96);

pub fn place(point: Point) -> Vec2 {
    point.to_f32().into()
}

pub fn point(place: Vec2) -> Point {
    Point::new(Metres::new(place.x.into()), Metres::new(place.y.into()))
}

/// The width and height of a level.
pub fn extent(plan: &FloorPlan) -> Vec2 {
    corner(plan.terrain.area().max) + 1.0
}

pub(crate) fn corner(tile: Tile) -> Vec2 {
    Vec2::new(tile.x as f32, tile.y as f32)
}

pub(crate) fn centre(tile: Tile) -> Vec2 {
    corner(tile) + 0.5
}

pub(crate) fn tile_at(place: Vec2) -> Tile {
    place.floor().as_ivec2().to_array().into()
}

pub(crate) fn radians(angle: Angle) -> f32 {
    angle.to_f32().to_radians()
}

/// The shorter turn from one direction to another.
pub(crate) fn turn(from: f32, to: f32) -> f32 {
    (to - from + PI).rem_euclid(TAU) - PI
}

/// Grown by `tiles` on every side.
pub(crate) fn grown(area: Area, tiles: i32) -> Area {
    Area { min: area.min - Tile::new(tiles, tiles), max: area.max + Tile::new(tiles, tiles) }
}

/// The share of a gap to close in `seconds`, so that it halves in each `half_life` at any frame rate.
pub(crate) fn ease(seconds: f32, half_life: f32) -> f32 {
    1.0 - (-seconds / half_life).exp2()
}

/// From 0 at `from` to 1 at `to`, and level beyond them.
pub(crate) fn ramp(value: f32, from: f32, to: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// From 0 to 1, fast at first.
pub(crate) fn burst(share: f32) -> f32 {
    1.0 - (1.0 - share.clamp(0.0, 1.0)).powi(3)
}

/// A number from 0 to 1 that looks random, and is always the same for one tile and purpose.
pub(crate) fn roll(tile: Tile, purpose: i32) -> f32 {
    let stir = |sum: u32, part: i32| {
        let mixed = (sum ^ part as u32).wrapping_mul(0x9e37_79b1);
        (mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b).rotate_left(13)
    };
    ([tile.x, tile.y, purpose].into_iter().fold(0x2545_f491, stir) >> 8) as f32 / (1 << 24) as f32
}

/// One of `choices`, by a [`roll`].
pub(crate) fn pick<T: Copy>(choices: &[T], roll: f32) -> T {
    choices[(roll * choices.len() as f32) as usize]
}

/// The part of the plane that a picture shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub centre: Vec2,
    /// In pixels.
    pub size: UVec2,
    /// Pixels to a metre. It is whole, so that tiles meet on the lines between pixels.
    pub scale: u32,
    /// How much larger than life icons and text are drawn, to stay legible from afar.
    pub sign_size: f32,
}

impl Viewport {
    /// From the centre to the bottom right corner, in metres.
    pub fn half(&self) -> Vec2 {
        self.size.as_vec2() / self.scale as f32 / 2.0
    }

    pub fn top_left(&self) -> Vec2 {
        self.centre - self.half()
    }

    /// Whether anything within `reach` of a place may be in the picture.
    pub fn shows(&self, place: Vec2, reach: f32) -> bool {
        (place - self.centre).abs().cmple(self.half() + reach).all()
    }

    /// The tiles in the picture and a rim round them. Its size does not change as the centre moves.
    pub fn tiles(&self) -> Area {
        let min = tile_at(self.top_left()) - Tile::new(1, 1);
        let span: IVec2 = (self.half() * 2.0).ceil().as_ivec2() + 2;
        Area { min, max: min + span.to_array().into() }
    }
}
