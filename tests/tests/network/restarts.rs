//! A match outlives its server.

use skulk_protocol::{Phase, Request};
use skulk_shared::{Angle, Order, Ticks};
use skulk_tests::Weather;

use crate::table::{Table, hall, seconds};

fn under_way() -> Table {
    let mut table = Table::with(hall(), 0, |charter| charter.bots = 1);
    for name in ["Ada", "Bo"] {
        let place = table.seat(name, Weather::FOUL);
        table.players[place].controls.heading = Some(Angle::EAST);
    }
    table.run(seconds(5.9));
    table
}

#[test]
fn a_kill_loses_under_two_seconds_and_a_clean_stop_nothing() {
    for (cleanly, most_lost) in [(false, Ticks::seconds(2)), (true, Ticks::ZERO)] {
        let mut table = under_way();
        let thieves = |table: &Table| table.players.iter().map(|player| player.thief()).collect::<Vec<_>>();
        let (tick, crew, seats) = (table.game().sim().tick(), table.game().crew().clone(), thieves(&table));
        table.restart(cleanly);
        assert!(tick - table.game().sim().tick() <= most_lost);

        table.run_until(seconds(3.0), |table| table.phase() == Phase::Paused { countdown: Some(1) });
        (0..2).for_each(|place| table.assert_agreement(place));
        table.run(seconds(4.0));
        assert!(table.game().sim().tick() > tick && table.phase() == Phase::Playing);
        assert_eq!((table.game().crew(), thieves(&table)), (&crew, seats));
        assert_eq!(table.finish().0.iter().filter(|order| !matches!(order, Order::Play { .. })).count(), 3);
    }
}

#[test]
fn a_match_that_nobody_comes_back_to_is_closed_after_ten_minutes() {
    let mut table = under_way();
    table.restart(false);
    table.players.clear();
    table.run(seconds(599.0));
    assert_eq!(table.phase(), Phase::Paused { countdown: None });
    table.run(seconds(32.0));
    assert!(table.room.is_idle() && table.seatings.is_empty());
    table.assert_replays_verify();
}

#[test]
fn a_seat_is_held_for_half_a_minute_of_play_after_a_long_wait() {
    let mut table = under_way();
    table.restart(true);
    table.block(0, seconds(120.0));
    table.block(1, seconds(145.0));
    table.run(seconds(150.0));
    assert!(!table.finish().0.iter().any(|order| matches!(order, Order::Leave { .. })));
}

/// A player's best is noted under the level that the room names.
#[test]
fn a_match_keeps_its_level_and_the_choice_of_the_next() {
    let mut table = under_way();
    let named = |table: &Table| table.players[0].lobby().level.clone();
    let played = named(&table);
    table.room.set_level("random:7".into());
    table.run(seconds(2.0));
    assert_eq!(named(&table), played);

    table.restart(true);
    table.run(seconds(8.0));
    assert_eq!((table.phase(), named(&table)), (Phase::Playing, played));
    table.ask(0, Request::Start);
    table.run(seconds(3.0));
    assert_eq!((table.phase(), &*named(&table)), (Phase::Playing, "random:7"));
}
