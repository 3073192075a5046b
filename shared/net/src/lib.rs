//! Skulk's protocol over QUIC, on a native system.
//!
//! To play, poll a [`Client`] each frame. It carries a [`skulk_session::Session`], which does no I/O itself.

mod client;
pub mod quic;

pub use client::{Client, Downlink, Join, Link, Upstream};
pub use quic::JoinError;

/// Bytes that nobody can guess.
pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}
