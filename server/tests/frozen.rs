//! What 0.1 stored opens, whole. `tests/samples/0.1` holds it, with what 0.1 printed for each replay.
//!
//! The data folder is opened in `hosting/frozen.rs`, and the settings in the client's tests.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use skulk_replay::{Divergence, Ending, Reader, Summary};
use skulk_shared::{EndReason, Level, NpcSpawn, Tick};
use skulk_tools::open_replay;
use skulk_tools::rerun::{self, Unverified};

/// The steps in which the picture holds a place and a facing.
const METRES: f64 = 1.0 / 128.0;
const DEGREES: f64 = 360.0 / 256.0;

fn samples(folder: &str, extension: &str) -> Vec<PathBuf> {
    skulk_tests::files(&skulk_tests::root().join("samples/0.1").join(folder), extension)
}

fn replays() -> Vec<PathBuf> {
    let replays = samples("replays", "skulk");
    assert_eq!(replays.len(), 18);
    replays
}

fn printed_then(replay: &Path, ending: &str) -> String {
    let name = replay.with_extension(ending);
    let bytes = std::fs::read(skulk_tests::root().join("samples/0.1/printed").join(name.file_name().unwrap())).unwrap();
    String::from_utf8(if ending.ends_with(".zst") { zstd::decode_all(&bytes[..]).unwrap() } else { bytes }).unwrap()
}

fn printed_now(replay: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new(assert_cmd::cargo::cargo_bin("skulk-server"));
    let output = command.arg("replay").args(arguments).arg(replay).output().unwrap();
    let remarks = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !remarks.contains("warning"), "{}: {remarks}", replay.display());
    String::from_utf8(output.stdout).unwrap()
}

/// Whether `now` has all that `then` has. It may have more fields. `is_near` compares the numbers under a key.
fn keeps(then: &Value, now: &Value, key: &str, is_near: fn(&str, f64, f64) -> bool) -> bool {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| keeps(then, now, key, is_near)))
        }
        (Value::Array(then), Value::Array(now)) => {
            then.len() == now.len() && then.iter().zip(now).all(|(then, now)| keeps(then, now, key, is_near))
        }
        _ => then == now || then.as_f64().zip(now.as_f64()).is_some_and(|(then, now)| is_near(key, then, now)),
    }
}

fn assert_lines_kept(ending: &str, arguments: &[&str], is_near: fn(&str, f64, f64) -> bool) {
    for replay in replays() {
        let then = printed_then(&replay, ending);
        let now = printed_now(&replay, arguments);
        assert_eq!(then.lines().count(), now.lines().count(), "{}", replay.display());
        for (then, now) in then.lines().zip(now.lines()) {
            let [old, new] = [then, now].map(|line| serde_json::from_str(line).unwrap());
            assert!(keeps(&old, &new, "", is_near), "{}:\n{then}\n{now}", replay.display());
        }
    }
}

#[test]
fn events_keeps_every_field() {
    assert_lines_kept("events.zst", &["events"], |_, _, _| false);
}

#[test]
fn info_keeps_every_field() {
    assert_lines_kept("info.json", &["info", "--json"], |_, _, _| false);
}

#[test]
fn trace_matches_at_the_pictures_ticks_and_precision() {
    assert_lines_kept("trace.zst", &["trace", "--every", "6"], |key, then, now| match key {
        "at" => (then - now).abs() <= METRES,
        "facing" => ((then - now + 180.0).rem_euclid(360.0) - 180.0).abs() <= DEGREES,
        _ => false,
    });
}

#[test]
fn explain_names_the_same_incidents() {
    let incidents = |story: &str| -> Vec<String> {
        let is_heading = |line: &&str| [" Alarm: ", " Capture: ", " Bust: "].iter().any(|kind| line.contains(kind));
        story.lines().filter(is_heading).map(str::to_owned).collect()
    };
    let mut count = 0;
    for replay in replays() {
        let then = incidents(&printed_then(&replay, "explain.txt"));
        assert_eq!(incidents(&printed_now(&replay, &["explain"])), then, "{}", replay.display());
        count += then.len();
    }
    assert!(count > 18);
}

/// A row that is dropped from the replay crate's tables, or whose stored name or type is changed, fails here.
#[test]
fn nothing_in_them_is_skipped() {
    let replays = [samples("", "skulk"), vec![skulk_tests::root().join("samples/format-1.skulk")]].concat();
    assert_eq!(replays.len(), 40);
    for path in replays {
        let mut replay = open_replay(&path).unwrap();
        replay.level().unwrap();
        assert!(!matches!(replay.finish(), Ending::Damaged { .. }) && !replay.met_unknown(), "{}", path.display());
    }
}

#[test]
fn verify_calls_them_from_other_rules_and_never_untrue() {
    for path in replays() {
        assert!(matches!(rerun::verify(&path), Err(Unverified::OtherRules(1))), "{}", path.display());
    }
}

#[test]
fn a_time_out_stays_one_when_it_is_rebased() {
    let timed_out = skulk_tests::root().join("samples/0.1/levels/foundry.skulk");
    let rebased = rerun::rerecord(open_replay(&timed_out).unwrap(), Tick::NEVER).unwrap();
    assert_eq!(Summary::of(Reader::new(&rebased[..]).unwrap()).reason, Some(EndReason::TimedOut));
    assert_eq!(Divergence::of(open_replay(&timed_out).unwrap(), Reader::new(&rebased[..]).unwrap()).event, None);
}

/// Beside each file is a replay of one tick, whose head is the level as 0.1 read it.
#[test]
fn level_files_give_the_same_levels() {
    let files = [samples("levels", "toml"), samples("benchmarks", "toml")].concat();
    assert_eq!(files.len(), 19);
    for file in files {
        let now = skulk_levels::read(&file).unwrap();
        let then = open_replay(&file.with_extension("skulk")).unwrap().level().unwrap();
        let text = std::fs::read_to_string(&file).unwrap();
        assert!(authored(&now, &text) == authored(&then, &text), "{}", file.display());
    }
}

/// All that the file says. The figures that it leaves out follow each release's rules.
fn authored(level: &Level, text: &str) -> impl PartialEq + use<> {
    let file: toml::Table = text.parse().unwrap();
    let tables = |name: &str| file.get(name).and_then(toml::Value::as_table).into_iter().flatten();
    let mut figures = Vec::from_iter(tables("rules").map(|(key, _)| level.plan.tuning.get(key)));
    for (name, keys) in tables("kinds") {
        let kinds = level.kinds.iter().filter(|kind| kind.name == *name);
        figures.extend(kinds.flat_map(|kind| keys.as_table().unwrap().keys().map(|key| kind.traits.get(key))));
    }
    let npc = |npc: &NpcSpawn| {
        let kind = &level.kinds[npc.kind.index()];
        (kind.name.clone(), kind.species, NpcSpawn { kind: Default::default(), ..npc.clone() })
    };
    let plan = &level.plan;
    let words = (plan.name.clone(), plan.briefing.clone(), plan.hints.clone());
    let things = (level.spawns.clone(), level.items.clone(), Vec::from_iter(level.npcs.iter().map(npc)));
    (words, plan.goal, plan.terrain.clone(), things, figures)
}

mod the_manuals_example {
    include!("../../tests/samples/0.1/drive_the_sim.rs");

    #[test]
    fn compiles_unedited_and_runs() {
        main().unwrap();
    }
}
