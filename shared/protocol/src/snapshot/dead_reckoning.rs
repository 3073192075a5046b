//! Dead reckoning: a quantity that changes at a steady rate costs nothing on the wire until it leaves its line.

use skulk_shared::{Angle, Fraction, Metres};

use super::NetworkTick;
use crate::Malformed;
use crate::bits::{FARTHEST, Reader, Writer};

/// How closely dead reckoning follows the truth, in the quantity's own steps.
#[derive(Clone, Copy)]
pub struct Precision {
    /// How many bits the quantity has. Differences wrap round at that.
    pub bits: u32,
    /// How far the line may stray.
    pub slack: i32,
    /// How many low bits a starting value drops.
    pub start_shift: u32,
    /// How many low bits a rate drops.
    pub rate_shift: u32,
    /// About how many bits a correction to the start takes.
    pub start_order: u32,
    /// About how many bits a change of rate takes.
    pub rate_order: u32,
}

impl Precision {
    #[inline]
    fn gap(self, from: i32, to: i32) -> i32 {
        let spare = i32::BITS - self.bits;
        to.wrapping_sub(from) << spare >> spare
    }
}

#[inline]
fn coarse(value: i32, shift: u32) -> i32 {
    value.wrapping_add(1 << shift >> 1) >> shift
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extrapolation {
    since: NetworkTick,
    start: i32,
    /// For each network tick.
    rate: i32,
}

impl Extrapolation {
    #[inline]
    pub fn at(self, network_tick: NetworkTick) -> i32 {
        self.start.wrapping_add(self.rate.wrapping_mul(network_tick.wrapping_sub(self.since) as i32))
    }

    /// Keeps to the line if that is close enough to `now`, and otherwise draws a new one.
    #[inline]
    pub fn follow(&mut self, precision: Precision, network_tick: NetworkTick, before: i32, now: i32) {
        let Precision { start_shift, rate_shift, .. } = precision;
        let start = coarse(now, start_shift) << start_shift;
        let close_enough = if now == before {
            self.rate == 0 && self.start == start
        } else {
            precision.gap(self.at(network_tick), now).abs() <= precision.slack
        };
        if !close_enough {
            *self =
                Self { since: network_tick, start, rate: coarse(precision.gap(before, now), rate_shift) << rate_shift };
        }
    }

    /// A new line starts near the old one, so only the difference travels.
    #[inline]
    pub fn write(self, precision: Precision, network_tick: NetworkTick, old: Self, to: &mut Writer) {
        let Precision { start_shift, rate_shift, .. } = precision;
        let expected = coarse(old.at(self.since), start_shift) << start_shift;
        to.number(1, network_tick - self.since);
        to.signed(precision.start_order, precision.gap(expected, self.start) >> start_shift);
        // Stopping and keeping the same rate are both common, so each has a short code.
        if to.flag(self.rate != 0) {
            to.signed(precision.rate_order, self.rate.wrapping_sub(old.rate) >> rate_shift);
        }
    }

    pub fn read(
        precision: Precision,
        network_tick: NetworkTick,
        old: Self,
        from: &mut Reader,
    ) -> Result<Self, Malformed> {
        let Precision { start_shift, rate_shift, .. } = precision;
        let since = network_tick.checked_sub(from.number(1)?).ok_or(Malformed)?;
        let start = coarse(old.at(since), start_shift).wrapping_add(from.signed(precision.start_order)?) << start_shift;
        let change = from.flag()?.then(|| from.signed(precision.rate_order)).transpose()?;
        Ok(Self { since, start, rate: change.map_or(0, |change| old.rate.wrapping_add(change << rate_shift)) })
    }
}

/// A value that can be extrapolated.
pub trait Quantity: Copy {
    fn raw(self) -> i32;
    /// Any number gives a legal value.
    fn from_raw(raw: i32) -> Self;
}

impl Quantity for Metres {
    fn raw(self) -> i32 {
        self.0
    }

    fn from_raw(raw: i32) -> Self {
        Self(raw).clamp(-FARTHEST, FARTHEST)
    }
}

impl Quantity for Angle {
    fn raw(self) -> i32 {
        self.0.into()
    }

    fn from_raw(raw: i32) -> Self {
        Self(raw as u16)
    }
}

impl Quantity for Fraction {
    fn raw(self) -> i32 {
        self.0.into()
    }

    fn from_raw(raw: i32) -> Self {
        Self(raw.clamp(0, Self::ONE.0.into()) as u16)
    }
}

/// `None` is a number so far below zero that no slack reaches it.
impl Quantity for Option<Fraction> {
    fn raw(self) -> i32 {
        self.map_or(0, |share| share.raw() + Fraction::ONE.raw())
    }

    fn from_raw(raw: i32) -> Self {
        (raw > Fraction::ONE.raw() / 2).then(|| Fraction::from_raw(raw - Fraction::ONE.raw()))
    }
}
