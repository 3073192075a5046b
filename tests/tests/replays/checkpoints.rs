//! Checkpoints spare a resume the match before them, change nothing else, and are checked by `verify`.

use std::io::Cursor;

use skulk_replay::test_hooks::{self, Document};
use skulk_replay::{Checkpoint, Divergence, Ending, Player};
use skulk_room::game::{Game, Resimulation};
use skulk_shared::{Angle, Order, Seed, Tick, Ticks};
use skulk_tools::rerun::{self, ExactMoments, Unverified};

use crate::{busy_level, edit_chunk, field, follow, read, record, rewrite, verify};

const PERIOD: Ticks = Ticks::seconds(3);
const CHECKPOINT: u8 = b'S';
const PLAY: u8 = b'P';

/// A game that has been given a replay's orders up to a tick.
fn played(replay: &[u8], until: Tick) -> Game {
    let mut game = Game::recorded(busy_level(), Seed(1), None).with_checkpoint_period(PERIOD);
    follow(&mut game, replay, until);
    game
}

/// Ten seconds of a match that can be resumed, with checkpoints at ticks 180, 360 and 540.
fn suspended() -> Vec<u8> {
    let mut game = played(&record(1, 11), Tick(600));
    game.close();
    game.take_replay()
}

/// The tick from which a resume plays.
fn starting_tick(replay: &[u8]) -> Tick {
    Resimulation::seek(&mut read(replay), Tick::NEVER).unwrap().sim().tick()
}

fn resumed_state(replay: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let (game, _) = Game::resume(read(replay)).unwrap();
    (game.sim().save(), game.team().save())
}

/// Where the payloads of a replay's checkpoints lie.
fn payloads(replay: &[u8]) -> Vec<std::ops::Range<usize>> {
    let mut found = Vec::new();
    let mut at = 10;
    while at < replay.len() {
        let length = u32::from_le_bytes(replay[at + 2..at + 6].try_into().unwrap()) as usize;
        if replay[at] == CHECKPOINT {
            found.push(at + 6..at + 6 + length);
        }
        at += 6 + length + 4;
    }
    found
}

#[test]
fn they_come_once_in_each_period_and_leave_both_tracks_as_they_were() {
    let plain = record(1, 12);
    let replay = played(&plain, Tick::NEVER).take_replay();
    // A match that has ended needs none.
    assert_eq!(
        Vec::from_iter(read(&replay).checkpoints().unwrap().iter().map(Checkpoint::tick)),
        [180, 360, 540].map(Tick)
    );
    assert_eq!(Vec::from_iter(read(&replay)), Vec::from_iter(read(&plain)));
    assert_eq!(verify(&replay).unwrap(), verify(&plain).unwrap());
}

#[test]
fn a_resumed_match_is_the_unbroken_one() {
    let orders = record(1, 25);
    let whole = played(&orders, Tick::NEVER).take_replay();
    for (stop, start) in [(179, 0), (180, 0), (181, 180), (360, 180), (365, 360), (1080, 900), (1300, 1260)] {
        let mut unbroken = played(&orders, Tick(stop));
        unbroken.close();
        let stopped = unbroken.take_replay();
        assert_eq!(starting_tick(&stopped), Tick(start));

        let (resumed, keep) = Game::resume(read(&stopped)).unwrap();
        let mut resumed = resumed.with_checkpoint_period(PERIOD);
        assert_eq!(resumed.crew(), unbroken.crew());
        for moment in read(&orders).skip(stop as usize + 1) {
            let [team, true_team] = [resumed.team(), unbroken.team()];
            assert_eq!((team.view(), team.news()), (true_team.view(), true_team.news()), "tick {}", moment.tick);
            assert_eq!(team.known().whole(), true_team.known().whole(), "tick {}", moment.tick);
            resumed.step(&moment.orders);
            unbroken.step(&moment.orders);
        }

        let finished = [&stopped[..keep as usize], &resumed.take_replay()].concat();
        assert_eq!(verify(&finished).unwrap(), verify(&whole).unwrap());
        assert_eq!(Divergence::of(read(&finished), read(&whole)), Divergence::default());
        let saves = |replay| Vec::from_iter(read(replay).checkpoints().unwrap().iter().map(Checkpoint::unpack));
        assert_eq!(saves(&finished), saves(&whole));
    }
}

#[test]
fn a_resume_decodes_nothing_between_the_first_key_and_its_checkpoint() {
    let replay = suspended();
    let undecodable = edit_chunk(&replay, PLAY, 1, |play| *play = "nonsense".into());
    assert!(matches!(verify(&undecodable), Err(Unverified::Incomplete { good: Tick(60), .. })));
    assert_eq!(resumed_state(&undecodable), resumed_state(&replay));
}

#[test]
fn a_flipped_bit_in_one_costs_only_that_checkpoint() {
    let replay = suspended();
    let state = resumed_state(&replay);
    for at in payloads(&replay).pop().unwrap().step_by(7) {
        let mut damaged = replay.clone();
        damaged[at] ^= 1 << (at % 8);
        assert_eq!(starting_tick(&damaged), Tick(360), "byte {at}");
        assert_eq!(resumed_state(&damaged), state, "byte {at}");
        assert!(matches!(verify(&damaged), Err(Unverified::DamagedCheckpoint(Tick(540)))), "byte {at}");
    }
}

#[test]
fn with_all_of_them_damaged_a_match_is_watched_resumed_and_mended() {
    let replay = suspended();
    let mut damaged = replay.clone();
    payloads(&replay).into_iter().for_each(|payload| damaged[payload].fill(0));
    let player = Player::new(Cursor::new(damaged.clone())).unwrap();
    assert_eq!((player.summary().length, player.summary().ending), (Tick(600), Ending::Closed));
    assert_eq!(starting_tick(&damaged), Tick::START);
    assert_eq!(resumed_state(&damaged), resumed_state(&replay));
    assert_eq!(rerun::rerecord_with_checkpoints(read(&damaged), Tick::NEVER, PERIOD).unwrap(), replay);
}

#[test]
fn a_crash_that_tears_one_costs_none_of_the_match() {
    let replay = suspended();
    let last = payloads(&replay).pop().unwrap();
    for zeros in [0, 4096] {
        let torn = [&replay[..last.start + 20], &vec![0; zeros]].concat();
        let (game, keep) = Game::resume(read(&torn)).unwrap();
        assert_eq!((game.sim().tick(), keep), (Tick(540), last.start as u64 - 6));
        assert_eq!(read(&torn).append_point().unwrap().unwrap().offset, keep);
    }
}

/// Puts a part of the first checkpoint into the last.
fn with_stale(replay: &[u8], part: &str) -> Vec<u8> {
    let mut stale = None;
    edit_chunk(replay, CHECKPOINT, 0, |checkpoint| stale = Some(field(checkpoint, part).clone()));
    edit_chunk(replay, CHECKPOINT, 2, |checkpoint| *field(checkpoint, part) = stale.unwrap())
}

#[test]
fn verify_catches_each_part_that_is_not_the_true_state() {
    let replay = suspended();
    let nobody = edit_chunk(&replay, CHECKPOINT, 2, |it| field(it, "crew").as_array_mut().unwrap().clear());
    for (forged, part) in [
        (with_stale(&replay, "sim"), "sim"),
        (with_stale(&replay, "team"), "team"),
        (with_stale(&replay, "world"), "world"),
        (nobody, "crew"),
    ] {
        let fault = verify(&forged).unwrap_err().to_string();
        assert_eq!(fault, format!("its checkpoint at tick 540 (0:09.0) has another `{part}` than its inputs give"));
    }
}

#[test]
fn a_resume_passes_over_one_that_does_not_restore_or_is_of_another_world() {
    let replay = suspended();
    let truncated = |part| edit_chunk(&replay, CHECKPOINT, 2, |it| field(it, part).as_bytes_mut().unwrap().truncate(5));
    let stale = ["sim", "team", "world"].into_iter().fold(replay.clone(), |replay, part| with_stale(&replay, part));
    for forged in [truncated("sim"), truncated("team"), truncated("world"), stale] {
        assert_eq!(starting_tick(&forged), Tick(360));
        assert_eq!(resumed_state(&forged), resumed_state(&replay));
    }
}

#[test]
fn exact_moments_from_a_checkpoint_have_the_same_actors() {
    let replay = suspended();
    let actors = |moments: ExactMoments<_>| {
        let views = moments.filter_map(|moment| moment.view);
        Vec::from_iter(views.map(|view| (view.tick, view.thieves, view.npcs)))
    };
    let all = actors(ExactMoments::new(read(&replay), Ticks::ONE));
    for start in [0, 1, 180, 181, 400, 600] {
        let rest = actors(ExactMoments::starting_at(read(&replay), Ticks::ONE, Tick(start)).unwrap());
        assert_eq!(rest, all[start as usize..], "from tick {start}");
    }
}

#[test]
fn a_diff_finds_the_very_tick_from_the_checkpoint_before_it() {
    let orders = record(1, 10);
    let turned = rewrite(&orders, |moment| {
        if let (Tick(500), [Order::Play { input, .. }, ..]) = (moment.tick, &mut moment.orders[..]) {
            input.aim += Angle::HALF;
        }
    });
    let [a, b] = [orders, turned].map(|orders| played(&orders, Tick::NEVER).take_replay());
    let stored = Divergence::of(read(&a), read(&b));
    // Neither could be played from its start now.
    let [a, b] = [a, b].map(|replay| edit_chunk(&replay, PLAY, 1, |play| *play = "nonsense".into()));
    let exact = rerun::exact_difference(read(&a), read(&b), &stored).unwrap();
    assert_eq!((exact.tick, &*exact.actor, &*exact.field), (Tick(500), "thief 0", "facing"));
}

#[test]
fn a_resume_passes_over_one_with_the_wrong_kind_of_fog_or_the_wrong_period() {
    let replay = suspended();
    let copied = |from, to| edit_chunk(&replay, CHECKPOINT, 2, |it| *field(it, to) = field(it, from).clone());
    // A fog's bytes open with whether it is omniscient, and then its period.
    let flipped =
        |part, at: usize| edit_chunk(&replay, CHECKPOINT, 2, |it| field(it, part).as_bytes_mut().unwrap()[at] ^= 1);
    let swaps = [copied("world", "team"), copied("team", "world")];
    let flips = [flipped("team", 0), flipped("world", 0), flipped("team", 1), flipped("world", 1)];
    for (index, forged) in swaps.iter().chain(&flips).enumerate() {
        assert_eq!(starting_tick(forged), Tick(360), "forgery {index}");
    }
}

#[test]
fn a_resume_tries_only_the_last_four() {
    let mut replay = played(&record(1, 16), Tick(960)).take_replay();
    let starts = payloads(&replay).into_iter().rev().take(4).map(|payload| {
        replay[payload].fill(0);
        starting_tick(&replay)
    });
    assert_eq!(Vec::from_iter(starts), [720, 540, 360, 0].map(Tick));
}

#[test]
fn a_second_one_at_a_tick_is_damage() {
    let (format, documents) = test_hooks::unpack(&suspended());
    let at = documents.iter().position(|document| document.kind == CHECKPOINT).unwrap();
    // It is repeated alone, and then with its key.
    for first in [at, at - 1] {
        let replay = test_hooks::pack(format, &[&documents[..=at], &documents[first..]].concat());
        let mut reader = read(&replay);
        assert_eq!(reader.checkpoints().unwrap().len(), 1);
        assert!(matches!(reader.skim(), Ending::Damaged { .. }));
    }
}

#[test]
fn an_unknown_chunk_does_not_hide_a_false_one() {
    let (format, mut documents) = test_hooks::unpack(&with_stale(&suspended(), "sim"));
    documents.insert(2, Document { kind: b'N', ticks: 0, cbor: Vec::new() });
    let fault = verify(&test_hooks::pack(format, &documents)).unwrap_err().to_string();
    assert!(fault.contains("a later release") && fault.contains("tick 540 (0:09.0) has another `sim`"), "{fault}");
}
