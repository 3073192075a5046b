//! The Skulk server: rooms, the tick loop and storage, and the command-line tools for hosts, authors and testers.

// These neither escape their text nor survive a closed pipe. `cli::output` and `log` do both.
#![deny(clippy::print_stdout, clippy::print_stderr)]

pub mod cli;
pub mod game;
pub mod host;
pub mod log;
pub mod replay_file;
pub mod rerun;
pub mod signals;
pub mod simulation;
pub mod stand_in;
