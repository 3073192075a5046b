//! Bytes and bits: the coders that every format shares. They know no type of the game.
//!
//! Stored files depend on every bit that these produce, so they are frozen. A better coder needs a new format.

pub(crate) mod cbor;
pub(crate) mod entropy;
pub(crate) mod plays;
pub(crate) mod poses;
pub(crate) mod predict;
mod tape;
pub(crate) mod zip;

/// The largest document that is unpacked. Nothing in a replay of the largest legal level is as large.
const MOST_UNPACKED: usize = 256 << 20;
