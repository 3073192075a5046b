//! Directions, and trigonometry from integer tables.

use std::ops::{Add, AddAssign, Neg, Sub};

use crate::{Metres, Point};

/// A direction or a turn, clockwise from east, in 65,536ths of a circle. Sums wrap round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Angle(pub u16);

impl Angle {
    pub const EAST: Self = Self(0);
    pub const QUARTER: Self = Self(1 << 14);
    pub const HALF: Self = Self(1 << 15);

    pub const fn degrees(degrees: i32) -> Self {
        Self((degrees * 65536 / 360) as u16)
    }

    /// The direction of an offset; east for none.
    pub fn of(offset: Point) -> Self {
        let (x, y) = (i64::from(offset.x.0).abs(), i64::from(offset.y.0).abs());
        let acute = if y <= x { arctangent(y, x.max(1)) } else { Self::QUARTER - arctangent(x, y) };
        let south = if offset.x.0 < 0 { Self::HALF - acute } else { acute };
        if offset.y.0 < 0 { -south } else { south }
    }

    /// The offset of this length in this direction.
    #[inline]
    pub fn offset(self, length: Metres) -> Point {
        let along = |angle| Metres(((i64::from(length.0) * sine(angle) + UNIT / 2) >> UNIT_BITS) as i32);
        Point { x: along(self + Self::QUARTER), y: along(self) }
    }

    /// The shorter turn from here to `other`, in steps: positive is clockwise.
    pub const fn turn_to(self, other: Self) -> i32 {
        other.0.wrapping_sub(self.0) as i16 as i32
    }

    /// The size of the shorter turn between the two, at most a half.
    pub const fn gap(self, other: Self) -> Self {
        Self(self.turn_to(other).unsigned_abs() as u16)
    }

    /// Turned towards `target` by no more than `most`.
    #[inline]
    pub fn towards(self, target: Self, most: Self) -> Self {
        self + Self(self.turn_to(target).clamp(-i32::from(most.0), most.0.into()) as u16)
    }

    /// Whether `other` lies in a cone of `fov` degrees about this direction.
    pub const fn covers(self, other: Self, fov: u16) -> bool {
        self.gap(other).0 as u32 * 720 <= fov as u32 * 65536
    }

    /// The nearest of `2^bits` evenly spaced directions.
    pub const fn rounded(self, bits: u32) -> Self {
        let step = 1 << (16 - bits);
        Self(self.0.wrapping_add(step / 2) & !(step - 1))
    }
}

impl Add for Angle {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl AddAssign for Angle {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Angle {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Angle {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

const UNIT_BITS: u32 = 20;
const UNIT: i64 = 1 << UNIT_BITS;
const QUARTER: i64 = Angle::QUARTER.0 as i64;

/// A quarter wave in 256 steps, and one entry more so that the last step can be interpolated too.
static SINES: [i32; 258] = {
    let mut table = [0; 258];
    let mut index = 0;
    while index < table.len() {
        table[index] = series_sine(index as i64 * 64) as i32;
        index += 1;
    }
    table
};

/// The angles whose tangents are 0, 1/256, 2/256 and so on.
static ARCTANGENTS: [i32; 258] = {
    let mut table = [0; 258];
    let (mut index, mut angle) = (0, 0);
    while index < table.len() {
        while series_sine(angle) * 256 < series_sine(QUARTER - angle) * index as i64 {
            angle += 1;
        }
        table[index] = angle as i32;
        index += 1;
    }
    table
};

/// Taylor's series, summed at compile time with 30 binary places.
const fn series_sine(angle: i64) -> i64 {
    const HALF_PI: i64 = 1_686_629_713;
    let x = angle * HALF_PI / QUARTER;
    let square = (x * x) >> 30;
    let mut sum = 0;
    let mut term = x;
    let mut power = 1;
    while power < 15 {
        sum += term;
        term = -((term * square) >> 30) / ((power + 1) * (power + 2));
        power += 2;
    }
    (sum + (1 << (29 - UNIT_BITS))) >> (30 - UNIT_BITS)
}

/// Reads a table at `position / 64`.
fn interpolate(table: &[i32; 258], position: i64) -> i64 {
    let (low, high) = (table[position as usize / 64], table[position as usize / 64 + 1]);
    i64::from(low + (high - low) * (position % 64) as i32 / 64)
}

fn sine(angle: Angle) -> i64 {
    let in_half = i64::from(angle.0 % Angle::HALF.0);
    let size = interpolate(&SINES, in_half.min(2 * QUARTER - in_half));
    if angle < Angle::HALF { size } else { -size }
}

/// For `rise <= run`.
fn arctangent(rise: i64, run: i64) -> Angle {
    Angle(interpolate(&ARCTANGENTS, rise * 256 * 64 / run) as u16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_match_known_values() {
        let offset = |degrees| Angle::new(degrees).offset(Metres(10_000));
        assert_eq!(offset(0.0), Point { x: Metres(10_000), y: Metres(0) });
        assert_eq!(offset(45.0), Point { x: Metres(7071), y: Metres(7071) });
        assert_eq!(offset(30.0), Point { x: Metres(8660), y: Metres(5000) });
        assert_eq!(offset(270.0), Point { x: Metres(0), y: Metres(-10_000) });
    }

    #[test]
    fn every_direction_survives_a_trip_through_an_offset() {
        for angle in (0..=u16::MAX).map(Angle) {
            assert!(Angle::of(angle.offset(Metres::whole(100))).gap(angle).0 <= 2, "{angle:?}");
        }
        assert_eq!(Angle::of(Point { x: Metres(-5), y: Metres(5) }), Angle::degrees(135));
    }

    #[test]
    fn cones_and_turns_cross_east() {
        let facing = Angle::degrees(350);
        assert!(facing.covers(Angle::degrees(30), 90) && !facing.covers(Angle::degrees(40), 90));
        assert!(facing.covers(facing + Angle::HALF, 360));
        assert_eq!(facing.towards(Angle::QUARTER, Angle::degrees(45)), facing + Angle::degrees(45));
    }
}
