//! Everything that goes into the sim.

use serde::{Deserialize, Serialize};

use crate::{Angle, EndReason, Metres, Speed, Terrain, ThiefId, Ticks, Tuning};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::FromRepr,
)]
#[serde(rename_all = "snake_case")]
#[repr(u8)]
pub enum Gait {
    Sneak,
    #[default]
    Walk,
    Run,
}

impl Gait {
    pub const fn speed(self, tuning: &Tuning) -> Speed {
        match self {
            Self::Sneak => tuning.sneak_speed,
            Self::Walk => tuning.walk_speed,
            Self::Run => tuning.run_speed,
        }
    }

    /// How far a footstep on this floor is heard; none if it is silent.
    pub fn noise(self, floor: Terrain, tuning: &Tuning) -> Option<Metres> {
        let range = match self {
            Self::Sneak => return None,
            Self::Walk => tuning.walk_noise,
            Self::Run => tuning.run_noise,
        };
        Some(if floor == Terrain::LoudFloor { range * 2 } else { range })
    }
}

/// A set of buttons. Each tick that holds one is a press of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Buttons(pub u8);

impl Buttons {
    pub const NONE: Self = Self(0);
    pub const USE: Self = Self(1);
    /// May be held: presses while the gun reloads do nothing.
    pub const SHOOT: Self = Self(2);
    pub const COIN: Self = Self(4);
    pub const SMOKE: Self = Self(8);
    pub const PING: Self = Self(16);
    /// How many bits a set needs.
    pub const BITS: u32 = 5;

    pub const fn has(self, button: Self) -> bool {
        self.0 & button.0 != 0
    }
}

impl std::ops::BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl std::ops::BitOrAssign for Buttons {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// What one thief does for one tick. Every value is safe: the sim holds each to its legal range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    /// Which way to move, if at all.
    pub heading: Option<Angle>,
    pub gait: Gait,
    /// Which way to face, shoot and throw.
    pub aim: Angle,
    pub buttons: Buttons,
    /// How far along `aim` to throw or ping. It matters only with those buttons.
    pub range: Metres,
    /// How old the NPCs on the player's screen were. It matters only with [`Buttons::USE`], for a takedown.
    pub delay: Ticks,
}

/// One thing that the outside world does to a match. A step takes a list of them, and a replay stores those lists.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// Puts a thief on a spawn. The name is for replays: the rules ignore it.
    Join { thief: ThiefId, name: String },
    /// Takes a thief off the map. They drop what they held.
    Leave { thief: ThiefId },
    /// A thief with no such order in a tick stands still.
    Play { thief: ThiefId, input: Input },
    /// Ends the match as [`EndReason::Stopped`].
    Stop,
    /// Ends the match as [`EndReason::Abandoned`].
    Abandon,
    /// Ends the match as [`EndReason::TimedOut`].
    TimeOut,
}

impl Order {
    /// The reason for which this order ends a match, if it does.
    ///
    /// The match ends after the step, with the outcome `time_up`, unless the step itself wins or loses it. Of several
    /// such orders in one step, the first counts.
    pub const fn end_reason(&self) -> Option<EndReason> {
        match self {
            Self::Join { .. } | Self::Leave { .. } | Self::Play { .. } => None,
            Self::Stop => Some(EndReason::Stopped),
            Self::Abandon => Some(EndReason::Abandoned),
            Self::TimeOut => Some(EndReason::TimedOut),
        }
    }
}
