//! Lengths, speeds, times and shares, each a whole number of a small unit.

use std::ops::{Add, AddAssign, Mul, Sub};

use derive_more::{Add, AddAssign, Display, Div, Mul, Neg, Sub, SubAssign, Sum};
use serde::{Deserialize, Serialize};

pub const TICKS_PER_SECOND: u32 = 60;

/// A length, in 4096ths of a metre. A tile is one metre wide.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)] //
#[derive(Add, AddAssign, Sub, SubAssign, Mul, Div, Neg, Sum)]
pub struct Metres(pub i32);

impl Metres {
    pub(crate) const SHIFT: u32 = 12;
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1 << Self::SHIFT);
    pub const HALF: Self = Self(Self::ONE.0 / 2);

    pub const fn whole(metres: i32) -> Self {
        Self(metres * Self::ONE.0)
    }

    pub const fn abs(self) -> Self {
        Self(self.0.abs())
    }

    pub const fn squared(self) -> i64 {
        self.0 as i64 * self.0 as i64
    }

    /// This length times `numerator / denominator`, rounded towards zero.
    pub const fn scaled(self, numerator: i64, denominator: i64) -> Self {
        Self((self.0 as i64 * numerator / denominator) as i32)
    }
}

/// How far something goes in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Speed(pub Metres);

/// A span of time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)] //
#[derive(Add, AddAssign, Sub, SubAssign, Mul, Div)]
pub struct Ticks(pub u32);

impl Ticks {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);
    pub const SECOND: Self = Self(TICKS_PER_SECOND);

    pub const fn seconds(seconds: u32) -> Self {
        Self(seconds * TICKS_PER_SECOND)
    }
}

/// A moment in a match: the number of steps taken. The first step's events are at tick 1.
#[derive(Clone, Copy, Debug, Default, Display, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Tick(pub u32);

impl Tick {
    pub const START: Self = Self(0);
    pub const NEVER: Self = Self(u32::MAX);

    pub const fn elapsed(self) -> Ticks {
        Ticks(self.0)
    }

    /// True once in each `period`.
    pub const fn every(self, period: Ticks) -> bool {
        self.0.is_multiple_of(period.0)
    }
}

impl Add<Ticks> for Tick {
    type Output = Self;

    fn add(self, span: Ticks) -> Self {
        Self(self.0.saturating_add(span.0))
    }
}

impl AddAssign<Ticks> for Tick {
    fn add_assign(&mut self, span: Ticks) {
        *self = *self + span;
    }
}

impl Sub<Ticks> for Tick {
    type Output = Self;

    fn sub(self, span: Ticks) -> Self {
        Self(self.0.saturating_sub(span.0))
    }
}

/// The time from an earlier tick to this one; zero if that one is later.
impl Sub for Tick {
    type Output = Ticks;

    fn sub(self, earlier: Self) -> Ticks {
        Ticks(self.0.saturating_sub(earlier.0))
    }
}

/// A share of a whole, in 32,768ths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fraction(pub u16);

impl Fraction {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1 << 15);

    /// `part / whole`, held between zero and one. Any part of nothing is the whole of it.
    pub fn of(part: i64, whole: i64) -> Self {
        if part >= whole { Self::ONE } else { Self((part.max(0) * i64::from(Self::ONE.0) / whole.max(1)) as u16) }
    }

    /// The share that fills the whole in `span`, when added once each tick.
    pub fn per_tick(span: Ticks) -> Self {
        Self(u32::from(Self::ONE.0).div_ceil(span.0.max(1)) as u16)
    }

    pub fn rest(self) -> Self {
        Self::ONE - self
    }
}

/// A sum is never more than one.
impl Add for Fraction {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0)).min(Self::ONE)
    }
}

/// A difference is never less than zero.
impl Sub for Fraction {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul for Fraction {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::of(i64::from(self.0) * i64::from(other.0), i64::from(Self::ONE.0).pow(2))
    }
}

impl Mul<Metres> for Fraction {
    type Output = Metres;

    fn mul(self, length: Metres) -> Metres {
        length.scaled(self.0.into(), Self::ONE.0.into())
    }
}

impl Mul<Ticks> for Fraction {
    type Output = Ticks;

    fn mul(self, span: Ticks) -> Ticks {
        Ticks((u64::from(span.0) * u64::from(self.0) / u64::from(Self::ONE.0)) as u32)
    }
}

/// The hit points of a cell.
#[derive(Clone, Copy, Debug, Default, Display, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Hp(pub u16);

impl Hp {
    /// Nothing solid is there.
    pub const GONE: Self = Self(0);
}
