//! What a tile is, and what has become of it.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, FromRepr, IntoEnumIterator};

use crate::Hp;

/// What the floor plan has at a tile. Each is numbered, and stored, as its glyph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)] //
#[derive(Display, EnumIter, EnumString, FromRepr)]
#[serde(into = "u8", try_from = "u8")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[repr(u8)]
pub enum Terrain {
    #[default]
    Wall = b'#',
    Brick = b'%',
    Glass = b'=',
    Door = b'+',
    LockedDoor = b'L',
    Archway = b':',
    Floor = b'.',
    LoudFloor = b',',
    Foliage = b'~',
    Locker = b'H',
    Lamp = b'*',
    Exit = b'X',
    Equipment = b'q',
    RestingPlace = b'r',
}

impl Terrain {
    pub const fn glyph(self) -> char {
        self as u8 as char
    }

    pub fn from_glyph(glyph: char) -> Option<Self> {
        Self::from_repr(glyph.try_into().ok()?)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    /// Whether it blocks the way while it is whole. Furniture does not: actors step round it on screen only.
    pub const fn is_solid(self) -> bool {
        matches!(self, Self::Wall | Self::Brick | Self::Glass)
    }

    pub const fn is_door(self) -> bool {
        matches!(self, Self::Door | Self::LockedDoor)
    }

    /// Part of a room, and not of what bounds one.
    pub const fn is_room(self) -> bool {
        !self.is_solid() && !self.is_door() && !matches!(self, Self::Archway)
    }
}

impl From<Terrain> for u8 {
    fn from(terrain: Terrain) -> Self {
        terrain as Self
    }
}

impl TryFrom<u8> for Terrain {
    type Error = String;

    fn try_from(glyph: u8) -> Result<Self, String> {
        Self::from_repr(glyph).ok_or_else(|| format!("no terrain has the number {glyph}"))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TileState {
    /// As on the plan: whole, shut, locked if it has a lock, lit if it is a lamp.
    #[default]
    Intact,
    /// Brick or glass, with this much left.
    Cracked(Hp),
    /// Brick or glass that is gone, or a lamp that was shot.
    Broken,
    /// A door.
    Open,
    /// A locked door that is shut, with its lock undone.
    Unlocked,
    /// A lamp.
    Off,
}
