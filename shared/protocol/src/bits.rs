//! Values as bits, for datagrams. Small numbers take few.

use bitstream_io::{BigEndian, BitRead, BitReader, BitWrite, BitWriter};
use skulk_shared::{
    Angle, Countdown, Gait, Interaction, Metres, MissileKind, Point, Posture, Prompt, Species, State, ThiefId, Tick,
    Why, limits,
};

use crate::Malformed;

/// No place or length in a match is larger.
pub const FARTHEST: Metres = Metres::whole(2 * limits::MAP_SIDE);

pub struct Writer(BitWriter<Vec<u8>, BigEndian>);

impl Writer {
    pub fn new() -> Self {
        Self(BitWriter::new(Vec::with_capacity(128)))
    }

    /// The low `count` bits of a number.
    #[inline]
    pub fn bits(&mut self, count: u32, value: u32) {
        self.wide(count, u64::from(value) & ((1 << count) - 1));
    }

    #[inline]
    fn wide(&mut self, count: u32, value: u64) {
        self.0.write_var(count, value).expect("the value fits, and memory takes any bytes");
    }

    /// Gives the flag back, so that it can guard what follows.
    #[inline]
    pub fn flag(&mut self, flag: bool) -> bool {
        self.0.write_bit(flag).expect("memory takes any bytes");
        flag
    }

    /// The exponential Golomb code: `order + 1` bits below `2^order`, and two more for each doubling.
    #[inline]
    pub fn number(&mut self, order: u32, value: u32) {
        let raised = u64::from(value) + (1 << order);
        self.wide(raised.ilog2() - order, 0);
        self.wide(raised.ilog2() + 1, raised);
    }

    #[inline]
    pub fn signed(&mut self, order: u32, value: i32) {
        self.number(order, ((value << 1) ^ (value >> 31)) as u32);
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.0.byte_align().expect("memory takes any bytes");
        self.0.into_writer()
    }
}

pub struct Reader<'a>(BitReader<&'a [u8], BigEndian>);

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(BitReader::new(bytes))
    }

    pub fn bits(&mut self, count: u32) -> Result<u32, Malformed> {
        self.0.read_var(count).map_err(|_| Malformed)
    }

    pub fn flag(&mut self) -> Result<bool, Malformed> {
        self.0.read_bit().map_err(|_| Malformed)
    }

    pub fn number(&mut self, order: u32) -> Result<u32, Malformed> {
        let width = self.0.read_unary::<1>().map_err(|_| Malformed)? + order;
        let low = self.bits(width)?;
        u32::try_from((1 << width) + u64::from(low) - (1 << order)).map_err(|_| Malformed)
    }

    pub fn signed(&mut self, order: u32) -> Result<i32, Malformed> {
        self.number(order).map(|folded| (folded >> 1) as i32 ^ -((folded & 1) as i32))
    }
}

/// The counter that ends in these `count` low bits, and is nearest to one that is known.
pub fn widen(low: u32, count: u32, near: u32) -> u32 {
    let spare = u32::BITS - count;
    near.wrapping_add_signed((low.wrapping_sub(near) << spare) as i32 >> spare)
}

/// A value that travels exactly. Reading refuses one that no match could hold.
pub trait Wire: Sized {
    fn write(self, to: &mut Writer);
    fn read(from: &mut Reader) -> Result<Self, Malformed>;
}

macro_rules! numbers {
    ($($unit:ty: $order:literal, $raw:expr, $checked:expr;)*) => {$(
        impl Wire for $unit {
            fn write(self, to: &mut Writer) {
                let raw: fn(Self) -> u32 = $raw;
                to.number($order, raw(self));
            }

            fn read(from: &mut Reader) -> Result<Self, Malformed> {
                let checked: fn(u32) -> Option<Self> = $checked;
                checked(from.number($order)?).ok_or(Malformed)
            }
        }
    )*};
}

macro_rules! choices {
    ($($unit:ty: $order:literal),*) => {
        numbers! { $($unit: $order, |choice| choice as u32, |raw| Self::from_repr(raw.try_into().ok()?);)* }
    };
}

numbers! {
    u8: 2, u32::from, |raw| raw.try_into().ok();
    u16: 7, u32::from, |raw| raw.try_into().ok();
    u32: 2, |raw| raw, Some;
    Angle: 15, |angle| angle.0.into(), |raw| raw.try_into().ok().map(Self);
    Tick: 14, |tick| tick.0, |raw| Some(Self(raw));
    ThiefId: 1, |thief| thief.0.into(), |raw| ((raw as usize) < limits::THIEVES).then_some(Self(raw as u8));
}

choices!(Gait: 1, Posture: 1, Interaction: 3, MissileKind: 1, Species: 2, State: 3, Why: 4);

impl Wire for bool {
    fn write(self, to: &mut Writer) {
        to.flag(self);
    }

    fn read(from: &mut Reader) -> Result<Self, Malformed> {
        from.flag()
    }
}

impl Wire for Metres {
    fn write(self, to: &mut Writer) {
        to.signed(17, self.0);
    }

    fn read(from: &mut Reader) -> Result<Self, Malformed> {
        Some(Self(from.signed(17)?)).filter(|length| (-FARTHEST..=FARTHEST).contains(length)).ok_or(Malformed)
    }
}

impl Wire for Point {
    fn write(self, to: &mut Writer) {
        self.x.write(to);
        self.y.write(to);
    }

    fn read(from: &mut Reader) -> Result<Self, Malformed> {
        Ok(Self::new(Wire::read(from)?, Wire::read(from)?))
    }
}

impl Wire for Prompt {
    fn write(self, to: &mut Writer) {
        self.deed.write(to);
        self.at.write(to);
    }

    fn read(from: &mut Reader) -> Result<Self, Malformed> {
        Ok(Self { deed: Wire::read(from)?, at: Wire::read(from)? })
    }
}

impl Wire for Countdown {
    fn write(self, to: &mut Writer) {
        let (Self::InspectionStarts(tick) | Self::InspectionEnds(tick)) = self;
        to.flag(matches!(self, Self::InspectionEnds(_)));
        tick.write(to);
    }

    fn read(from: &mut Reader) -> Result<Self, Malformed> {
        let countdown = if from.flag()? { Self::InspectionEnds } else { Self::InspectionStarts };
        Wire::read(from).map(countdown)
    }
}

impl<T: Wire> Wire for Option<T> {
    fn write(self, to: &mut Writer) {
        to.flag(self.is_some());
        self.into_iter().for_each(|value| value.write(to));
    }

    fn read(from: &mut Reader) -> Result<Self, Malformed> {
        from.flag()?.then(|| T::read(from)).transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_size_come_back() {
        for order in [0, 3, 17] {
            let values = [0, 1, -1, 77, i32::MAX, i32::MIN];
            let mut to = Writer::new();
            values.iter().for_each(|value| to.signed(order, *value));
            let bytes = to.finish();
            let mut from = Reader::new(&bytes);
            assert_eq!(values.map(|_| from.signed(order).unwrap()), values);
        }
        assert_eq!(Reader::new(&[0, 0, 0, 0, 0, 1, 255, 255, 255, 255, 255, 255]).number(0), Err(Malformed));
    }

    #[test]
    fn short_counters_widen_across_their_wrap() {
        assert_eq!(widen(1030 % 1024, 10, 1020), 1030);
        assert_eq!(widen(1020, 10, 1030), 1020);
    }
}
