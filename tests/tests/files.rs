//! Makes a named test of each scenario and each recorded match: `scenarios/howl/heard.toml` is `scenarios::howl::heard`.

use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Failed, Trial};
use skulk_levels::Scenario;
use skulk_tools::rerun::{self, Unverified};

fn main() {
    let trials = |files: Vec<PathBuf>, test: fn(&Path) -> Result<(), Failed>| {
        files.into_iter().map(move |path| Trial::test(name(&path), move || test(&path)))
    };
    let all = trials(skulk_tests::scenario_files(), scenario).chain(trials(skulk_tests::replay_files(), replay));
    libtest_mimic::run(&Arguments::from_args(), all.collect()).exit();
}

fn name(path: &Path) -> String {
    let inside = path.strip_prefix(skulk_tests::root()).expect("it is in this crate").with_extension("");
    inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("::")
}

fn scenario(path: &Path) -> Result<(), Failed> {
    let scenario = Scenario::read(path)?;
    if scenario.expectations.is_empty() {
        return Err("a scenario with no [[expect]] cannot fail".into());
    }
    skulk_tests::play(scenario).0.failure.map_or(Ok(()), |failure| Err(failure.into()))
}

/// This is the test that fails when behaviour changes and the rules version does not.
fn replay(path: &Path) -> Result<(), Failed> {
    let advice = |fault: &Unverified| match fault {
        Unverified::Diverged(_) | Unverified::FalseCheckpoint { .. } => {
            "\nIf the change is meant, raise RULES_VERSION and run scripts/refresh-replays."
        }
        Unverified::OtherRules(_) => "\nRun scripts/refresh-replays.",
        _ => "",
    };
    rerun::verify(path).map(drop).map_err(|fault| format!("{fault}{}", advice(&fault)).into())
}
