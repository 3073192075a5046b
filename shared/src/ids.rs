//! Stable names for things. Ties in the rules break by them.

use derive_more::Display;
use serde::{Deserialize, Serialize};

macro_rules! id {
    ($($(#[$doc:meta])* $name:ident($raw:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, Display, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub $raw);

        impl $name {
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

id! {
    /// A thief's seat, below [`crate::limits::THIEVES`].
    ThiefId(u8);
    /// An NPC's place in its level's list. Those that arrive later take the next numbers.
    ///
    /// A team's fog renumbers NPCs in the order that it meets them.
    NpcId(u16);
    /// Loot, a key or a piece of evidence. A team's fog renumbers these too.
    ItemId(u32);
    /// A room of the floor plan, in reading order.
    RoomId(u32);
    /// A kind's place in its level's list.
    KindId(u16);
}

/// The number from which every random roll of a match follows.
#[derive(Clone, Copy, Debug, Default, Display, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Seed(pub u64);

/// A digest of the whole world at one tick.
#[derive(Clone, Copy, Debug, Default, Display, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[display("{_0:016x}")]
pub struct StateHash(pub u64);
