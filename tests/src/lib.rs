//! Whole matches of Skulk, as tests. Each file under `scenarios/` and `replays/` is one; these are the helpers.

mod agreement;
mod conditions;
pub mod party;
pub mod relay;
pub mod wire;

use std::path::{Path, PathBuf};

pub use agreement::check_agreement;
pub use conditions::LinkConditions;
use skulk_levels::Scenario;
use skulk_shared::{Event, Seed, Tick};
use skulk_sim::Sim;
use skulk_tools::simulation::{Options, Played, Simulation};

/// A sim at tick 0, with no thief yet, from the text of a level file.
#[track_caller]
pub fn sim(level: &str, seed: u64) -> Sim {
    Sim::new(skulk_levels::parse("level.toml", level).expect("the level is good").into(), Seed(seed))
}

/// Plays a scenario file as `simulate` does, and gives all its events. It does not mind unmet expectations.
#[track_caller]
pub fn events_of(scenario: &Path) -> Vec<(Tick, Event)> {
    play(Scenario::read(scenario).expect("the scenario is good")).1
}

/// Plays a scenario as `simulate` does.
#[track_caller]
pub fn play(scenario: Scenario) -> (Played, Vec<(Tick, Event)>) {
    let simulation = Simulation::new(scenario, Options::default()).unwrap_or_else(|error| panic!("{error}"));
    let mut events = Vec::new();
    let played = simulation.play(simulation.seed(), false, |game| {
        events.extend(game.sim().events().iter().map(|event| (game.sim().tick(), event.clone())));
    });
    (played.unwrap_or_else(|error| panic!("{error}")), events)
}

/// The folder of this crate.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every scenario, in folders at any depth.
pub fn scenario_files() -> Vec<PathBuf> {
    files(&root().join("scenarios"), "toml")
}

/// Every recorded match.
pub fn replay_files() -> Vec<PathBuf> {
    files(&root().join("replays"), skulk_replay::EXTENSION)
}

/// The files with this extension under a folder, in order.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in folder.read_dir().into_iter().flatten() {
        let path = entry.expect("the folder can be listed").path();
        if path.is_dir() {
            found.extend(files(&path, extension));
        } else if path.extension().is_some_and(|its| its.eq_ignore_ascii_case(extension)) {
            found.push(path);
        }
    }
    found.sort();
    found
}
