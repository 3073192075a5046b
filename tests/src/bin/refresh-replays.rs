//! Brings the recorded matches up to date with the rules, and shows what changed. `scripts/refresh-replays` runs it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use skulk_bot::Style::{self, Careful, Reckless};
use skulk_levels::Scenario;
use skulk_replay::{Divergence, EXTENSION, Reader};
use skulk_shared::{Tick, Ticks};
use skulk_tools::open_replay;
use skulk_tools::rerun::{self, Unverified};
use skulk_tools::simulation::{Options, Simulation};

/// The matches that bots can play anew: a file name, a level, the bots and the most seconds.
const BOT_MATCHES: [(&str, &str, usize, Style, u32); 8] = [
    ("rooms", "rooms", 3, Careful, 60),
    ("manor", "manor", 2, Careful, 120),
    ("museum", "museum", 4, Reckless, 60),
    ("docks", "docks", 3, Careful, 90),
    ("apartment", "apartment", 2, Careful, 180),
    ("foundry", "foundry", 3, Careful, 90),
    ("generated", "random:1", 4, Careful, 90),
    ("generated-loud", "random:2", 8, Reckless, 60),
];

/// Scenarios that are recorded too, for what bots seldom or never bring about.
const SCRIPTED_MATCHES: [(&str, &str); 9] = [
    ("body", "goals/a-body-brings-the-inspector"),
    ("bust", "evidence/rubble-apart-is-two-pieces"),
    ("construct", "damage/a-construct-is-worn-away"),
    ("coward", "states/a-coward-flees-and-waits"),
    ("hound", "travel/a-hound-catches-a-moving-thief-round-a-u"),
    ("ping", "thief/a-ping-marks-a-place"),
    ("revive", "thief/a-teammate-revives"),
    ("retry", "goals/a-fallen-team-starts-its-room-again"),
    ("sentry", "evade/a-sentry-is-shaken-off-for-a-point"),
];

/// Short enough that these matches have checkpoints, and so fail if a save's bytes change under the same rules.
const CHECKPOINT_PERIOD: Ticks = Ticks::seconds(45);

fn main() -> ExitCode {
    let refreshed = match Vec::from_iter(std::env::args().skip(1)).as_slice() {
        [] => refresh(false),
        [flag] if flag == "--from-scratch" => refresh(true),
        _ => Err(anyhow::anyhow!("usage: scripts/refresh-replays [--from-scratch]")),
    };
    refreshed.map_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// Nothing is written unless all of it can be.
fn refresh(from_scratch: bool) -> Result<()> {
    let mut matches: BTreeMap<_, _> = skulk_tests::replay_files().into_iter().map(|path| (path, None)).collect();
    if from_scratch {
        for (name, level, bots, style, seconds) in BOT_MATCHES {
            let options = Options { bots: Some(bots), style, length: Some(Ticks::seconds(seconds)), seed: None };
            matches.insert(path_of(name), Some(Simulation::new(Scenario::load(level)?, options)?));
        }
        for (name, file) in SCRIPTED_MATCHES {
            let scenario = Scenario::read(&skulk_tests::root().join("scenarios").join(file).with_extension("toml"))?;
            matches.insert(path_of(name), Some(Simulation::new(scenario, Options::default())?));
        }
    }
    let renewed = matches
        .par_iter()
        .map(|(path, anew)| renew(path, anew.as_ref(), from_scratch).with_context(|| path.display().to_string()));
    for (path, (replay, change)) in matches.keys().zip(renewed.collect::<Result<Vec<_>>>()?) {
        println!("{}: {change}", path.strip_prefix(skulk_tests::root())?.display());
        fs::write(path, replay)?;
    }
    Ok(())
}

/// The new replay, and how it differs from the old one.
fn renew(path: &Path, anew: Option<&Simulation>, from_scratch: bool) -> Result<(Vec<u8>, String)> {
    let inputs = match anew {
        Some(simulation) => simulation.play(simulation.seed(), true, |_| ())?.replay,
        None => fs::read(path)?,
    };
    let new = rerun::rerecord_with_checkpoints(Reader::new(&inputs[..])?, Tick::NEVER, CHECKPOINT_PERIOD)?;
    if !path.exists() {
        return Ok((new, "new".to_owned()));
    }
    let change = rerun::what_changed(&Divergence::of(open_replay(path)?, Reader::new(&new[..])?));
    if !from_scratch
        && let Err(fault @ (Unverified::Diverged(_) | Unverified::FalseCheckpoint { .. })) = rerun::verify(path)
    {
        bail!("{fault}\nThe rules changed, so raise RULES_VERSION. If it was never released, use --from-scratch.");
    }
    Ok((new, change))
}

fn path_of(name: &str) -> PathBuf {
    skulk_tests::root().join("replays").join(name).with_extension(EXTENSION)
}
