//! Adaptive binary arithmetic coding, for data in which most things are as expected.
//!
//! zstd spends at least a bit on each symbol, and a table on each chunk. This spends a small part of a bit, and
//! learns as it goes. Writing and reading share the [`Coder`] trait, so each column's layout is stated once.

/// Passes one bit through the file: an encoder stores and returns it, and a decoder ignores it for the stored one.
pub(crate) trait Coder {
    fn bit(&mut self, odds: &mut Odds, bit: bool) -> bool;

    /// A decoder has run past the end of its bytes, so what it gives is nonsense.
    fn is_spent(&self) -> bool {
        false
    }

    /// Codes a byte at even odds, for data that cannot be predicted.
    fn byte(&mut self, byte: u8) -> u8 {
        (0..8).rev().fold(0, |high, place| high << 1 | u8::from(self.bit(&mut Odds::default(), byte >> place & 1 == 1)))
    }
}

/// The chance that a bit is set, as learnt from the bits before it.
#[derive(Clone, Copy)]
pub(crate) struct Odds {
    /// In 65,536ths.
    set: u16,
    seen: u8,
}

impl Default for Odds {
    fn default() -> Self {
        Self { set: 1 << 15, seen: 0 }
    }
}

impl Odds {
    /// Adapts quickly at first, and then averages over the last hundred bits or so.
    fn learn(&mut self, bit: bool) {
        let slowness = (self.seen + 2).ilog2();
        self.seen = (self.seen + 1).min(126);
        self.set = if bit { self.set + (!self.set >> slowness) } else { self.set - (self.set >> slowness) };
    }
}

/// The codes that are still possible, both ends included.
struct Interval {
    low: u32,
    high: u32,
}

impl Interval {
    const WHOLE: Self = Self { low: 0, high: u32::MAX };

    /// The highest code that means a set bit.
    fn split(&self, odds: Odds) -> u32 {
        self.low + ((u64::from(self.high - self.low) * u64::from(odds.set)) >> 16) as u32
    }

    fn narrow(&mut self, split: u32, bit: bool) {
        if bit { self.high = split } else { self.low = split + 1 }
    }

    /// Drops the top byte, once both ends agree on it.
    fn settled(&mut self) -> Option<u8> {
        let byte = (self.low >> 24) as u8;
        ((self.low ^ self.high) >> 24 == 0).then(|| {
            *self = Self { low: self.low << 8, high: self.high << 8 | 0xff };
            byte
        })
    }
}

pub(crate) struct Encoder {
    interval: Interval,
    bytes: Vec<u8>,
}

impl Default for Encoder {
    fn default() -> Self {
        Self { interval: Interval::WHOLE, bytes: Vec::new() }
    }
}

impl Encoder {
    /// One more byte is enough, since the ends differ in their top byte and a decoder reads zeros past the end.
    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.push((self.interval.high >> 24) as u8);
        self.bytes
    }
}

impl Coder for Encoder {
    #[inline]
    fn bit(&mut self, odds: &mut Odds, bit: bool) -> bool {
        self.interval.narrow(self.interval.split(*odds), bit);
        odds.learn(bit);
        while let Some(byte) = self.interval.settled() {
            self.bytes.push(byte);
        }
        bit
    }
}

pub(crate) struct Decoder {
    interval: Interval,
    code: u32,
    bytes: Vec<u8>,
    read: usize,
}

impl Decoder {
    pub fn new(bytes: Vec<u8>) -> Self {
        let mut decoder = Self { interval: Interval::WHOLE, code: 0, bytes, read: 0 };
        (0..size_of::<u32>()).for_each(|_| decoder.shift());
        decoder
    }

    fn shift(&mut self) {
        self.code = self.code << 8 | u32::from(self.bytes.get(self.read).copied().unwrap_or(0));
        self.read += 1;
    }
}

impl Coder for Decoder {
    #[inline]
    fn bit(&mut self, odds: &mut Odds, _: bool) -> bool {
        let split = self.interval.split(*odds);
        let bit = self.code <= split;
        self.interval.narrow(split, bit);
        odds.learn(bit);
        while self.interval.settled().is_some() {
            self.shift();
        }
        bit
    }

    fn is_spent(&self) -> bool {
        self.read >= self.bytes.len() + size_of::<u32>()
    }
}

/// What has been learnt of one sort of number: whether it is zero, its sign, its length, then its digits.
#[derive(Clone, Default)]
pub(crate) struct Number {
    nonzero: Odds,
    negative: Odds,
    longer: [Odds; 31],
    digits: [Odds; 31],
}

impl Number {
    #[inline]
    pub fn code(&mut self, coder: &mut impl Coder, value: i32) -> i32 {
        if coder.bit(&mut self.nonzero, value != 0) { self.code_nonzero(coder, value) } else { 0 }
    }

    fn code_nonzero(&mut self, coder: &mut impl Coder, value: i32) -> i32 {
        let negative = coder.bit(&mut self.negative, value < 0);
        let size = value.unsigned_abs();
        let mut length = 0;
        while length < self.longer.len() && coder.bit(&mut self.longer[length], size >> length > 1) {
            length += 1;
        }
        let mut digit = |place: usize| u32::from(coder.bit(&mut self.digits[place], size >> place & 1 == 1));
        let size = (0..length).rev().fold(1, |size, place| size << 1 | digit(place)) as i32;
        if negative { size.wrapping_neg() } else { size }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn encode(values: &[i32]) -> Vec<u8> {
        let mut encoder = Encoder::default();
        let mut number = Number::default();
        values.iter().for_each(|value| _ = number.code(&mut encoder, *value));
        encoder.finish()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn numbers_come_back(values in prop::collection::vec(
            prop_oneof![9 => Just(0), 3 => -3..3, 1 => any::<i32>(), 1 => Just(i32::MIN)], 0..2000,
        )) {
            let mut decoder = Decoder::new(encode(&values));
            let mut number = Number::default();
            let decoded: Vec<_> = values.iter().map(|_| number.code(&mut decoder, 0)).collect();
            prop_assert_eq!(decoded, values);
        }
    }

    #[test]
    fn the_expected_costs_next_to_nothing() {
        assert!(encode(&[0; 10_000]).len() < 10);
    }
}
