//! The commands that users wait for, each on a small input and on one ten times as large.
//!
//! Each run is a process of its own, which is this program acting as `skulk-server`, and tells what it has used.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use cpu_time::ProcessTime;
use serde::{Deserialize, Serialize};
use skulk_levels::Recipe;
use skulk_replay::Reader;
use skulk_shared::{Goal, Level, Seed, Ticks};

use crate::figure::{Figure, Report};

/// No other benchmark or test uses it.
const SEED: Seed = Seed(8191);
const ON_A_LEVEL: [&str; 3] = ["start level.toml", "level check level.toml", "level render level.toml out.png"];
const SIMULATE: &str = "simulate level.toml --bots 4 --record match.skulk";
const ON_A_MATCH: [&str; 6] = [
    "replay verify match.skulk",
    "replay explain match.skulk",
    "replay trace match.skulk",
    "replay render match.skulk out.png",
    "replay render match.skulk out.gif --from 0 --to 2",
    "resume torn.skulk",
];

#[derive(Clone, Copy)]
struct Input {
    side: i32,
    seconds: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Used {
    /// On all threads.
    cpu: Duration,
    /// The most resident bytes at any time, where the system tells.
    peak: Option<u64>,
}

pub fn run(report: &mut Report) -> Result<()> {
    let small = Input { side: report.size(160, 20), seconds: report.size(60, 2) };
    // The NPCs grow with the tiles.
    let wide = Input { side: (f64::from(small.side) * 10_f64.sqrt()).round() as i32, ..small };
    let long = Input { seconds: small.seconds * 10, ..small };
    let small = Workspace::with(small)?;
    let wide = Workspace::with(wide)?;
    let long = Workspace::with(long)?;

    for line in ON_A_LEVEL {
        compare(report, line, &small, &[("tiles", &wide)])?;
    }
    let larger = [("tiles", &wide), ("ticks", &long)];
    compare(report, SIMULATE, &small, &larger)?;
    [&small, &wide, &long].into_iter().try_for_each(Workspace::tear)?;
    ON_A_MATCH.into_iter().try_for_each(|line| compare(report, line, &small, &larger))
}

fn compare(report: &Report, line: &str, small: &Workspace, larger: &[(&str, &Workspace)]) -> Result<()> {
    let words = line.split(' ').take_while(|word| !word.starts_with("--"));
    let name = words.filter(|word| !word.ends_with(".toml") && !word.ends_with(".skulk")).collect::<Vec<_>>().join(" ");
    let runs = report.size(3, 1);
    let base = small.best_of(runs, line)?;
    report.add(Figure::new(format_args!("{name}: time"), "ms", base.cpu.as_secs_f64() * 1e3));
    base.peak.inspect(|peak| report.add(Figure::new(format_args!("{name}: memory"), "MB", *peak as f64 / 1e6)));
    for (what, workspace) in larger {
        let used = workspace.best_of(runs, line)?;
        let times = |of, ratio| report.add(Figure::new(format_args!("{name}, 10 x the {what}: {of}"), "x", ratio));
        times("time", used.cpu.div_duration_f64(base.cpu));
        used.peak.zip(base.peak).inspect(|(large, small)| times("memory", *large as f64 / *small as f64));
    }
    Ok(())
}

/// A folder with `level.toml`, in which `simulate` leaves `match.skulk`.
struct Workspace {
    folder: tempfile::TempDir,
    length: Ticks,
}

impl Workspace {
    fn with(Input { side, seconds }: Input) -> Result<Self> {
        let recipe = Recipe { width: side, height: side, ..Recipe::new(SEED) };
        let level = skulk_levels::generate(recipe).map_err(|error| anyhow!("{error}"))?;
        // With no score to reach and all this health, the match lasts as long as it is told to.
        let mut plan = (*level.plan).clone();
        plan.goal = Goal::Evade;
        plan.tuning.health = 100;
        let text = skulk_levels::to_toml(&Level { plan: plan.into(), ..level });
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("level.toml"), format!("seconds = {seconds}\n{text}"))?;
        Ok(Self { folder, length: Ticks::seconds(seconds) })
    }

    /// Makes `torn.skulk`: the match as a crash in its last second would have left it.
    fn tear(&self) -> Result<()> {
        let whole = fs::read(self.folder.path().join("match.skulk"))?;
        let mut replay = Reader::new(&whole[..])?.without_plays().without_views();
        replay.nth((self.length - Ticks::SECOND).0 as usize);
        let torn = &whole[..=replay.bookmark().offset as usize];
        replay.skim();
        ensure!(replay.bookmark().tick.elapsed() == self.length, "the match ended early");
        Ok(fs::write(self.folder.path().join("torn.skulk"), torn)?)
    }

    /// The run with the least CPU time.
    fn best_of(&self, runs: usize, line: &str) -> Result<Used> {
        let all = (0..runs).map(|_| self.run(line)).collect::<Result<Vec<_>>>()?;
        all.into_iter().min_by_key(|used| used.cpu).context("there was no run")
    }

    fn run(&self, line: &str) -> Result<Used> {
        let mut tool = Command::new(std::env::current_exe()?);
        let output = tool.arg("tool").args(line.split(' ')).current_dir(&self.folder).stdout(Stdio::null()).output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "`{line}` failed: {said}");
        Ok(serde_json::from_str(said.lines().last().unwrap_or_default())?)
    }
}

/// The child's side: a command of `skulk-server`, or one of two things that a server does when it starts.
pub fn tool(words: &[String]) -> Result<()> {
    match words {
        [command, level] if command == "start" => {
            let data = tempfile::tempdir()?;
            let usual = crate::load::standard_settings(data.path());
            skulk_host::start(skulk_host::Settings { level: level.clone(), ..usual })?;
        }
        [command, replay] if command == "resume" => {
            _ = skulk_host::storage::replay_file::resume(&skulk_disk::Disk::native(), Path::new(replay))?
        }
        _ => {
            let exit = skulk_server::cli::run_with(["skulk-server".to_owned()].iter().chain(words));
            ensure!(exit == ExitCode::SUCCESS, "its exit status is not 0");
        }
    }
    eprintln!("{}", serde_json::json!(Used { cpu: ProcessTime::now().as_duration(), peak: peak_memory() }));
    Ok(())
}

fn peak_memory() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? << 10)
}
