//! Sneaking beats running and shooting, and doing nothing beats neither. `SKULK_SEEDS=100` makes the full sweep.

use rayon::prelude::*;
use skulk_bot::Style;
use skulk_levels::Scenario;
use skulk_shared::{Event, Outcome};

/// Shares of the matches that one bot plays, in percent.
struct Rates {
    won: usize,
    /// Won, and never spotted.
    unspotted: usize,
}

fn rates(level: &str, style: Style) -> Rates {
    let seeds = std::env::var("SKULK_SEEDS").map_or(20, |count| count.parse().expect("SKULK_SEEDS is a number"));
    let spotted_in_a_win = |seed: usize| {
        let scenario = Scenario::load(&crate::level_for(level, seed as u64)).unwrap();
        crate::play(scenario, style, 1, seed as u64).1.into_iter().find_map(|event| match event {
            Event::MatchEnded { outcome: Outcome::Won, results, .. } => Some(results.spotted),
            _ => None,
        })
    };
    let matches: Vec<_> = (1..=seeds).into_par_iter().map(spotted_in_a_win).collect();
    let lost: Vec<_> = (1..=seeds).filter(|seed| matches[seed - 1].is_none()).collect();
    let won = seeds - lost.len();
    let unspotted = matches.iter().filter(|spotted| **spotted == Some(0)).count();
    println!("{level}, {style}: won {won} of {seeds}, {unspotted} unspotted; not with the seeds {lost:?}");
    Rates { won: won * 100 / seeds, unspotted: unspotted * 100 / seeds }
}

/// Gives how a careful bot did.
fn sneaking_wins(level: &str) -> Rates {
    let careful = rates(level, Style::Careful);
    assert!(careful.won >= 70);
    assert!(rates(level, Style::Reckless).won <= 20);
    careful
}

fn effort_wins(level: &str) {
    assert!(rates(level, Style::Careful).won >= 50);
    assert!(rates(level, Style::Idle).won <= 5);
}

#[test]
fn manor() {
    assert!(sneaking_wins("manor").unspotted >= 50);
}

#[test]
fn museum() {
    sneaking_wins("museum");
}

#[test]
fn docks() {
    assert!(sneaking_wins("docks").unspotted >= 50);
}

#[test]
fn generated_levels() {
    assert!(sneaking_wins("random").unspotted >= 50);
}

#[test]
fn apartment() {
    effort_wins("apartment");
}

#[test]
fn foundry() {
    effort_wins("foundry");
}
