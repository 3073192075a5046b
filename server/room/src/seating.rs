//! What is kept beside an unfinished replay, so that its players get their own thieves back after a restart.

use std::fmt;

use serde::{Deserialize, Serialize};
use skulk_protocol::{Crew, Name, Player};
use skulk_shared::{ThiefId, Ticks};

/// Names a match and its replay file. It outlives a restart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MatchId(pub String);

const TIME_IN_ID: &str = "%Y%m%d-%H%M%S";

impl MatchId {
    /// Ids sort by when their matches began. `random` parts those that began in one second.
    pub fn new(began: jiff::Timestamp, random: u32) -> Self {
        Self(format!("{}-{random:08x}", began.strftime(TIME_IN_ID)))
    }

    /// None for a name that [`Self::new`] did not make.
    pub fn began(&self) -> Option<jiff::Timestamp> {
        let (time, random) = self.0.rsplit_once('-')?;
        if random.len() != 8 || !random.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return None;
        }
        jiff::tz::Offset::UTC.to_timestamp(jiff::civil::DateTime::strptime(TIME_IN_ID, time).ok()?).ok()
    }
}

impl fmt::Display for MatchId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seating {
    pub room: Name,
    pub level: String,
    /// If another has been chosen during the match.
    pub next_level: Option<String>,
    /// How many times in a row a server has set out to resume the match, and has not come back from it.
    #[serde(default)]
    pub attempts: u8,
    pub seats: Vec<Seat>,
    /// The level's `seconds`.
    #[serde(default)]
    pub time_limit: Option<Ticks>,
    /// All who have had a thief in the match.
    #[serde(default)]
    pub crew: Crew,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat {
    pub name: Name,
    /// None for a bot.
    pub player: Option<Player>,
    /// A spectator has none.
    pub thief: Option<ThiefId>,
}
