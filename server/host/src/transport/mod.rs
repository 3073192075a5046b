//! The server's end of each connection.
//!
//! Whoever holds a [`Connection`] drives it. At first that is the [`acceptor`], on the socket's thread. A player who is
//! let in is handed to a room, whose [`peers`] run on its tick thread. [`quic`] makes the connections.

pub mod acceptor;
mod connection;
pub mod handover;
pub mod handshakes;
mod peer;
pub mod peers;
pub mod quic;
mod upload;

pub use self::connection::{Closure, Connection, Stream, StreamEnded};
