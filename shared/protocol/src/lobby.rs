//! A room, as those in it see it.

use serde::{Deserialize, Serialize};
use skulk_shared::{EndReason, Outcome, Results, ThiefId};

use crate::Name;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lobby {
    pub room: Name,
    pub phase: Phase,
    /// In the order that they came.
    pub members: Vec<Member>,
    pub leader: Option<MemberId>,
    /// At the results, those who had a thief when the match ended.
    pub finishers: Vec<MemberId>,
    /// At the results, all who had a thief at any time in the match.
    pub crew: Crew,
    /// The level of this match, or in the lobby, of the next.
    pub level: String,
    /// What the leader may choose from, besides `random` and `random:SEED`.
    pub levels: Vec<String>,
    /// The server is the player's own: it can pause, and lift the fog.
    pub solo: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    Lobby,
    /// The server is loading the level.
    Loading,
    Playing,
    /// After a server's restart, `countdown` is the seconds until play goes on.
    Paused {
        countdown: Option<u8>,
    },
    Results {
        outcome: Outcome,
        reason: EndReason,
        score: u32,
        results: Results,
    },
}

/// How many took part in a match. A person who left and came back counts once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Crew {
    pub people: u16,
    pub bots: u16,
}

/// Never used twice in one room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MemberId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    pub id: MemberId,
    /// No two in a room are alike.
    pub name: Name,
    pub role: Role,
    /// A spectator has none.
    pub thief: Option<ThiefId>,
    pub ready: bool,
    /// Without a connection, a player keeps their seat for a while.
    pub connected: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Player,
    Spectator,
    /// One that the server runs.
    Bot,
}
