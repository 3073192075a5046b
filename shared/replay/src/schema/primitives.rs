//! Numbers, units, ids and containers.

use std::collections::VecDeque;
use std::sync::Arc;

use skulk_shared::{Angle, Fraction, Hp, Hull, Metres, Point, Speed, TICKS_PER_SECOND, Tick, Ticks, Tile};
use skulk_shared::{ItemId, KindId, NpcId, RoomId, Seed, StateHash, ThiefId};

use super::{Load, Parser, Serializer, Store};
use crate::coding::cbor::Token;

// The stored units are the live ones. If a live unit changes, its conversion below must scale it.
const _: () = {
    assert!(Metres::ONE.0 == 4096);
    assert!(Angle::QUARTER.0 == 16_384);
    assert!(Fraction::ONE.0 == 32_768);
    assert!(TICKS_PER_SECOND == 60);
    assert!(Hull::SCALE == 4);
};

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Store for $type {
            fn store(&self, to: &mut Serializer) {
                to.integer((*self).into());
            }
        }

        impl Load for $type {
            fn load(from: &mut Parser) -> Option<Self> {
                from.integer()?.try_into().ok()
            }
        }
    )*};
}

integers!(u8, u16, u32, u64, i32, i64);

/// Types that are stored as the one value that they wrap.
macro_rules! newtypes {
    ($($type:ident($inner:ty)),*) => {$(
        impl Store for $type {
            fn store(&self, to: &mut Serializer) {
                self.0.store(to);
            }
        }

        impl Load for $type {
            fn load(from: &mut Parser) -> Option<Self> {
                <$inner>::load(from).map(Self)
            }
        }
    )*};
}

newtypes!(Metres(i32), Speed(Metres), Angle(u16), Fraction(u16), Hp(u16), Tick(u32), Ticks(u32));
newtypes!(ThiefId(u8), NpcId(u16), ItemId(u32), RoomId(u32), KindId(u16), Seed(u64), StateHash(u64));

impl Store for Point {
    fn store(&self, to: &mut Serializer) {
        let Self { x, y } = *self;
        (x, y).store(to);
    }
}

impl Load for Point {
    fn load(from: &mut Parser) -> Option<Self> {
        <(Metres, Metres)>::load(from).map(|(x, y)| Self { x, y })
    }
}

impl Store for Tile {
    fn store(&self, to: &mut Serializer) {
        let Self { x, y } = *self;
        (x, y).store(to);
    }
}

impl Load for Tile {
    fn load(from: &mut Parser) -> Option<Self> {
        <(i32, i32)>::load(from).map(|(x, y)| Self { x, y })
    }
}

impl Store for bool {
    fn store(&self, to: &mut Serializer) {
        to.token(if *self { Token::TRUE } else { Token::FALSE });
    }
}

impl Load for bool {
    fn load(from: &mut Parser) -> Option<Self> {
        match from.token()? {
            Token::TRUE => Some(true),
            Token::FALSE => Some(false),
            _ => None,
        }
    }
}

impl Store for String {
    fn store(&self, to: &mut Serializer) {
        to.text(self);
    }
}

impl Load for String {
    /// Only a crew and a layout have lists of names.
    const MOST_IN_LIST: u64 = 256;

    fn load(from: &mut Parser) -> Option<Self> {
        from.text().map(str::to_owned)
    }
}

/// A byte string, where a `Vec<u8>` is a list of numbers.
pub(crate) struct Bytes<B = Vec<u8>>(pub B);

impl<B: AsRef<[u8]>> Store for Bytes<B> {
    fn store(&self, to: &mut Serializer) {
        to.bytes(self.0.as_ref());
    }
}

impl Load for Bytes {
    fn load(from: &mut Parser) -> Option<Self> {
        from.bytes().map(|bytes| Self(bytes.to_vec()))
    }
}

impl<T: Store> Store for Option<T> {
    fn store(&self, to: &mut Serializer) {
        match self {
            Some(value) => value.store(to),
            None => to.token(Token::NULL),
        }
    }
}

impl<T: Load> Load for Option<T> {
    fn load(from: &mut Parser) -> Option<Self> {
        if from.null() { Some(None) } else { T::load(from).map(Some) }
    }
}

impl<A: Store, B: Store> Store for (A, B) {
    fn store(&self, to: &mut Serializer) {
        to.list(2);
        self.0.store(to);
        self.1.store(to);
    }
}

impl<A: Load, B: Load> Load for (A, B) {
    const MOST_IN_LIST: u64 = if A::MOST_IN_LIST < B::MOST_IN_LIST { A::MOST_IN_LIST } else { B::MOST_IN_LIST };

    fn load(from: &mut Parser) -> Option<Self> {
        if from.list()? == 2 { Some((A::load(from)?, B::load(from)?)) } else { None }
    }
}

impl<T: Store> Store for [T] {
    fn store(&self, to: &mut Serializer) {
        to.list(self.len());
        self.iter().for_each(|entry| entry.store(to));
    }
}

impl<T: Store> Store for Vec<T> {
    fn store(&self, to: &mut Serializer) {
        self.as_slice().store(to);
    }
}

impl<T: Load> Load for Vec<T> {
    fn load(from: &mut Parser) -> Option<Self> {
        load_list(from, T::MOST_IN_LIST, 1)
    }
}

/// Entries that cannot be read are left out. See [`Parser::entries`] for the limits.
pub(super) fn load_list<T: Load>(from: &mut Parser, most: u64, weight: u64) -> Option<Vec<T>> {
    let mut entries = Vec::new();
    from.entries(most, weight, &mut |from| T::load(from).map(|entry| entries.push(entry)).is_some())?;
    Some(entries)
}

impl<T: Load> Load for VecDeque<T> {
    fn load(from: &mut Parser) -> Option<Self> {
        Vec::load(from).map(Self::from)
    }
}

impl<T: Store + ?Sized> Store for &T {
    fn store(&self, to: &mut Serializer) {
        T::store(self, to);
    }
}

macro_rules! pointers {
    ($($pointer:ident),*) => {$(
        impl<T: Store> Store for $pointer<T> {
            fn store(&self, to: &mut Serializer) {
                T::store(self, to);
            }
        }

        impl<T: Load> Load for $pointer<T> {
            fn load(from: &mut Parser) -> Option<Self> {
                T::load(from).map(Self::new)
            }
        }
    )*};
}

pointers!(Box, Arc);
