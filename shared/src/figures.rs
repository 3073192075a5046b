//! Tables of named figures that a level may change, each with its type, default and legal range.

#![allow(clippy::disallowed_types)]

use std::ops::RangeInclusive;

use crate::decimal::Decimal;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FigureError {
    #[error("there is no figure called `{0}`")]
    Unknown(String),
    #[error("`{name}` must be from {} to {}, not {value}", range.start(), range.end())]
    OutOfRange { name: &'static str, value: f64, range: RangeInclusive<f64> },
    #[error("`{name}` must be a whole number, not {value}")]
    NotWhole { name: &'static str, value: f64 },
}

pub(crate) fn read<T: Decimal>(name: &'static str, value: f64, range: RangeInclusive<f64>) -> Result<T, FigureError> {
    if !range.contains(&value) {
        Err(FigureError::OutOfRange { name, value, range })
    } else if T::WHOLE && value.fract() != 0.0 {
        Err(FigureError::NotWhole { name, value })
    } else {
        Ok(T::from_decimal(value))
    }
}

/// Compares in the figure's own unit, since rounding may have carried a legal decimal just past a bound.
pub(crate) fn check<T: Decimal + Ord>(
    name: &'static str,
    value: T,
    range: RangeInclusive<f64>,
) -> Result<(), FigureError> {
    if (T::from_decimal(*range.start())..=T::from_decimal(*range.end())).contains(&value) {
        Ok(())
    } else {
        Err(FigureError::OutOfRange { name, value: value.to_decimal(), range })
    }
}

/// Declares a table. A row is `name: Type = default, lowest..=highest;`, in people's units.
macro_rules! figures {
    ($(#[$about:meta])* $table:ident {
        $($(#[doc = $doc:literal])+ $name:ident: $unit:ty = $default:literal, $low:literal..=$high:literal;)*
    }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        pub struct $table {
            $($(#[doc = $doc])+ pub $name: $unit,)*
        }

        #[allow(clippy::disallowed_types)]
        impl Default for $table {
            fn default() -> Self {
                Self { $($name: $crate::decimal::Decimal::from_decimal(f64::from($default)),)* }
            }
        }

        #[allow(clippy::disallowed_types)]
        impl $table {
            /// The name of each figure, and what it means.
            pub const FIGURES: &[(&str, &str)] = &[$((stringify!($name), concat!($($doc),+).trim_ascii()),)*];

            /// Changes a figure, given in metres, seconds or degrees. A switch is 0 or 1.
            pub fn set(&mut self, name: &str, value: f64) -> Result<(), $crate::FigureError> {
                match name {
                    $(stringify!($name) => {
                        self.$name = $crate::figures::read(stringify!($name), value, $low.into()..=$high.into())?;
                    })*
                    _ => return Err($crate::FigureError::Unknown(name.to_owned())),
                }
                Ok(())
            }

            /// A figure as a decimal that [`Self::set`] turns back into the same value.
            pub fn get(&self, name: &str) -> Option<f64> {
                match name {
                    $(stringify!($name) => Some($crate::decimal::Decimal::to_decimal(self.$name)),)*
                    _ => None,
                }
            }

            /// Checks a table that came from outside.
            pub fn check(&self) -> Result<(), $crate::FigureError> {
                $($crate::figures::check(stringify!($name), self.$name, $low.into()..=$high.into())?;)*
                Ok(())
            }
        }
    };
}

pub(crate) use figures;
