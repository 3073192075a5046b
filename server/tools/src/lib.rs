//! Matches with no server: for scenarios, tests, benchmarks and the `replay` commands.

pub mod bot_client;
pub mod rerun;
pub mod simulation;
