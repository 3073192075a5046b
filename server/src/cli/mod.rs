//! The command line. Results go to standard output; logs, progress and errors to standard error.

mod failure;
mod files;
mod hosting;
mod level;
mod output;
mod progress;
mod replay;
mod simulate;
mod values;
mod variables;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use failure::{Done, Exit, Failure};

const NOTES: &str = "\
LEVEL is a built-in name, a .toml file, a Tiled map, random, or random:SEED (:WxH after either sets the size).
ADDR is host, host:port, or an invite (skulk://...).

Exit status: 0 fine, 1 a check failed or a server refused, 2 bad usage or a bad file, 3 a replay from other rules.";

const COMPLETIONS: &str = "To use it in bash, put this in ~/.bashrc:\n  source <(skulk-server completions bash)";

/// Hosts Skulk matches, and works with levels and replays. With no command, it serves.
#[derive(Parser)]
#[command(name = "skulk-server", version, args_conflicts_with_subcommands = true, after_help = NOTES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: hosting::Serve,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Hosting(hosting::Command),
    /// Play levels or scenarios with no network, as fast as possible
    Simulate(simulate::Simulate),
    /// Check, read, compare and draw recorded matches
    #[command(subcommand)]
    Replay(replay::Command),
    /// List, start, check, draw and convert levels
    #[command(subcommand)]
    Level(level::Command),
    /// Print a completion script for a shell
    #[command(after_help = COMPLETIONS)]
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

/// The whole grammar of the command line.
pub fn command() -> clap::Command {
    variables::without_blanks(Cli::command()).mut_subcommand("serve", variables::without_blanks)
}

pub fn run() -> ExitCode {
    run_with(std::env::args_os())
}

/// The first word is the program's name.
pub fn run_with(words: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    parse(words).and_then(obey).map_or_else(Failure::report, |()| Exit::Fine).into()
}

fn parse(words: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> Done<Cli> {
    let parsed = command().try_get_matches_from(words).and_then(|matches| Cli::from_arg_matches(&matches));
    parsed.map_err(|error| match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            error.exit()
        }
        // It quotes what was typed.
        _ => Failure::new(Exit::BadInput, error.render().to_string().trim_end()),
    })
}

fn obey(cli: Cli) -> Done {
    match cli.command {
        None => cli.serve.run(),
        Some(Command::Hosting(command)) => hosting::run(command),
        Some(Command::Simulate(args)) => simulate::run(&args),
        Some(Command::Replay(command)) => replay::run(command),
        Some(Command::Level(command)) => level::run(command),
        Some(Command::Completions { shell }) => completions(shell),
    }
}

fn completions(shell: clap_complete::Shell) -> Done {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), "skulk-server", &mut script);
    output::line(String::from_utf8_lossy(&script).trim_end())
}
