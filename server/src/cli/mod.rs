//! The command line. Results go to standard output; logs, progress and errors to standard error.

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(name = "skulk-server", version, about)]
struct Cli {}

pub fn run() -> ExitCode {
    Cli::parse();
    ExitCode::SUCCESS
}
