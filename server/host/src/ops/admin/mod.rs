//! What a host can tell a running server, and what it answers. Both travel as JSON.

mod obey;
mod players;

use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use skulk_protocol::{Name, Phase, PlayerId, Role};
use skulk_room::{MatchId, Person, Summary};
use skulk_shared::Tick;

use crate::access::bans::Ban;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, clap::Subcommand)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// List the rooms, and who is in them
    Rooms {
        #[arg(from_global)]
        room: Option<Name>,
    },
    /// Print the invite
    Invite {
        /// Change the join code first. Those who are playing stay
        #[arg(long)]
        new: bool,
        #[arg(from_global)]
        room: Option<Name>,
    },
    /// Say something in the chat
    Say {
        /// What to say; several words need no quotes
        #[arg(required = true)]
        text: Vec<String>,
        #[arg(from_global)]
        room: Option<Name>,
    },
    /// Send a player away from the server for a minute
    Kick {
        /// A name, or a key from `rooms`
        player: String,
        #[arg(from_global)]
        room: Option<Name>,
    },
    /// Keep a player's key out for good
    Ban {
        /// A name, a key from `rooms`, or an IP address
        player: String,
        #[arg(from_global)]
        room: Option<Name>,
        /// Ban the player's address too, and with it everyone who shares that
        #[arg(long)]
        address: bool,
        /// Ban an address even if several players share it
        #[arg(long)]
        force: bool,
    },
    /// Lift a ban
    Unban {
        /// A name, key or address from `bans`
        player: String,
    },
    /// List the bans
    Bans,
    /// Choose the level of the next match, in every room and in new ones
    Level {
        /// A built-in name, the name of a file in the data folder's levels/, random, or random:SEED
        level: String,
        #[arg(from_global)]
        room: Option<Name>,
        /// End the matches that are on, and start it now
        #[arg(long)]
        now: bool,
    },
    /// Stop the server. Its matches resume when it starts again
    Stop,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Rooms(Vec<RoomReport>),
    /// `local` if the server has not been told its public address.
    Invite {
        invite: String,
        local: bool,
    },
    Bans(Vec<Ban>),
    Done(String),
    Banned {
        done: String,
        expelled: Vec<Name>,
    },
    Refused(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomReport {
    pub room: Name,
    pub phase: String,
    pub r#match: Option<MatchId>,
    pub tick: Tick,
    /// Those who are connected.
    pub players: usize,
    pub spectators: usize,
    pub bots: usize,
    pub level: String,
    pub members: Vec<MemberReport>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemberReport {
    pub name: Name,
    pub role: Role,
    pub thief: Option<skulk_shared::ThiefId>,
    pub key: PlayerId,
    /// None while they are away.
    pub address: Option<IpAddr>,
}

impl From<Summary> for RoomReport {
    fn from(summary: Summary) -> Self {
        let [players, spectators, bots] =
            [Role::Player, Role::Spectator, Role::Bot].map(|role| summary.connected(role));
        let Summary { lobby, playing, people } = summary;
        let phase = match lobby.phase {
            Phase::Lobby | Phase::Loading => "lobby",
            Phase::Playing => "playing",
            Phase::Paused { .. } => "paused",
            Phase::Results { .. } => "results",
        };
        let member = |Person { member, player, address }| MemberReport {
            name: member.name,
            role: member.role,
            thief: member.thief,
            key: player.id,
            address,
        };
        let (r#match, tick) = playing.unzip();
        let room = lobby.room;
        let phase = phase.to_owned();
        let tick = tick.unwrap_or_default();
        let level = lobby.level;
        Self {
            room,
            phase,
            r#match,
            tick,
            players,
            spectators,
            bots,
            level,
            members: people.into_iter().map(member).collect(),
        }
    }
}
