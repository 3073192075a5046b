//! The kinds of NPC, as data.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, FromRepr, IntoEnumIterator, IntoStaticStr};

use crate::figures::figures;
use crate::{Fraction, Metres, Speed, Ticks};

/// A built-in kind. Every kind is `like` one of them.
///
/// It decides how an NPC looks, and which [`Traits`] and [`Abilities`] it starts from. No rule reads it otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)] //
#[derive(Display, EnumIter, EnumString, FromRepr, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[repr(u8)]
pub enum Species {
    Sentry,
    #[default]
    Guard,
    Aggressive,
    Coward,
    Hound,
    Construct,
    Inspector,
}

figures! {
    /// The figures of one kind of NPC. A level changes them under `[kinds.NAME]`. The defaults are a guard's.
    Traits {
        /// How far it sees in full light.
        view: Metres = 9, 0..=64;
        /// The width of its cone of sight, in degrees.
        fov: u16 = 90, 0..=360;
        /// How long its meter takes to fill, at full range.
        confirm: Ticks = 1, 0..=60;
        /// How far its howl carries.
        howl: Metres = 10, 0..=64;
        /// It fights a thief with less health than this, and this many bolts fell it.
        strength: u8 = 5, 1..=250;
        /// Its speed when calm.
        walk: Speed = 1.5, 0.1..=12;
        /// Its speed when hunting or fleeing.
        run: Speed = 4.2, 0.1..=12;
        /// How far its attack reaches.
        reach: Metres = 1.2, 0.1..=32;
        /// How long it searches.
        search: Ticks = 12, 0..=600;
        /// How far it smells a thief.
        smell: Metres = 0, 0..=32;
        /// How far it flees.
        escape: Metres = 12, 0..=64;
        /// Its chance of resting, at each waypoint.
        rest_chance: Fraction = 0.1, 0..=1;
        /// Its chance of starting a talk, at each waypoint.
        interact_chance: Fraction = 0.1, 0..=1;
        /// Its chance of inspecting equipment, at each waypoint.
        inspect_chance: Fraction = 0.1, 0..=1;
        /// How far one NPC's ranges, speeds and timers may differ from its kind's.
        vary: Fraction = 0.15, 0..=0.5;
        /// It stops to talk with others.
        social: bool = 1, 0..=1;
        /// It hears neither noise nor howls.
        deaf: bool = 0, 0..=1;
        /// It senses and moves only in its own room.
        confined: bool = 0, 0..=1;
        /// A thief within `reach` is down at once.
        touch: bool = 0, 0..=1;
    }
}

/// The traits of a kind that no level can change. The rules and the bots act on these, and never on the species.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Abilities {
    /// A takedown or enough bolts turn it into a body.
    pub can_be_downed: bool,
    /// It is a [`crate::Hull`] of cells, which moves as a box and is worn away by bolts.
    pub has_hull: bool,
    pub opens_doors: bool,
    /// It finds its way by feel, with no map.
    pub steers: bool,
    /// Its attack is a bolt, and not a blow.
    pub shoots: bool,
    /// It makes rounds in search of evidence. It neither senses thieves nor hears.
    pub inspects: bool,
}

impl Abilities {
    pub const fn is_hurt_by_bolts(self) -> bool {
        self.can_be_downed || self.has_hull
    }
}

impl Species {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    pub fn glyph(self) -> Option<char> {
        match self {
            Self::Sentry => Some('s'),
            Self::Guard => Some('g'),
            Self::Aggressive => Some('a'),
            Self::Coward => Some('c'),
            Self::Hound => Some('h'),
            Self::Inspector => Some('i'),
            Self::Construct => None,
        }
    }

    pub fn from_glyph(glyph: char) -> Option<Self> {
        Self::iter().find(|species| species.glyph() == Some(glyph))
    }

    pub const fn abilities(self) -> Abilities {
        let person = Abilities {
            can_be_downed: true,
            has_hull: false,
            opens_doors: true,
            steers: false,
            shoots: false,
            inspects: false,
        };
        match self {
            Self::Sentry | Self::Guard | Self::Aggressive | Self::Coward => person,
            Self::Hound => Abilities { opens_doors: false, steers: true, ..person },
            Self::Construct => {
                Abilities { can_be_downed: false, has_hull: true, opens_doors: false, shoots: true, ..person }
            }
            Self::Inspector => Abilities { can_be_downed: false, inspects: true, ..person },
        }
    }

    /// The table of kinds.
    #[rustfmt::skip]
    pub fn traits(self) -> Traits {
        let sociable = Traits::default();
        let aloof = Traits { social: false, ..sociable };
        let tireless = Traits { rest_chance: Fraction::ZERO, inspect_chance: Fraction::ZERO, ..aloof };
        let sentry = Traits { deaf: true, confined: true, touch: true, ..tireless };
        let hound = Traits { smell: Metres::whole(4), ..aloof };

        let (view, fov, confirm, howl, strength, walk, run, reach, search, rest) = match self {
            //                   view  fov  confirm howl strength walk run  reach search
            Self::Guard      => return sociable,
            Self::Sentry     => (5.0,  360, 0.0,    0.0,  9,      1.5, 4.0, 0.7,  1.5,  sentry),
            Self::Aggressive => (9.0,  70,  0.6,    6.0,  8,      1.7, 4.6, 1.2,  20.0, aloof),
            Self::Coward     => (10.0, 120, 1.4,    18.0, 2,      1.4, 4.4, 1.2,  6.0,  sociable),
            Self::Hound      => (5.0,  140, 0.5,    12.0, 4,      2.0, 5.4, 0.9,  8.0,  hound),
            Self::Construct  => (11.0, 60,  1.0,    14.0, 99,     0.6, 1.2, 7.0,  15.0, tireless),
            Self::Inspector  => (64.0, 120, 0.0,    0.0,  99,     1.5, 1.5, 1.2,  0.0,  tireless),
        };
        Traits {
            view: Metres::new(view), fov, confirm: Ticks::new(confirm), howl: Metres::new(howl), strength,
            walk: Speed::new(walk), run: Speed::new(run), reach: Metres::new(reach), search: Ticks::new(search),
            ..rest
        }
    }
}

/// A kind as a level has it: a built-in one, perhaps changed, or one derived from it under a new name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kind {
    pub name: String,
    pub species: Species,
    pub traits: Traits,
}

impl Kind {
    pub const fn abilities(&self) -> Abilities {
        self.species.abilities()
    }
}

impl From<Species> for Kind {
    fn from(species: Species) -> Self {
        Self { name: species.to_string(), species, traits: species.traits() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_kinds_are_legal() {
        for species in Species::iter() {
            assert_eq!(species.traits().check(), Ok(()), "{species}");
        }
    }
}
