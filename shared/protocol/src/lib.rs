//! What travels between a client and a server, as types and as bytes. It does no I/O.
//!
//! - The stream holds the [`message`]s. Datagrams hold [`inputs`] going up, and [`snapshot`]s coming down.
//! - An [`Invite`] names a server, and a [`Ticket`] proves who a player is.

mod bits;
pub mod frame;
mod identity;
pub mod inputs;
mod invite;
mod lobby;
pub mod message;
mod name;
pub mod snapshot;
mod text;

pub use identity::{Fingerprint, Player, PlayerId, PlayerKey, Ticket};
pub use invite::{BadInvite, DEFAULT_PORT, Invite};
pub use lobby::{Crew, Lobby, Member, MemberId, Phase, Role};
pub use message::{Refusal, Request};
pub use name::NameKey;
pub use text::{BadText, ChatLine, JoinCode, Name};

/// Bytes that no honest peer would send.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a malformed message")]
pub struct Malformed;
