//! A scenario's script: what a level file's `[[do]]` tables become.

use strum::{Display, EnumIter};

use crate::{ThiefId, Tick, Tile};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Act {
    Sneak,
    Walk,
    Run,
    Shoot,
    Coin,
    Smoke,
    Use,
    Ping,
}

/// Each thief's steps run in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub thief: ThiefId,
    pub not_before: Tick,
    pub act: Act,
    /// The act aims at this tile's centre.
    pub target: Tile,
}
