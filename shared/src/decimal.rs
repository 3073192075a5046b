//! The border between people's decimals and the rules' integers: constants, level files, JSON and the screen.
//!
//! Each conversion is one IEEE multiplication and a rounding, so it gives the same integer on every CPU.

#![allow(clippy::float_arithmetic, clippy::disallowed_types)]

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Angle, Fraction, Hp, Metres, Point, Speed, TICKS_PER_SECOND, Tick, Ticks};

/// A quantity that people write as a decimal.
pub(crate) trait Decimal: Copy {
    const WHOLE: bool = false;

    fn from_decimal(value: f64) -> Self;
    fn to_decimal(self) -> f64;
}

/// Gives a unit `new` and `to_f32`, from how many of its steps make one of people's units.
macro_rules! decimal {
    ($unit:ident, $what:literal, $steps:expr, |$raw:ident| $wrap:expr, |$value:ident| $unwrap:expr) => {
        impl $unit {
            #[doc = concat!("From ", $what, ". For constants and for reading files, never for rules.")]
            pub const fn new(value: f64) -> Self {
                let $raw = (value * $steps).round();
                $wrap
            }

            #[doc = concat!("In ", $what, ", for drawing and printing.")]
            pub fn to_f32(self) -> f32 {
                self.to_decimal() as f32
            }
        }

        impl Decimal for $unit {
            fn from_decimal(value: f64) -> Self {
                Self::new(value)
            }

            fn to_decimal(self) -> f64 {
                let $value = self;
                f64::from($unwrap) / $steps
            }
        }
    };
}

const METRE: f64 = Metres::ONE.0 as f64;
const SECOND: f64 = TICKS_PER_SECOND as f64;

decimal!(Metres, "metres", METRE, |raw| Self(raw as i32), |length| length.0);
decimal!(Speed, "metres a second", (METRE / SECOND), |raw| Self(Metres(raw as i32)), |speed| speed.0.0);
decimal!(Ticks, "seconds", SECOND, |raw| Self(raw as u32), |span| span.0);
decimal!(Tick, "seconds from the start", SECOND, |raw| Self(raw as u32), |tick| tick.0);
decimal!(Fraction, "a share of 1", (Fraction::ONE.0 as f64), |raw| Self(raw as u16), |share| share.0);
decimal!(Angle, "degrees", (65536.0 / 360.0), |raw| Self(raw as i64 as u16), |angle| angle.0);

macro_rules! whole {
    ($unit:ty, |$decimal:ident| $wrap:expr, |$value:ident| $unwrap:expr) => {
        impl Decimal for $unit {
            const WHOLE: bool = true;

            fn from_decimal($decimal: f64) -> Self {
                $wrap
            }

            fn to_decimal(self) -> f64 {
                let $value = self;
                f64::from($unwrap)
            }
        }
    };
}

whole!(u8, |value| value as u8, |count| count);
whole!(u16, |value| value as u16, |count| count);
whole!(bool, |value| value != 0.0, |flag| flag);
whole!(Hp, |value| Hp(value as u16), |hp| hp.0);

/// Text formats get a decimal to four places, which is finer than any unit, and binary ones the exact integer.
macro_rules! serde_as_decimal {
    ($($unit:ident),*) => {$(
        impl Serialize for $unit {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                if to.is_human_readable() { four_places(*self).serialize(to) } else { self.0.serialize(to) }
            }
        }

        impl<'de> Deserialize<'de> for $unit {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                if from.is_human_readable() {
                    f64::deserialize(from).map(Self::new)
                } else {
                    Deserialize::deserialize(from).map(Self)
                }
            }
        }
    )*};
}

serde_as_decimal!(Metres, Fraction, Angle);

fn four_places(value: impl Decimal) -> f64 {
    (value.to_decimal() * 10_000.0).round() / 10_000.0
}

impl fmt::Debug for Metres {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.4} m", self.to_decimal())
    }
}

impl Point {
    /// `[x, y]` in metres, for drawing and printing.
    pub fn to_f32(self) -> [f32; 2] {
        [self.x.to_f32(), self.y.to_f32()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_is_in_metres_and_degrees() {
        let json = serde_json::to_string(&(crate::Tile::new(3, 2).centre(), Angle::new(-90.0))).unwrap();
        assert_eq!(json, "[[3.5,2.5],270.0]");
    }

    #[test]
    fn decimals_round_to_the_nearest_step() {
        assert_eq!(Metres::new(0.35), Metres(1434));
        assert_eq!(Speed::new(3.2), Speed(Metres(218)));
        assert_eq!(Ticks::new(0.4), Ticks(24));
        assert_eq!(Angle::new(450.0), Angle::QUARTER);
    }
}
