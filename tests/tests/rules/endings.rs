//! Why a match ended, as its last event and its replay's closing mark tell it.

use skulk_replay::Reader;
use skulk_room::game::Game;
use skulk_shared::{EndReason, Event, Order, Outcome, Seed, ThiefId};

/// Plays one step with these orders. Gives the outcome and reason, on which the event and the closing mark agree.
fn ending(level: &str, orders: &[Order]) -> (Outcome, Option<EndReason>) {
    let mut game = Game::recorded(skulk_levels::parse("level.toml", level).unwrap().into(), Seed(0), None);
    let join = Order::Join { thief: ThiefId(0), name: String::new() };
    let events = game.step(&[&[join], orders].concat()).events.clone();
    let Some(&Event::MatchEnded { outcome, reason, .. }) = events.last() else { panic!("no end in {events:?}") };

    let bytes = game.take_replay();
    let mut replay = Reader::new(&bytes[..]).unwrap();
    replay.skim();
    assert_eq!(replay.verdict().map(|verdict| (verdict.outcome, verdict.reason)), Some((outcome, reason)));
    (outcome, reason)
}

#[test]
fn stopped_and_abandoned_matches_are_told_from_a_time_out() {
    let end = |orders: &[Order]| ending("map = 'P..'", orders);
    assert_eq!(end(&[Order::Stop]), (Outcome::TimeUp, Some(EndReason::Stopped)));
    assert_eq!(end(&[Order::Abandon]), (Outcome::TimeUp, Some(EndReason::Abandoned)));
    assert_eq!(end(&[Order::TimeOut]), (Outcome::TimeUp, Some(EndReason::TimedOut)));
    assert_eq!(end(&[Order::Abandon, Order::TimeOut]), (Outcome::TimeUp, Some(EndReason::Abandoned)));
}

#[test]
fn a_match_that_is_lost_in_the_step_that_stops_it_was_decided() {
    let level = "map = 'Ps.'\n[kinds.sentry]\nreach = 2";
    assert_eq!(ending(level, &[Order::Stop]), (Outcome::Lost, Some(EndReason::Decided)));
}

#[test]
fn a_replay_from_0_1_gives_no_reason() {
    let mut replay = skulk_tools::open_replay(&skulk_tests::root().join("samples/0.1/replays/rooms.skulk")).unwrap();
    let last = replay.by_ref().last().unwrap();
    assert!(matches!(last.events.last(), Some(Event::MatchEnded { outcome: Outcome::TimeUp, reason: None, .. })));
    assert_eq!(replay.verdict().map(|verdict| (verdict.outcome, verdict.reason)), Some((Outcome::TimeUp, None)));
}
