//! `simulate`: levels and scenarios, played with no network.

mod tally;

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use clap::ValueHint;
use serde_json::json;
use skulk_bot::Style;
use skulk_levels::{Basis, Scenario};
use skulk_replay::{Clock, Ending};
use skulk_shared::{Seed, Ticks, limits, printable};
use skulk_tools::simulation::{self, Options, Played, Simulation};

use self::tally::{Capture, Tally};
use super::{Done, Exit, Failure, files, output, progress, values};

#[derive(clap::Args)]
pub struct Simulate {
    #[arg(required = true, value_name = "LEVEL", help = values::LEVEL, value_hint = ValueHint::FilePath)]
    levels: Vec<String>,
    /// The first match's seed [default: the scenario's, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many bots play [default: 1, and none in a scenario]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=limits::THIEVES as i64))]
    bots: Option<u8>,
    /// How the bots play
    #[arg(long, value_name = "S", default_value_t, ignore_case = true, value_parser = values::style())]
    style: Style,
    /// End each match as time_up after this many seconds [default: the scenario's, or 600]
    #[arg(long, value_name = "T", value_parser = values::time)]
    seconds: Option<Ticks>,
    /// Play this many matches on each level, counting the seed up, and sum them up
    #[arg(long, value_name = "M", value_parser = clap::value_parser!(u32).range(1..))]
    matches: Option<u32>,
    /// Write the replay here; several get the seed, and the level's place in the list, added to the name
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Let --record replace the replay of a match that people played
    #[arg(long, requires = "record")]
    force: bool,
    /// Print one JSON object for each match; the summary then goes to standard error
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Simulate) -> Done {
    let mut verdicts = Vec::new();
    let (mut levels, mut inputs) = (Vec::new(), Vec::new());
    for (place, name) in (1..).zip(&args.levels) {
        match args.load(name, &mut inputs) {
            Ok(simulation) => levels.push((place, name, simulation)),
            Err(failure) => verdicts.push(failure.report()),
        }
    }

    let matches = args.matches.unwrap_or(1);
    let jobs = levels.iter().flat_map(|level| (0..matches).map(move |number| (level, number)));
    let play = |(level, number): (_, u32)| {
        let &(place, _, ref simulation): &(usize, &String, Simulation) = level;
        (level, number, args.play(simulation, &inputs, place, Seed(simulation.seed().0.wrapping_add(number.into()))))
    };
    let mut tally = Tally::default();
    let bar = progress::bar(levels.len() as u64 * u64::from(matches), "matches");
    progress::in_order(&bar, jobs, play, |((_, name, simulation), number, result)| {
        let (played, captures) = result?;
        args.print(name, &played)?;
        tally.add(&played, captures);
        if let Some(failure) = played.failure {
            verdicts.push(Failure::new(Exit::CheckFailed, failure).report());
        }
        if number + 1 == matches && args.matches.is_some() {
            let summary = std::mem::take(&mut tally).summary(&printable(name), simulation.level());
            if args.json { output::remark(summary) } else { output::line(summary)? }
        }
        Ok(())
    })?;
    Failure::lowest(verdicts)
}

/// Makes a scenario ready to be played. An error names its file once.
pub(super) fn prepare(name: &str, scenario: Scenario, options: Options) -> Done<Simulation> {
    match Simulation::new(scenario, options) {
        Err(simulation::Error::Scenario(error)) => Err(error.into()),
        other => Ok(other.with_context(|| printable(name))?),
    }
}

impl Simulate {
    /// Adds to `inputs` the replay that it plays, if it is such a scenario.
    fn load(&self, name: &str, inputs: &mut Vec<PathBuf>) -> Done<Simulation> {
        let seed = self.seed.map(Seed);
        let bots = self.bots.map(usize::from);
        let options = Options { seed, length: self.seconds, bots, style: self.style };
        let scenario = super::level::load(name)?;
        if let Basis::Inputs(replay) = &scenario.basis {
            inputs.extend(replay.canonicalize());
        }
        let simulation = prepare(name, scenario, options)?;
        if let Some(ending) = simulation.inputs_ending().filter(|ending| *ending != Ending::Closed) {
            output::remark(format_args!("warning: {}: {ending}, so only its good part is played", printable(name)));
        }
        Ok(simulation)
    }

    fn play(
        &self,
        simulation: &Simulation,
        inputs: &[PathBuf],
        place: usize,
        seed: Seed,
    ) -> Done<(Played, Vec<Capture>)> {
        let path = self.record.as_deref().map(|path| self.replay_path(path, place, seed));
        if let Some(path) = &path {
            self.check_replaceable(path, inputs).map_err(|why| anyhow!("{} {why}", files::shown(path)))?;
        }
        let mut captures = Vec::new();
        let mut played = match simulation.play(seed, path.is_some(), |game| captures.extend(Capture::each(game))) {
            Err(ref error @ simulation::Error::Unrecordable { ref cause, .. }) => {
                return Err(Failure::new(super::replay::refusal_exit(cause), error));
            }
            other => other?,
        };
        if let Some(path) = path {
            files::write(&path, &std::mem::take(&mut played.replay))?;
        }
        Ok((played, captures))
    }

    /// Refuses to overwrite a file that cannot be made again, so that a mistyped path destroys nothing.
    fn check_replaceable(&self, path: &Path, inputs: &[PathBuf]) -> Result<(), &'static str> {
        let holds_something = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        if !holds_something {
            return Ok(());
        }
        if path.canonicalize().is_ok_and(|path| inputs.contains(&path)) {
            return Err("holds the inputs that are played: record to another file");
        }
        match skulk_tools::open_replay(path).map(|replay| replay.header().started) {
            Err(skulk_replay::Error::NotAReplay) => Err("exists, and is not a replay: record to another file"),
            Ok(None) => Ok(()),
            _ if self.force => Ok(()),
            Ok(Some(_)) => Err("is the replay of a live match: record to another file, or replace it with --force"),
            Err(_) => Err("exists, and cannot be read: record to another file, or replace it with --force"),
        }
    }

    fn replay_path(&self, given: &Path, place: usize, seed: Seed) -> PathBuf {
        let mut name = given.file_stem().unwrap_or_default().to_owned();
        if self.levels.len() > 1 {
            name.push(format!("-{place}"));
        }
        if self.matches.is_some_and(|matches| matches > 1) {
            name.push(format!("-{seed}"));
        }
        given.with_file_name(name).with_added_extension(given.extension().unwrap_or_default())
    }

    fn print(&self, level: &str, played: &Played) -> Done {
        let Played { seed, ticks, outcome, reason, score, .. } = played;
        let hash = played.hash.to_string();
        let passed = played.failure.is_none();
        if self.json {
            return output::json(&json!({
                "level": level, "seed": seed, "ticks": ticks, "outcome": outcome, "score": score, "hash": hash,
                "passed": passed, "reason": reason,
            }));
        }
        let level = printable(level);
        let time = Clock(*ticks);
        let failed = if passed { "" } else { ", expectations NOT MET" };
        output::line(format_args!("{level}, seed {seed}: {outcome} after {time}, score {score}, hash {hash}{failed}"))
    }
}
