//! Values to bytes and back. The bytes follow from what is written here and in each `record!` and `choice!`, and never
//! from a declaration or the compiler.
//!
//! | value | bytes |
//! |---|---|
//! | an integer | little-endian, at its own width; a `usize` as a `u32` |
//! | a `bool` or an `Option` | 0 or 1, and then any value |
//! | a list, a set or a map | its length, and then its elements in order |
//! | a struct | the fields that its `record!` lists, in that order |
//! | an enum | the tag that its `choice!` gives, and then the variant's fields |

use std::collections::{BTreeMap, BTreeSet};

use skulk_shared::Area;
use smallvec::SmallVec;

use super::RestoreError;

/// The bytes end early, or hold a value that no match can have.
#[derive(Debug)]
pub struct Malformed;

pub type Result<T = ()> = std::result::Result<T, Malformed>;

pub fn require(condition: bool) -> Result {
    if condition { Ok(()) } else { Err(Malformed) }
}

pub trait Encode {
    fn encode(&self, to: &mut Vec<u8>);
}

/// A value that its bytes describe in full.
pub trait Decode: Encode + Sized {
    fn decode(from: &mut Reader) -> Result<Self>;
}

/// A value that is first made from the level, and then has its saved fields read over it.
pub trait Load: Encode {
    fn load(&mut self, from: &mut Reader) -> Result;
}

impl<T: Decode> Load for T {
    fn load(&mut self, from: &mut Reader) -> Result {
        *self = from.read()?;
        Ok(())
    }
}

/// What the ids and indices in the bytes may refer to. Each count is set when its list has been read.
pub struct Bounds {
    pub map: Area,
    /// How many tiles each room has.
    pub room_sizes: Vec<usize>,
    pub npcs: usize,
    pub items: usize,
    pub breaches: usize,
}

pub struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
    pub bounds: Bounds,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], bounds: Bounds) -> Self {
        Self { bytes, offset: 0, bounds }
    }

    /// The error for a fault in what was read last.
    pub fn error(&self) -> RestoreError {
        RestoreError::Malformed { offset: self.offset }
    }

    pub fn read<T: Decode>(&mut self) -> Result<T> {
        T::decode(self)
    }

    /// Reads a list's length, and calls `element` that often.
    ///
    /// Nothing is reserved ahead and every element takes a byte, so a false length costs no more than the bytes do.
    pub fn each(&mut self, element: &mut dyn FnMut(&mut Self) -> Result) -> Result {
        (0..self.read::<usize>()?).try_for_each(|_| element(self))
    }

    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let bytes = self.bytes[self.offset..].first_chunk().ok_or(Malformed)?;
        self.offset += N;
        Ok(*bytes)
    }
}

/// Gives a struct its encoding. The struct does not compile until each of its fields is named here.
///
/// - `record!(Pose { at, facing })` saves those fields, in that order.
/// - `skip { .. }` names the fields that are not saved: caches, scratch space, and what follows from the level. The
///   struct is then [`Load`] and not [`Decode`].
/// - `check FUNCTION` refuses a value for which `FUNCTION(&value, &bounds)` is false.
macro_rules! record {
    ($name:ident { $($field:ident),* $(,)? } $(check $check:expr)?) => {
        $crate::save::record!(@encode $name { $($field),* } {});

        impl $crate::save::Decode for $name {
            #[cold]
            fn decode(from: &mut $crate::save::Reader) -> $crate::save::Result<Self> {
                let value = Self { $($field: from.read()?),* };
                $($crate::save::check(&value, &from.bounds, $check)?;)?
                Ok(value)
            }
        }
    };
    ($name:ident { $($field:ident),* $(,)? } skip { $($skipped:ident),* $(,)? } $(check $check:expr)?) => {
        $crate::save::record!(@encode $name { $($field),* } { $($skipped),* });

        impl $crate::save::Load for $name {
            #[cold]
            fn load(&mut self, from: &mut $crate::save::Reader) -> $crate::save::Result {
                $($crate::save::Load::load(&mut self.$field, from)?;)*
                $($crate::save::check(self, &from.bounds, $check)?;)?
                Ok(())
            }
        }
    };
    ($name:ident($inner:ty) $(check $check:expr)?) => {
        impl $crate::save::Encode for $name {
            #[inline]
            fn encode(&self, to: &mut Vec<u8>) {
                let Self(inner) = self;
                <$inner as $crate::save::Encode>::encode(inner, to);
            }
        }

        impl $crate::save::Decode for $name {
            #[cold]
            fn decode(from: &mut $crate::save::Reader) -> $crate::save::Result<Self> {
                let value = Self(from.read()?);
                $($crate::save::check(&value, &from.bounds, $check)?;)?
                Ok(value)
            }
        }
    };
    (@encode $name:ident { $($field:ident),* } { $($skipped:ident),* }) => {
        impl $crate::save::Encode for $name {
            fn encode(&self, to: &mut Vec<u8>) {
                let Self { $($field,)* $($skipped: _,)* } = self;
                $($crate::save::Encode::encode($field, to);)*
            }
        }
    };
}

/// Gives an enum its encoding: `choice!(Errand { 0 => None, 1 => Go(place, pace) })`. A tag is one byte.
macro_rules! choice {
    ($name:ident { $($tag:literal => $variant:ident $(($($field:ident),*))?),* $(,)? }) => {
        impl $crate::save::Encode for $name {
            fn encode(&self, to: &mut Vec<u8>) {
                to.push(match self {
                    $(Self::$variant { .. } => $tag,)*
                });
                match self {
                    $(Self::$variant $(($($field),*))? => {
                        $($($crate::save::Encode::encode($field, to);)*)?
                    })*
                }
            }
        }

        impl $crate::save::Decode for $name {
            #[cold]
            fn decode(from: &mut $crate::save::Reader) -> $crate::save::Result<Self> {
                match from.read::<u8>()? {
                    $($tag => {
                        $($(let $field = from.read()?;)*)?
                        Ok(Self::$variant $(($($field),*))?)
                    })*
                    _ => Err($crate::save::Malformed),
                }
            }
        }
    };
}

pub(crate) use {choice, record};

/// The `check` of a [`record!`]. As a function, it gives a closure its parameters' types.
pub fn check<T>(value: &T, bounds: &Bounds, is_valid: impl Fn(&T, &Bounds) -> bool) -> Result {
    require(is_valid(value, bounds))
}

/// The rules count in 32 bits with overflow checks. No match counts this far, so a restored count has room to grow.
const MOST_COUNT: u32 = 1 << 30;

macro_rules! integers {
    ($($integer:ty: $range:expr;)*) => {$(
        impl Encode for $integer {
            #[inline]
            fn encode(&self, to: &mut Vec<u8>) {
                to.extend_from_slice(&self.to_le_bytes());
            }
        }

        impl Decode for $integer {
            #[cold]
            fn decode(from: &mut Reader) -> Result<Self> {
                let value = Self::from_le_bytes(from.take()?);
                require(($range).contains(&value))?;
                Ok(value)
            }
        }
    )*};
}

integers! {
    u8: 0..=u8::MAX;
    u16: 0..=u16::MAX;
    u32: 0..=MOST_COUNT;
    i32: -MOST_COUNT.cast_signed()..=MOST_COUNT.cast_signed();
    u64: 0..=u64::MAX;
}

impl Encode for usize {
    fn encode(&self, to: &mut Vec<u8>) {
        (*self as u32).encode(to);
    }
}

impl Decode for usize {
    fn decode(from: &mut Reader) -> Result<Self> {
        Ok(from.read::<u32>()? as Self)
    }
}

impl Encode for bool {
    #[inline]
    fn encode(&self, to: &mut Vec<u8>) {
        to.push(u8::from(*self));
    }
}

impl Decode for bool {
    #[cold]
    fn decode(from: &mut Reader) -> Result<Self> {
        Self::try_from(from.read::<u8>()?).map_err(|_| Malformed)
    }
}

impl<T: Encode + ?Sized> Encode for &T {
    fn encode(&self, to: &mut Vec<u8>) {
        T::encode(self, to);
    }
}

impl<T: Encode> Encode for Option<T> {
    fn encode(&self, to: &mut Vec<u8>) {
        self.is_some().encode(to);
        if let Some(value) = self {
            value.encode(to);
        }
    }
}

impl<T: Decode> Decode for Option<T> {
    #[cold]
    fn decode(from: &mut Reader) -> Result<Self> {
        Ok(if from.read()? { Some(from.read()?) } else { None })
    }
}

impl<A: Encode, B: Encode> Encode for (A, B) {
    fn encode(&self, to: &mut Vec<u8>) {
        self.0.encode(to);
        self.1.encode(to);
    }
}

impl<A: Decode, B: Decode> Decode for (A, B) {
    fn decode(from: &mut Reader) -> Result<Self> {
        Ok((from.read()?, from.read()?))
    }
}

pub fn encode_list(elements: impl ExactSizeIterator<Item: Encode>, to: &mut Vec<u8>) {
    elements.len().encode(to);
    elements.for_each(|element| element.encode(to));
}

impl<T: Encode> Encode for [T] {
    fn encode(&self, to: &mut Vec<u8>) {
        encode_list(self.iter(), to);
    }
}

/// Gives a collection its encoding, from how it takes one more element.
macro_rules! collections {
    ($([$($parameters:tt)*] $collection:ty: |$all:ident, $element:pat_param| $add:expr;)*) => {$(
        impl<$($parameters)*> Encode for $collection {
            fn encode(&self, to: &mut Vec<u8>) {
                encode_list(self.iter(), to);
            }
        }

        impl<$($parameters)*> Decode for $collection {
            #[cold]
            fn decode(from: &mut Reader) -> Result<Self> {
                let mut $all = Self::new();
                from.each(&mut |from| {
                    let $element = from.read()?;
                    $add;
                    Ok(())
                })?;
                Ok($all)
            }
        }
    )*};
}

collections! {
    [T: Decode] Vec<T>: |list, element| list.push(element);
    [T: Decode, const N: usize] SmallVec<T, N>: |list, element| list.push(element);
    [T: Decode + Ord] BTreeSet<T>: |set, element| set.insert(element);
    [K: Decode + Ord, V: Decode] BTreeMap<K, V>: |map, (key, value)| map.insert(key, value);
}

#[cfg(test)]
mod tests {
    use skulk_shared::Tile;

    use super::*;

    #[derive(Debug, PartialEq)]
    enum Shape {
        Line(u16),
        Dot,
    }

    choice!(Shape { 7 => Dot, 3 => Line(length) });

    #[derive(Debug, Default, PartialEq)]
    struct Drawing {
        shapes: Vec<Shape>,
        cache: u8,
        size: Option<usize>,
    }

    record!(Drawing { size, shapes } skip { cache } check |drawing, _| drawing.size != Some(0));

    fn load(bytes: &[u8]) -> Option<Drawing> {
        let map = Area::around(Tile::default(), 0);
        let mut from = Reader::new(bytes, Bounds { map, room_sizes: Vec::new(), npcs: 0, items: 0, breaches: 0 });
        let mut drawing = Drawing::default();
        drawing.load(&mut from).ok()?;
        Some(drawing)
    }

    const BYTES: [u8; 13] = [1, 5, 0, 0, 0, 2, 0, 0, 0, 3, 2, 1, 7];

    #[test]
    fn bytes_follow_the_encoding_and_not_the_declaration() {
        let drawing = Drawing { shapes: vec![Shape::Line(0x102), Shape::Dot], cache: 9, size: Some(5) };
        let mut bytes = Vec::new();
        drawing.encode(&mut bytes);
        assert_eq!(bytes, BYTES);
        assert_eq!(load(&bytes), Some(Drawing { cache: 0, ..drawing }));
    }

    #[test]
    fn bad_bytes_are_refused() {
        let faults = [("flag", 0, 2), ("check", 1, 0), ("count", 4, 0x7f), ("length", 8, 0x3f), ("tag", 12, 8)];
        for (fault, index, byte) in faults {
            let mut bytes = BYTES;
            bytes[index] = byte;
            assert_eq!(load(&bytes), None, "{fault}");
        }
        assert!((0..BYTES.len()).all(|length| load(&BYTES[..length]).is_none()));
    }
}
