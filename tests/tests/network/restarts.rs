//! A match outlives its server.

use skulk_protocol::{Phase, Request};
use skulk_shared::{Angle, Order, Ticks};
use skulk_tests::LinkConditions;

use crate::harness::{Harness, hall, seconds};

fn under_way() -> Harness {
    let mut harness = Harness::with(hall(), 0, |config| config.bots = 1);
    for name in ["Ada", "Bo"] {
        let place = harness.seat(name, LinkConditions::FOUL);
        harness.players[place].controls.heading = Some(Angle::EAST);
    }
    harness.run(seconds(5.9));
    harness
}

#[test]
fn a_kill_loses_under_two_seconds_and_a_clean_stop_nothing() {
    for (cleanly, most_lost) in [(false, Ticks::seconds(2)), (true, Ticks::ZERO)] {
        let mut harness = under_way();
        let thieves = |harness: &Harness| harness.players.iter().map(|player| player.thief()).collect::<Vec<_>>();
        let tick = harness.game().sim().tick();
        let crew = harness.game().crew().clone();
        let seats = thieves(&harness);
        harness.restart(cleanly);
        assert!(tick - harness.game().sim().tick() <= most_lost);

        harness.run_until(seconds(3.0), |harness| harness.phase() == Phase::Paused { countdown: Some(1) });
        (0..2).for_each(|place| harness.assert_agreement(place));
        harness.run(seconds(4.0));
        assert!(harness.game().sim().tick() > tick && harness.phase() == Phase::Playing);
        assert_eq!((harness.game().crew(), thieves(&harness)), (&crew, seats));
        assert_eq!(harness.finish().0.iter().filter(|order| !matches!(order, Order::Play { .. })).count(), 3);
    }
}

#[test]
fn a_match_that_nobody_comes_back_to_is_closed_after_ten_minutes() {
    let mut harness = under_way();
    harness.restart(false);
    harness.players.clear();
    harness.run(seconds(599.0));
    assert_eq!(harness.phase(), Phase::Paused { countdown: None });
    harness.run(seconds(32.0));
    assert!(harness.room.is_idle() && harness.seatings.is_empty());
    harness.assert_replays_verify();
}

#[test]
fn a_seat_is_held_for_half_a_minute_of_play_after_a_long_wait() {
    let mut harness = under_way();
    harness.restart(true);
    harness.block(0, seconds(120.0));
    harness.block(1, seconds(145.0));
    harness.run(seconds(150.0));
    assert!(!harness.finish().0.iter().any(|order| matches!(order, Order::Leave { .. })));
}

/// A player's best is noted under the level that the room names.
#[test]
fn a_match_keeps_its_level_and_the_choice_of_the_next() {
    let mut harness = under_way();
    let named = |harness: &Harness| harness.players[0].lobby().level.clone();
    let played = named(&harness);
    harness.room.set_level("random:7".into());
    harness.run(seconds(2.0));
    assert_eq!(named(&harness), played);

    harness.restart(true);
    harness.run(seconds(8.0));
    assert_eq!((harness.phase(), named(&harness)), (Phase::Playing, played));
    harness.ask(0, Request::Start);
    harness.run(seconds(3.0));
    assert_eq!((harness.phase(), &*named(&harness)), (Phase::Playing, "random:7"));
}
