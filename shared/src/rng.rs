//! Seeded chance. Raw numbers become ranges here and nowhere else, so no library update can change a match.

use std::ops::RangeInclusive;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng as _;

use crate::{Fraction, Seed};

/// One stream of rolls.
#[derive(Clone, Debug)]
pub struct Rng(Pcg32);

impl Rng {
    /// The stream of one `owner` for one `purpose`. Streams are apart, so a roll more in one changes no other.
    pub fn new(seed: Seed, purpose: &str, owner: u64) -> Self {
        // PCG streams that start from near states are alike, so both halves are stirred first.
        let stream = purpose.bytes().fold(stir(owner), |sum, byte| stir(sum ^ u64::from(byte)));
        Self(Pcg32::new(stir(seed.0 ^ stream), stream))
    }

    /// The generator's state and its stream's number, for saving.
    pub fn to_parts(&self) -> (u64, u64) {
        (self.0.state(), self.0.stream())
    }

    /// The reverse of [`Self::to_parts`].
    pub fn from_parts((state, stream): (u64, u64)) -> Self {
        Self(Pcg32::from_state(state, stream))
    }

    /// From 0 up to, but not including, `bound`; 0 if that is 0.
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u64::from(self.0.next_u32()) * u64::from(bound)) >> 32) as u32
    }

    /// A number in the range, or its start if it is empty.
    pub fn range(&mut self, range: RangeInclusive<i32>) -> i32 {
        let (low, high) = range.into_inner();
        low + self.below((high - low + 1).max(0) as u32) as i32
    }

    pub fn fraction(&mut self) -> Fraction {
        Fraction(self.below(Fraction::ONE.0.into()) as u16)
    }

    pub fn chance(&mut self, chance: Fraction) -> bool {
        self.fraction() < chance
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.below(choices.len() as u32) as usize)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }
}

/// The SplitMix64 step.
fn stir(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_rolls_are_even_across_seeds_and_owners() {
        let mut counts = [0; 6];
        for (seed, owner) in (0..100).flat_map(|seed| (0..60).map(move |owner| (seed, owner))) {
            counts[Rng::new(Seed(seed), "test", owner).range(1..=6) as usize - 1] += 1;
        }
        assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    }
}
