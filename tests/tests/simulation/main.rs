//! The whole server from a seed: its real rooms, storage, admin commands and clients' sessions, on a virtual clock,
//! with a disk and a network that fail. `docs/testing.md` says what is checked.

mod actions;
mod audit;
mod caller;
mod disk;
mod machine;
mod network;
mod player;
mod run;
mod violation;

use std::collections::BTreeMap;

use rayon::prelude::*;
use skulk_shared::Seed;

use self::run::{Coverage, PlantedFault, simulate};
use self::violation::{Kind, Violation};

const USUAL_SEEDS: u64 = 300;

fn number(variable: &str) -> Option<u64> {
    std::env::var(variable).ok().map(|text| text.parse().expect("it is a number"))
}

/// `SKULK_SIMULATION_SEEDS` says how many to run. `SKULK_SIMULATION_SEED` runs one, and shows its log.
#[test]
fn the_server_keeps_its_promises() {
    if let Some(seed) = number("SKULK_SIMULATION_SEED") {
        tracing_subscriber::fmt().with_test_writer().without_time().with_target(false).with_ansi(false).init();
        simulate(Seed(seed), None).unwrap_or_else(|violation| panic!("{violation}"));
        return;
    }
    let seeds = number("SKULK_SIMULATION_SEEDS").unwrap_or(USUAL_SEEDS);
    let run = |seed| simulate(Seed(seed), None).inspect_err(|violation| eprintln!("seed {seed}: {violation}")).ok();
    let reports: Vec<_> = (0..seeds).into_par_iter().map(run).collect();
    assert_eq!(reports.iter().filter(|report| report.is_none()).count(), 0, "so many seeds failed");

    let mut totals = BTreeMap::from_iter(Coverage::all().map(|what| (what, 0)));
    for (what, count) in reports.iter().flatten().flat_map(|report| &report.coverage) {
        *totals.entry(*what).or_default() += count;
    }
    println!("{totals:#?}");
    assert!(totals.values().all(|total| *total > 0), "the seeds never did some of these");
}

#[test]
fn a_seed_gives_the_same_run_each_time() {
    for seed in (0..20).map(Seed) {
        assert_eq!(simulate(seed, None), simulate(seed, None), "{seed:?}");
    }
}

#[test]
fn each_planted_fault_is_caught() {
    for (fault, kind, words) in [
        (PlantedFault::WritesLate, Kind::LostPlay, "is stored up to"),
        (PlantedFault::ForgetsSeatings, Kind::LostPlay, "was not resumed"),
        (PlantedFault::CutsDownloads, Kind::LostPlay, "was sent part"),
        (PlantedFault::NeverSyncs, Kind::DestroyedFile, "has lost some"),
        (PlantedFault::TruncatesOnOpen, Kind::DestroyedFile, "has lost some"),
        (PlantedFault::ConfirmsUnsavedBans, Kind::DestroyedFile, "lacks what was confirmed"),
        (PlantedFault::StatusHidesTheDisk, Kind::FalseStatus, "on an unusable disk"),
        (PlantedFault::StatusMiscounts, Kind::FalseStatus, "players and spectators"),
        (PlantedFault::DropsLobbies, Kind::WrongPicture, "Lobby"),
        (PlantedFault::DropsNews, Kind::WrongPicture, "what is known"),
    ] {
        let is_the_one = |violation: Violation| violation.kind == kind && violation.detail.contains(words);
        assert!((0..USUAL_SEEDS).any(|seed| simulate(Seed(seed), Some(fault)).is_err_and(is_the_one)), "{fault:?}");
    }
}
