//! Sneaking beats running and shooting, and doing nothing beats neither. `SKULK_SEEDS=100` makes the full sweep.

use rayon::prelude::*;
use skulk_bot::Style;
use skulk_levels::Scenario;
use skulk_shared::Outcome;

/// The share of matches that one bot wins, in percent.
fn win_rate(level: &str, style: Style) -> u64 {
    let seeds = std::env::var("SKULK_SEEDS").map_or(20, |count| count.parse().expect("SKULK_SEEDS is a number"));
    let is_lost = |seed: &u64| {
        crate::play(Scenario::load(&crate::level_for(level, *seed)).unwrap(), style, 1, *seed).0.outcome != Outcome::Won
    };
    let lost: Vec<_> = (1..=seeds).into_par_iter().filter(is_lost).collect();
    let won = seeds - lost.len() as u64;
    println!("{level}, {style}: won {won} of {seeds}; not with the seeds {lost:?}");
    won * 100 / seeds
}

fn sneaking_wins(level: &str) {
    assert!(win_rate(level, Style::Careful) >= 70);
    assert!(win_rate(level, Style::Reckless) <= 20);
}

fn effort_wins(level: &str) {
    assert!(win_rate(level, Style::Careful) >= 50);
    assert!(win_rate(level, Style::Idle) <= 5);
}

#[test]
fn manor() {
    sneaking_wins("manor");
}

#[test]
fn museum() {
    sneaking_wins("museum");
}

#[test]
fn docks() {
    sneaking_wins("docks");
}

#[test]
fn generated_levels() {
    sneaking_wins("random");
}

#[test]
fn apartment() {
    effort_wins("apartment");
}

#[test]
fn foundry() {
    effort_wins("foundry");
}
