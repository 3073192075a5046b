//! What a replay stores, and its conversion to and from the game's live types.
//!
//! Each table here gives a stored name, the live field or variant that it becomes, and its type. No live type's name,
//! order, discriminant or `serde` attribute reaches a file. The tables are exhaustive, so a change to a live type stops
//! them from compiling, and whoever makes it says here what it means for stored files:
//!
//! | the live type | its table |
//! |---|---|
//! | gains a variant | gains a row, with a stored name that was never used |
//! | gains a field | gains a row, with `= value` for the files that lack it |
//! | has something renamed or moved | changes on the right of `=>` only |
//! | loses or reshapes something | becomes a [`Load`] written out in full, which still reads the old names |
//!
//! A stored name never changes its meaning or its unit, in any format. So format 1 and the oldest format 2 are read by
//! the same rows as today's files. The tests in `frozen.rs`, and those on `tests/samples`, fail if a name is lost.

pub(crate) mod actors;
pub(crate) mod document;
pub(crate) mod events;
pub(crate) mod figures;
#[cfg(test)]
mod frozen;
pub(crate) mod level;
pub(crate) mod orders;
mod picture;
mod primitives;
pub(crate) mod tables;

pub(crate) use document::{Load, Parser, Serializer, Store};
pub(crate) use primitives::Bytes;
