//! `replay`: checking, reading, comparing and drawing recorded matches.

mod check;
mod diff;
mod explain;
mod info;
mod list;
mod render;
mod trace;

use std::path::{Path, PathBuf};

use anyhow::Context;
use skulk_replay::{Clock, Ending};
use skulk_shared::{Tick, Ticks};
use skulk_tools::{ReplayFile, open_replay};

pub(super) use self::check::refusal_exit;
use super::files::shown;
use super::{Done, output};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the replays in a folder, the oldest first
    List {
        /// A folder of replays, or a data folder [default: the server's]
        dir: Option<PathBuf>,
        /// The server's data folder, in place of DIR
        #[arg(long, value_name = "DIR", conflicts_with = "dir")]
        data: Option<PathBuf>,
        /// Print one JSON object for each replay
        #[arg(long)]
        json: bool,
    },
    /// Check that each replay is whole, and that its inputs give the match that it recorded
    Verify {
        /// One or more .skulk files
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Play each replay's inputs under today's rules into FILE, and keep the old file as FILE.old
    Rebase {
        /// One or more .skulk files
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Say what a replay holds: the level, the players and how it ended
    Info {
        /// A .skulk file
        file: PathBuf,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Print each event, as JSON
    Events {
        /// A .skulk file
        file: PathBuf,
        #[arg(long = "json", hide = true)]
        _always: bool,
    },
    /// Print where everyone is at each tick, as JSON
    Trace {
        /// A .skulk file
        file: PathBuf,
        /// Print only one tick in this many
        #[arg(long, value_name = "TICKS", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
        every: u32,
        #[arg(long = "json", hide = true)]
        _always: bool,
    },
    /// Find the first tick at which two replays part, with the actor and the field; exit 1 if they do
    Diff {
        /// A .skulk file
        a: PathBuf,
        /// The one to compare it with
        b: PathBuf,
        /// Print one JSON object for each difference
        #[arg(long)]
        json: bool,
    },
    /// Tell the story of each alarm, capture and bust
    Explain {
        /// A .skulk file
        file: PathBuf,
    },
    /// Draw a match: a PNG of routes and incidents, or a GIF of a stretch of time
    Render(render::Render),
}

pub fn run(command: Command) -> Done {
    match command {
        Command::List { dir, data, json } => list::run(dir.or(data), json),
        Command::Verify { files } => check::verify(&files),
        Command::Rebase { files } => check::rebase(&files),
        Command::Info { file, json } => info::run(&file, json),
        Command::Events { file, .. } => trace::events(&file),
        Command::Trace { file, every, .. } => trace::run(&file, Ticks(every)),
        Command::Diff { a, b, json } => diff::run(&a, &b, json),
        Command::Explain { file } => explain::run(&file),
        Command::Render(args) => render::run(&args),
    }
}

fn open(path: &Path) -> Done<ReplayFile> {
    Ok(open_replay(path).with_context(|| shown(path))?)
}

fn warn_unless_whole(path: &Path, ending: Ending, good: Tick) {
    if ending != Ending::Closed {
        output::remark(format_args!(
            "warning: {}: {ending}; its good part ends at tick {good} ({})",
            shown(path),
            Clock(good)
        ));
    }
}

/// Skims the rest of a replay that the command has finished with, and warns if it is not whole.
fn done_with(path: &Path, mut replay: ReplayFile) {
    let ending = replay.skim();
    warn_unless_whole(path, ending, replay.bookmark().tick);
}
