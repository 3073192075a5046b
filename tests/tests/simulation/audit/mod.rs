//! The checks. They see the server only from outside: its disk, its answers, and what its rooms are playing.

mod files;
mod matches;
mod pictures;
mod settings;
mod status;

use std::io::Cursor;
use std::path::{Path, PathBuf};

use skulk_replay::{Bookmark, Reader};
use skulk_room::MatchId;

pub use self::files::FileAudit;
pub use self::matches::{MatchAudit, Sighting};
pub use self::pictures::{RoomTruth, check_picture};
pub use self::settings::SettingsAudit;
pub use self::status::StatusTruth;
use crate::disk::Files;

/// Its levels are real files, which the server only reads. All else in it is on the simulated disk.
pub fn data_folder() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/simulation/data"))
}

/// The match that a replay or a seating belongs to.
pub fn match_of(path: &Path) -> Option<MatchId> {
    let id = MatchId(path.file_stem()?.to_str()?.to_owned());
    id.began().map(|_| id)
}

pub fn is_replay(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == skulk_replay::EXTENSION)
}

/// A stop may leave a match's files in either folder.
fn places_of(name: impl AsRef<Path>) -> [PathBuf; 2] {
    ["replays", "rescued"].map(|folder| data_folder().join(folder).join(&name))
}

pub fn is_only_copy(files: &Files, path: &Path) -> bool {
    !places_of(path.file_name().unwrap()).iter().all(|path| files.contains_key(path))
}

fn replays_of<'a>(files: &'a Files, id: &MatchId) -> impl Iterator<Item = &'a [u8]> {
    let paths = places_of(format!("{id}.{}", skulk_replay::EXTENSION));
    paths.into_iter().filter_map(|path| files.get(&path).map(Vec::as_slice))
}

/// The end of a replay's last whole chunk, the closing mark aside. A damaged file has none.
fn good_end(replay: &[u8]) -> Option<Bookmark> {
    Reader::new(Cursor::new(replay)).ok()?.append_point().ok()?
}
