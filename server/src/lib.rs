//! The Skulk server: rooms, the tick loop and storage, and the command-line tools for hosts, authors and testers.

pub mod cli;
pub mod game;
pub mod host;
pub mod log;
pub mod replay_file;
pub mod rerun;
pub mod signals;
pub mod simulation;
pub mod stand_in;
