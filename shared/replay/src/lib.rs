//! The replay file, which `docs/replays.md` describes. Nothing here needs the sim, or opens a file.
//!
//! - A [`Writer`] turns a match into bytes.
//! - A [`Reader`] gives them back a [`Moment`] at a time, in flat memory.
//! - A [`Player`] seeks in the picture, for watching.
//! - A [`Summary`] says what a whole replay holds, and a [`Story`] what happened in it.
//! - [`Divergence`] finds where two replays differ.
//!
//! Under them are three layers. `file` has the chunks, and what each format puts in them. `schema` has the stored
//! names, and converts to and from the game's live types. `coding` has the compression, and knows no type of the game.

mod coding;
mod diff;
mod file;
mod moment;
mod player;
mod reader;
mod schema;
mod story;
mod summary;
#[cfg(any(test, feature = "test-hooks"))]
pub mod test_hooks;
mod writer;

pub use diff::{Difference, Divergence};
pub use file::checkpoint::{Checkpoint, SavedGame};
pub use file::chunk::Bookmark;
pub use file::closing::Verdict;
pub use file::format::FORMAT_VERSION;
pub use file::head::Header;
pub use file::{Ending, Error};
pub use moment::{Moment, UnknownEvent};
pub use player::Player;
pub use reader::Reader;
pub use story::{Clock, Incident, IncidentKind, Names, Page, Story};
pub use summary::Summary;
pub use writer::{PICTURE_PERIOD, Writer, closing_mark};

/// What a replay's file name ends in.
pub const EXTENSION: &str = "skulk";
