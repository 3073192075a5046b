//! The Skulk server: rooms, the tick loop and storage, and the command-line tools for hosts, authors and testers.

pub mod cli;
pub mod game;
pub mod host;
pub mod rerun;
pub mod simulation;
pub mod stand_in;
