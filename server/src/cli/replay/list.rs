//! `replay list`: a line for each replay in a folder, from its checksums and its closing mark alone.

use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::json;
use skulk_replay::{Clock, EXTENSION, Ending, Header, Verdict};
use skulk_shared::{Tick, printable};

use super::info::{how_it_ended, started, state};
use crate::cli::files::shown;
use crate::cli::{Done, hosting, output, progress};

struct Entry {
    path: PathBuf,
    header: Header,
    length: Tick,
    verdict: Option<Verdict>,
    ending: Ending,
}

pub fn run(dir: Option<PathBuf>, json: bool) -> Done {
    let dir = dir.unwrap_or_else(hosting::default_data_dir);
    let dir = Some(dir.join("replays")).filter(|inner| inner.is_dir()).unwrap_or(dir);
    let files = dir.read_dir().and_then(|files| files.map(|file| Ok(file?.path())).collect::<Result<Vec<_>, _>>());
    let mut files = files.with_context(|| format!("cannot list {}", shown(&dir)))?;
    files.retain(|path| skulk_levels::ends_in(path, &[EXTENSION]));

    let mut entries = Vec::new();
    let keep = |entry: anyhow::Result<Entry>| {
        entries.extend(entry.map_err(|error| output::remark(format_args!("warning: {error:#}"))));
        Ok(())
    };
    progress::in_order(&progress::bar(files.len() as u64, "replays"), files.iter(), |path| skim(path), keep)?;
    entries.sort_by(|a, b| (a.header.started, &a.path).cmp(&(b.header.started, &b.path)));
    if files.is_empty() {
        output::remark(format_args!("There are no replays in {}.", shown(&dir)));
    }
    entries.iter().try_for_each(|entry| entry.print(json))
}

fn skim(path: &Path) -> anyhow::Result<Entry> {
    let mut replay = skulk_tools::open_replay(path).with_context(|| shown(path))?;
    let ending = replay.skim();
    let header = replay.header().clone();
    Ok(Entry { path: path.to_owned(), header, length: replay.bookmark().tick, verdict: replay.verdict(), ending })
}

impl Entry {
    fn print(&self, json: bool) -> Done {
        let Self { path, header, length, verdict, ending } = self;
        let (outcome, score) = verdict.map(|verdict| (verdict.outcome, verdict.score)).unzip();
        let reason = verdict.and_then(|verdict| verdict.reason);
        if json {
            return output::json(&json!({
                "file": path.to_string_lossy(), "started": started(header), "level": header.plan.name,
                "seed": header.seed, "rules": header.rules, "ticks": length, "outcome": outcome, "score": score,
                "reason": reason, "file_is": state(*ending),
            }));
        }
        let end = match (ending, outcome) {
            (Ending::Closed, Some(outcome)) => how_it_ended(outcome, reason),
            (Ending::Closed, None) => "unfinished",
            _ => state(*ending),
        };
        let when = started(header).unwrap_or_else(|| "simulated".to_owned());
        let level = printable(&header.plan.name);
        output::line(format_args!("{when:<20}  {level:<20} {:>8}  {end:<10}  {}", Clock(*length), shown(path)))
    }
}
