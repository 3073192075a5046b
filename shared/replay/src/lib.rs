//! The replay file, which `docs/replays.md` describes. Nothing here needs the sim.
//!
//! - A [`Writer`] turns a match into bytes, and does no I/O.
//! - A [`Reader`] gives them back a [`Moment`] at a time, in flat memory.
//! - A [`Player`] seeks in the picture, for watching.
//! - A [`Summary`] says what a whole replay holds, and a [`Story`] what happened in it.
//! - [`Divergence`] finds where two replays differ.

mod diff;
mod file;
mod moment;
mod player;
mod reader;
mod story;
mod summary;
mod writer;

pub use diff::{Difference, Divergence};
/// For the fuzzer, which must pack the CBOR that it has changed.
#[doc(hidden)]
pub use file::predict::Predictor;
pub use file::{Bookmark, Ending, Error, FORMAT_VERSION, Header, Verdict};
pub use moment::{Moment, UnknownEvent};
pub use player::Player;
pub use reader::Reader;
pub use story::{Clock, Incident, IncidentKind, Names, Page, Story};
pub use summary::Summary;
pub use writer::{PICTURE_PERIOD, Writer, closing_mark};

/// What a replay's file name ends in.
pub const EXTENSION: &str = "skulk";
