//! The same level, seed and inputs give the same match, and `verify` notices when they do not.

use std::fs;

use skulk_replay::Divergence;
use skulk_shared::{Angle, Event, Order, Rng, Seed, StateHash, Tick};
use skulk_sim::Sim;
use skulk_tools::rerun::{self, Unverified};

use crate::{read, record, rewrite, verify};

#[test]
fn the_same_seed_gives_the_same_match_and_another_seed_another() {
    let first = record(1, 10);
    let again = record(1, 10);
    let other = record(2, 10);
    assert_eq!(first, again);
    assert_ne!(verify(&first).unwrap().hash, verify(&other).unwrap().hash);
}

#[test]
fn a_replay_that_is_written_out_again_is_the_same() {
    let replay = record(1, 10);
    let copy = rewrite(&replay, |_| ());
    assert_eq!(Divergence::of(read(&replay), read(&copy)), Divergence::default());
    assert_eq!(verify(&copy).unwrap(), verify(&replay).unwrap());
}

#[test]
fn one_changed_input_fails_verify_which_names_the_place() {
    let replay = record(1, 10);
    let changed = Tick(14);
    let forged = rewrite(&replay, |moment| {
        if moment.tick == changed
            && let Order::Play { input, .. } = &mut moment.orders[1]
        {
            input.heading = input.heading.map(|heading| heading + Angle::HALF);
        }
    });

    let Err(Unverified::Diverged(fault)) = verify(&forged) else { panic!("the forgery passed") };
    assert!(fault.good < changed && changed <= fault.bad && fault.bad.0 - fault.good.0 <= 60, "{fault}");
    let seen = fault.divergence.picture.as_ref().unwrap();
    assert_eq!((seen.tick.0, &*seen.actor, &*seen.field), (changed.0.next_multiple_of(6), "thief 1", "motion.at"));
    assert!(fault.to_string().contains("thief 1, motion.at"), "{fault}");

    let input = Divergence::of(read(&replay), read(&forged)).input.unwrap();
    assert_eq!((input.tick, &*input.actor, &*input.field), (changed, "thief 1", "heading"));
}

#[test]
fn a_changed_hash_or_event_fails_verify() {
    let replay = record(1, 5);
    let first_bad = |forged: Vec<u8>| match verify(&forged) {
        Err(Unverified::Diverged(fault)) => fault.bad,
        other => panic!("{other:?}"),
    };
    let wrong_hash = rewrite(&replay, |moment| moment.hash = moment.hash.filter(|_| moment.tick != Tick(180)));
    assert_eq!(first_bad(wrong_hash), Tick(180));
    let invented = |tick| (tick == Tick(77)).then_some(Event::ScoreChanged { score: 9 });
    assert_eq!(first_bad(rewrite(&replay, |moment| moment.events.extend(invented(moment.tick)))), Tick(77));
}

#[test]
fn a_changed_event_is_named_by_its_field() {
    let replay = record(1, 1);
    let forged = rewrite(&replay, |moment| {
        if let Some(Event::MatchEnded { score, .. }) = moment.events.last_mut() {
            *score = 9;
        }
    });
    let fault = verify(&forged).unwrap_err().to_string();
    assert!(fault.contains("first event: tick 60 (0:01.0), match, match_ended.score: 9 against 0"), "{fault}");
}

/// The hash at each second and every event, with `meddle` let loose on the sim before each step.
fn play_again(replay: &[u8], mut meddle: impl FnMut(&mut Sim)) -> (Vec<StateHash>, Vec<Event>) {
    let mut sim = rerun::opening(&read(replay)).unwrap();
    let (mut hashes, mut events) = (Vec::new(), Vec::new());
    for moment in read(replay).without_views().skip(1) {
        meddle(&mut sim);
        events.extend_from_slice(sim.step(&moment.orders));
        hashes.extend(moment.hash.map(|_| sim.hash()));
    }
    (hashes, events)
}

/// Whether the match comes out the same when the ECS's storage is reshuffled all the way through.
fn survives_stirring(replay: &[u8], prepare: fn(&mut Sim)) -> bool {
    let play = |stirred: bool| {
        let mut rng = Rng::new(Seed(1), "stir", 0);
        play_again(replay, |sim| match sim.tick().0 {
            0 => prepare(sim),
            tick if stirred && tick % 7 == 0 => sim.stir(&mut rng),
            _ => {}
        })
    };
    play(false) == play(true)
}

#[test]
fn no_recorded_match_depends_on_the_order_of_storage() {
    for path in skulk_tests::replay_files() {
        assert!(survives_stirring(&fs::read(&path).unwrap(), |_| ()), "{}", path.display());
    }
}

#[test]
fn a_sim_that_depends_on_the_order_of_storage_is_caught() {
    let mut replays = skulk_tests::replay_files().into_iter().map(|path| fs::read(path).unwrap());
    let replay = replays.find(|replay| read(replay).level().unwrap().npcs.len() > 3).unwrap();
    assert!(!survives_stirring(&replay, Sim::depend_on_storage_order));
}
