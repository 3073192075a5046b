//! The recorded matches guard only what happens in them, so this checks that everything does; and the manual.

use std::collections::BTreeSet;

use skulk_levels::Scenario;
use skulk_shared::{Change, Event, Goal, Order, Species, State, Ticks};
use skulk_tools::open_replay;
use strum::{IntoEnumIterator, VariantNames};

#[test]
fn they_cover_every_goal_kind_state_and_event() {
    let mut seen = BTreeSet::new();
    for path in skulk_tests::replay_files() {
        if !open_replay(&path).unwrap().checkpoints().unwrap().is_empty() {
            seen.insert("a checkpoint".to_owned());
        }
        let replay = open_replay(&path).unwrap().without_views();
        seen.insert(format!("goal {}", replay.header().plan.goal));
        for moment in replay {
            seen.extend(moment.events.iter().map(|event| format!("event {}", event.name())));
            seen.extend(moment.events.iter().filter_map(|event| match event {
                Event::StateChanged { to, .. } => Some(format!("state {to}")),
                _ => None,
            }));
            seen.extend(moment.changes.iter().filter_map(|change| match change {
                Change::Npc { profile, .. } => Some(format!("kind {}", profile.species)),
                _ => None,
            }));
            seen.extend(moment.orders.iter().filter_map(|order| match order {
                Order::Join { .. } if moment.tick.elapsed() > Ticks::SECOND => Some("a late join".to_owned()),
                Order::Play { input, .. } if input.delay > Ticks::ZERO => Some("a delayed input".to_owned()),
                _ => None,
            }));
        }
    }

    let wanted = (Goal::iter().map(|goal| format!("goal {goal}")))
        .chain(Species::iter().map(|species| format!("kind {species}")))
        .chain(State::iter().map(|state| format!("state {state}")))
        .chain(Event::VARIANTS.iter().map(|event| format!("event {event}")))
        .chain(["a late join", "a delayed input", "a checkpoint"].map(String::from));
    let missing: Vec<_> = wanted.filter(|it| !seen.contains(it)).collect();
    assert!(missing.is_empty(), "no recorded match has: {missing:?}");
}

#[test]
fn the_scenarios_in_the_manual_pass() {
    let blocks = include_str!("../../../docs/testing.md").split("```toml\n").skip(1);
    let path = skulk_tests::root().join("scenarios/bugs/manual.toml");
    let scenarios = blocks.map(|block| Scenario::parse(&path, block.split("```").next().unwrap()).unwrap());
    assert_eq!(Vec::from_iter(scenarios.map(|scenario| skulk_tests::play(scenario).0.failure)), [None, None]);
}

#[test]
fn the_manual_lists_every_event() {
    let manual = include_str!("../../../docs/replays.md");
    let first_cells: Vec<_> = manual.lines().filter_map(|line| line.strip_prefix("| ")?.split(" |").next()).collect();
    for event in Event::VARIANTS {
        assert!(first_cells.iter().any(|cell| cell.contains(&format!("`{event}`"))), "{event}");
    }
}
