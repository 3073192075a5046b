//! The `skulk-server` program: its command line, and what only a dedicated server has.

// These neither escape their text nor survive a closed pipe. `cli::output` and the log do both.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod agones;
pub mod cli;
mod metrics;
