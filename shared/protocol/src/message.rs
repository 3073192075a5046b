//! What travels on a connection's stream, and the reasons for closing one.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use skulk_shared::{Change, Event, FloorPlan, ThiefId, Tick};
use strum::{EnumIter, FromRepr, IntoStaticStr};

use crate::frame::Packed;
use crate::{ChatLine, JoinCode, Lobby, MemberId, Name, Ticket};

/// The first frame that a client sends. It rises with any change to a message, a datagram, or how thieves move.
pub const PROTOCOL: u32 = 2;

/// The second frame. The server answers `Status` and `Admin` with JSON, and ends the stream.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hello {
    Join(Application),
    Status,
    Admin { token: String, command: String },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Application {
    pub ticket: Ticket,
    pub name: Name,
    pub room: Name,
    pub code: Option<JoinCode>,
    pub spectate: bool,
}

/// What a member asks of their room. All from `Level` to `Kick` are the leader's alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Request {
    Ready(bool),
    Chat(ChatLine),
    /// The replay of the room's last finished match.
    FetchReplay,
    /// A name from [`Lobby::levels`], `random`, or `random:SEED`.
    Level(String),
    /// How many bots the room should have.
    Bots(u8),
    /// Starts a new match, ending any that runs.
    Start,
    ToLobby,
    Kick(MemberId),
    /// On a solo server only.
    Pause(bool),
    /// On a solo server only: show the whole world.
    LiftFog(bool),
}

/// What a room tells a member.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Message {
    Lobby {
        you: MemberId,
        lobby: Box<Lobby>,
    },
    /// Replaces all that the client knew of a match. An `Epoch` follows.
    World(Packed<World>),
    Epoch(Epoch),
    News(News),
    /// With no name, the server speaks.
    Chat {
        from: Option<Name>,
        text: ChatLine,
    },
    /// Why a request came to nothing.
    Denied(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct World {
    pub plan: Arc<FloorPlan>,
    pub known: Vec<Change>,
}

/// Datagrams start afresh: with each match, reconnect, pause and resume, and at the end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Epoch {
    /// Each datagram carries it, and one with another is dropped.
    pub number: u8,
    pub thief: Option<ThiefId>,
    /// Whether time passes.
    pub running: bool,
    /// The present view, against no baseline.
    pub snapshot: Vec<u8>,
}

/// Of one tick.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct News {
    pub tick: Tick,
    pub changes: Vec<Change>,
    pub events: Vec<Event>,
}

/// Why a server closes a connection. The number is QUIC's error code, and never changes its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter, FromRepr, IntoStaticStr, thiserror::Error)]
#[strum(serialize_all = "snake_case")]
#[repr(u32)]
pub enum Refusal {
    #[error("this game is older than the server: update Skulk")]
    ClientTooOld = 1,
    #[error("the server is older than this game: ask its host to update it")]
    ServerTooOld = 2,
    #[error("the server is private: join with its invite, or give its join code with --code")]
    CodeNeeded = 3,
    #[error("the join code is wrong: ask the host for the current invite")]
    WrongCode = 4,
    #[error("the admin token is wrong: use the server's own data folder")]
    WrongToken = 5,
    #[error("too many wrong codes came from this address: check the invite, and try again in a minute")]
    TooManyGuesses = 6,
    #[error("the ticket was not made for this connection")]
    BadTicket = 7,
    #[error("you are banned from this server")]
    Banned = 8,
    #[error("you were kicked: you can come back in a minute")]
    Kicked = 9,
    #[error("the room is full: try another with --room, or watch with --spectate")]
    RoomFull = 10,
    #[error("the room has all the spectators that it can take")]
    GalleryFull = 11,
    #[error("the server has all the rooms that it can take: join one of those, or try later")]
    ServerFull = 12,
    #[error("you joined from somewhere else")]
    Replaced = 13,
    #[error("the server could not read this game's messages")]
    Malformed = 14,
    #[error("this game sent too much, too fast")]
    Flooding = 15,
    #[error("this game fell too far behind the server")]
    TooSlow = 16,
    #[error("the server is restarting")]
    Restarting = 17,
    #[error("the host has closed the server")]
    Closed = 18,
    #[error("the server has too many players from this address: try later, or ask its host to raise --max-per-address")]
    AddressFull = 19,
}

impl Refusal {
    /// Whether a client should come back by itself.
    pub const fn passes(self) -> bool {
        matches!(self, Self::Restarting | Self::TooSlow | Self::AddressFull)
    }
}
