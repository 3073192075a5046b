//! Squares of a grid, and rectangles of them.

use derive_more::{Add, Display, Mul, Neg, Sub};
use serde::{Deserialize, Serialize};

use crate::{Metres, Point};

/// A square of a grid, or a step between squares. It is written `[x, y]`, and sorts in reading order.
#[derive(Clone, Copy, Debug, Default, Display, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)] //
#[derive(Add, Sub, Mul, Neg)]
#[display("[{x}, {y}]")]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
pub struct Tile {
    pub y: i32,
    pub x: i32,
}

impl Tile {
    /// The steps east, south, west and north.
    pub const SIDES: [Self; 4] = [Self::new(1, 0), Self::new(0, 1), Self::new(-1, 0), Self::new(0, -1)];
    pub const DIAGONALS: [Self; 4] = [Self::new(1, 1), Self::new(-1, 1), Self::new(-1, -1), Self::new(1, -1)];

    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// Its top left corner.
    pub const fn corner(self) -> Point {
        Point::new(Metres::whole(self.x), Metres::whole(self.y))
    }

    #[inline]
    pub fn centre(self) -> Point {
        self.corner() + Point::new(Metres::HALF, Metres::HALF)
    }

    /// This step, turned a quarter clockwise.
    pub const fn perpendicular(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The square that it is in, on a coarser grid of squares `2^bits` tiles wide.
    #[inline]
    pub const fn block(self, bits: u32) -> Self {
        Self::new(self.x >> bits, self.y >> bits)
    }

    /// The four tiles that share a side with it.
    pub fn neighbours(self) -> [Self; 4] {
        Self::SIDES.map(|side| self + side)
    }

    /// The point inside this tile that is nearest to `point`.
    #[inline]
    pub fn nearest(self, point: Point) -> Point {
        let clamp = |value: Metres, low: Metres| value.clamp(low, low + Metres::ONE - Metres(1));
        Point::new(clamp(point.x, self.corner().x), clamp(point.y, self.corner().y))
    }
}

impl From<[i32; 2]> for Tile {
    fn from([x, y]: [i32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Tile> for [i32; 2] {
    fn from(tile: Tile) -> Self {
        [tile.x, tile.y]
    }
}

/// A rectangle of tiles, with both corners included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Area {
    pub min: Tile,
    pub max: Tile,
}

impl Area {
    /// The square that reaches `reach` tiles each way from `centre`.
    pub fn around(centre: Tile, reach: i32) -> Self {
        Self { min: centre - Tile::new(reach, reach), max: centre + Tile::new(reach, reach) }
    }

    /// The tiles that a box overlaps. It may touch others.
    #[inline]
    pub fn under(centre: Point, half_size: Point) -> Self {
        Self { min: (centre - half_size).tile(), max: (centre + half_size - Point::new(Metres(1), Metres(1))).tile() }
    }

    /// The tiles under the square that reaches `reach` each way from `centre`.
    #[inline]
    pub fn near(centre: Point, reach: Metres) -> Self {
        Self::under(centre, Point::new(reach, reach))
    }

    pub const fn width(self) -> i32 {
        self.max.x - self.min.x + 1
    }

    pub const fn height(self) -> i32 {
        self.max.y - self.min.y + 1
    }

    #[inline]
    pub fn contains(self, tile: Tile) -> bool {
        (self.min.x..=self.max.x).contains(&tile.x) && (self.min.y..=self.max.y).contains(&tile.y)
    }

    /// The tiles in both. With none, its width or height is not positive.
    pub fn overlap(self, other: Self) -> Self {
        Self {
            min: Tile::new(self.min.x.max(other.min.x), self.min.y.max(other.min.y)),
            max: Tile::new(self.max.x.min(other.max.x), self.max.y.min(other.max.y)),
        }
    }

    /// Grown just enough to hold `tile`.
    pub fn including(self, tile: Tile) -> Self {
        Self {
            min: Tile::new(self.min.x.min(tile.x), self.min.y.min(tile.y)),
            max: Tile::new(self.max.x.max(tile.x), self.max.y.max(tile.y)),
        }
    }

    /// The blocks that it touches; see [`Tile::block`].
    #[inline]
    pub const fn blocks(self, bits: u32) -> Self {
        Self { min: self.min.block(bits), max: self.max.block(bits) }
    }

    /// In reading order.
    pub fn tiles(self) -> impl Iterator<Item = Tile> + Clone {
        (self.min.y..=self.max.y).flat_map(move |y| (self.min.x..=self.max.x).map(move |x| Tile::new(x, y)))
    }
}
