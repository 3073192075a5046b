//! Positions, and the offsets between them.

use derive_more::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};
use serde::{Deserialize, Serialize};

use crate::{Angle, Metres, Tile};

/// A position or an offset. It is written `[x, y]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)] //
#[derive(Add, AddAssign, Sub, SubAssign, Mul, Div, Neg)]
#[serde(from = "[Metres; 2]", into = "[Metres; 2]")]
pub struct Point {
    pub x: Metres,
    pub y: Metres,
}

impl Point {
    pub const ZERO: Self = Self::new(Metres::ZERO, Metres::ZERO);

    pub const fn new(x: Metres, y: Metres) -> Self {
        Self { x, y }
    }

    pub const fn tile(self) -> Tile {
        Tile::new(self.x.0 >> Metres::SHIFT, self.y.0 >> Metres::SHIFT)
    }

    pub const fn dot(self, other: Self) -> i64 {
        self.x.0 as i64 * other.x.0 as i64 + self.y.0 as i64 * other.y.0 as i64
    }

    /// Positive when `other` is a clockwise turn from this offset.
    pub const fn cross(self, other: Self) -> i64 {
        self.x.0 as i64 * other.y.0 as i64 - self.y.0 as i64 * other.x.0 as i64
    }

    /// This offset, turned a quarter clockwise.
    #[inline]
    pub fn perpendicular(self) -> Self {
        Self::new(-self.y, self.x)
    }

    #[inline]
    pub const fn length(self) -> Metres {
        Metres(self.dot(self).unsigned_abs().isqrt() as i32)
    }

    #[inline]
    pub fn distance(self, other: Self) -> Metres {
        (other - self).length()
    }

    /// Orders by distance, without the square root.
    #[inline]
    pub fn distance_squared(self, other: Self) -> i64 {
        (other - self).dot(other - self)
    }

    #[inline]
    pub fn within(self, range: Metres, of: Self) -> bool {
        self.distance_squared(of) <= range.squared()
    }

    pub fn angle_to(self, other: Self) -> Angle {
        Angle::of(other - self)
    }

    /// This offset times `numerator / denominator`.
    pub const fn scaled(self, numerator: i64, denominator: i64) -> Self {
        Self::new(self.x.scaled(numerator, denominator), self.y.scaled(numerator, denominator))
    }

    /// This offset at another length. No offset stays none.
    #[inline]
    pub fn with_length(self, length: Metres) -> Self {
        self.scaled(length.0.into(), self.length().0.max(1).into())
    }

    /// Moved towards `target` by no more than `most`.
    pub fn towards(self, target: Self, most: Metres) -> Self {
        if self.within(most, target) { target } else { self + (target - self).with_length(most) }
    }

    /// The point of the segment from `a` to `b` that is nearest to this one.
    pub fn nearest_on(self, a: Self, b: Self) -> Self {
        // In coarse steps, so that the product fits for a segment across the largest map.
        let along = (self - a).dot(b - a);
        let whole = a.distance_squared(b);
        let coarser = (i64::BITS - whole.leading_zeros()).saturating_sub(31);
        a + (b - a).scaled(along.clamp(0, whole) >> coarser, (whole >> coarser).max(1))
    }
}

impl From<[Metres; 2]> for Point {
    fn from([x, y]: [Metres; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Point> for [Metres; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}
