//! Levels, bots and scripts, in whole matches.

mod manual;
mod pictures;
mod play;
mod scripts;
mod teamwork;
mod tricks;
mod vacuous;
mod win_rates;

use skulk_bot::Style;
use skulk_levels::Scenario;
use skulk_shared::{Event, Seed};
use skulk_tools::simulation::{Options, Played, Simulation};

/// The level to load in a sweep over seeds. With `random`, each seed is a level of its own.
fn level_for(name: &str, seed: u64) -> String {
    if name == "random" { format!("random:{seed}") } else { name.to_owned() }
}

/// Plays a level or a scenario with some bots, and gives all that happened.
#[track_caller]
fn play(scenario: Scenario, style: Style, bots: usize, seed: u64) -> (Played, Vec<Event>) {
    let simulation = Simulation::new(scenario, Options { style, bots: Some(bots), ..Options::default() }).unwrap();
    let mut events = Vec::new();
    let played = simulation.play(Seed(seed), false, |game| events.extend_from_slice(game.sim().events())).unwrap();
    (played, events)
}

/// Plays a scenario with some careful bots after its scripted thieves, and holds it to its expectations.
#[track_caller]
fn expect(bots: usize, text: &str) -> Vec<Event> {
    let (played, events) = play(Scenario::parse("test.toml", text).unwrap(), Style::Careful, bots, 1);
    assert!(played.failure.is_none(), "{}", played.failure.unwrap_or_default());
    events
}
