//! The names of an NPC's states, and of its reasons for changing them. The table that joins them is in the sim.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, FromRepr, IntoEnumIterator};

/// An inspector is in `patrol` while it walks, and in `inspect` while it looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)] //
#[derive(Display, EnumIter, FromRepr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[repr(u8)]
pub enum State {
    #[default]
    Patrol,
    Rest,
    Interact,
    Inspect,
    Suspicious,
    Howl,
    Alert,
    Search,
    Chase,
    Attack,
    Escape,
    Wait,
}

impl State {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    pub const fn is_calm(self) -> bool {
        matches!(self, Self::Patrol | Self::Rest | Self::Interact | Self::Inspect)
    }

    /// It is sure of no thief, and so still heeds noises, evidence and howls.
    pub const fn is_unsure(self) -> bool {
        self.is_calm() || matches!(self, Self::Suspicious | Self::Search)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)] //
#[derive(Display, EnumIter, FromRepr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[repr(u8)]
pub enum Why {
    /// No change yet.
    #[default]
    Start,
    Chance,
    Invited,
    Timer,
    PartnerLeft,
    Saw,
    Smelled,
    Noise,
    Evidence,
    MeterFull,
    Glimpse,
    LongLook,
    BackToSearch,
    Howled,
    HeardHowl,
    Shot,
    NobodySensed,
    Stronger,
    NotStronger,
    InReach,
    OutOfReach,
    Lost,
    ThiefDown,
    GaveUp,
    Safe,
    Cornered,
}

impl Why {
    /// The reason in plain words, to follow "because it".
    pub const fn phrase(self) -> &'static str {
        match self {
            Self::Start => "came on duty",
            Self::Chance => "felt like it",
            Self::Invited => "was asked over for a talk",
            Self::Timer => "had done so for long enough",
            Self::PartnerLeft => "was left alone",
            Self::Saw => "saw a thief",
            Self::Smelled => "smelled a thief",
            Self::Noise => "heard a noise",
            Self::Evidence => "saw evidence",
            Self::MeterFull => "was sure of a thief",
            Self::Glimpse => "had only a glimpse",
            Self::LongLook => "had a long look at something",
            Self::BackToSearch => "had a search to finish",
            Self::Howled => "had raised the alarm",
            Self::HeardHowl => "heard a howl",
            Self::Shot => "was shot",
            Self::NobodySensed => "sensed nobody",
            Self::Stronger => "was stronger than the thief",
            Self::NotStronger => "was no match for the thief",
            Self::InReach => "had the thief in reach",
            Self::OutOfReach => "had the thief out of reach",
            Self::Lost => "lost the thief",
            Self::ThiefDown => "saw the thief go down",
            Self::GaveUp => "found nobody",
            Self::Safe => "had got far enough away",
            Self::Cornered => "had nowhere left to run",
        }
    }
}
