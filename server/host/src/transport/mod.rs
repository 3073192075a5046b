//! QUIC on the server's side.
//!
//! One thread reads the socket. There the [`acceptor`] lets connections in, and a [`peer`] task hears each one's
//! requests. A room's [`connections`] run with the room, on its tick thread.

pub mod acceptor;
pub mod connections;
pub mod driver;
mod handshakes;
mod peer;
pub mod rest;
