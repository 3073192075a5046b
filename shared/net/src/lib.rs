//! Skulk's wire format, QUIC set-up and windowless client.
//!
//! - To play, poll a [`Client`] each frame. It carries a [`Session`], which does no I/O, over QUIC.
//! - The stream holds the [`message`]s. Datagrams hold [`inputs`] going up, and [`snapshot`]s coming down.
//! - An [`Invite`] names a server, and a [`Ticket`] proves who a player is.

mod bits;
mod client;
pub mod frame;
mod identity;
pub mod inputs;
mod invite;
mod lobby;
pub mod message;
mod name;
pub mod quic;
mod session;
pub mod snapshot;
mod text;

pub use client::{Client, Join, Link};
pub use identity::{Fingerprint, Player, PlayerId, PlayerKey, Ticket, random};
pub use invite::{BadInvite, DEFAULT_PORT, Invite};
pub use lobby::{Crew, Lobby, Member, MemberId, Phase, Role};
pub use message::{Refusal, Request};
pub use name::NameKey;
pub use quic::JoinError;
pub use session::{Notice, Own, Picture, Session, Tally};
pub use text::{BadText, ChatLine, JoinCode, Name};

/// Bytes that no honest peer would send.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a malformed message")]
pub struct Malformed;
