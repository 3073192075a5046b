//! Matches with no server: for scenarios, tests, benchmarks and the `replay` commands.

pub mod bot_client;
pub mod render;
pub mod rerun;
pub mod simulation;
pub mod trace;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use skulk_replay::Reader;

/// A replay that is read from the disk.
pub type ReplayFile = Reader<BufReader<File>>;

pub fn open_replay(path: &Path) -> Result<ReplayFile, skulk_replay::Error> {
    Reader::new(BufReader::new(File::open(path)?))
}
