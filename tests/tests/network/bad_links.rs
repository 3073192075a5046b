//! Delay, jitter, loss, duplicates, reordering and outages.

use skulk_bot::Style;
use skulk_session::Notice;
use skulk_shared::{Angle, Buttons, Event, Input, Metres, Order, Tick, Ticks, Tile, TileState};
use skulk_tests::LinkConditions;

use crate::harness::{Harness, hall, level, seconds};

#[test]
fn bots_on_a_foul_link_are_corrected_by_under_one_snapshot_in_a_hundred() {
    for name in ["rooms", "manor", "random:3"] {
        let mut harness = Harness::new(skulk_levels::load(name).unwrap(), 1);
        (0..4).for_each(|_| _ = harness.seat_bot(Style::Careful, LinkConditions::FOUL));
        harness.run(seconds(60.0));
        let tallies = || harness.players.iter().map(|player| player.session.tally());
        let (snapshots, corrections) =
            tallies().fold((0, 0), |sum, tally| (sum.0 + tally.snapshots, sum.1 + tally.corrections));
        println!("{name}: {corrections} corrections in {snapshots} snapshots");
        assert!(snapshots > 500 && corrections * 100 < snapshots, "{name}: {corrections} in {snapshots}");
    }
}

#[test]
fn no_press_and_no_event_is_lost_or_doubled() {
    for seed in 0..5 {
        let mut harness = Harness::new(hall(), seed);
        let ada = harness.seat("Ada", LinkConditions::FOUL);
        harness.run(seconds(2.0));
        let ranges: Vec<_> = (1..=150).map(|step| Metres::ONE * step / 16).collect();
        for &range in &ranges {
            let heading = harness.rng.pick(&[None, Some(Angle::EAST), Some(Angle::HALF)]).copied().unwrap();
            harness.players[ada].controls = Input { heading, buttons: Buttons::PING, range, ..Input::default() };
            let wait = f64::from(harness.rng.range(40..=300)) / 1000.0;
            harness.run(seconds(wait));
        }
        harness.run(seconds(2.0));

        let (orders, events) = harness.finish();
        let pinged = |order: &Order| match order {
            Order::Play { input, .. } if input.buttons == Buttons::PING => Some(input.range),
            _ => None,
        };
        assert_eq!(orders.iter().filter_map(pinged).collect::<Vec<_>>(), ranges, "seed {seed}");
        assert!(events.iter().any(|(_, event)| matches!(event, Event::Pinged { .. })));
        assert_eq!(harness.players[ada].events(), events, "seed {seed}");
    }
}

#[test]
fn a_long_outage_gives_the_same_thief_back() {
    let mut harness = Harness::new(hall(), 0);
    let [_, bo] = ["Ada", "Bo"].map(|name| harness.seat(name, LinkConditions::FOUL));
    harness.players[bo].controls.heading = Some(Angle::EAST);
    harness.run(seconds(3.0));
    let thief = harness.players[bo].thief();
    let place = harness.place_of(bo);

    harness.block(bo, seconds(20.0));
    harness.run(seconds(19.0));
    assert!(harness.place_of(bo).within(Metres::whole(2), place), "with no inputs, a thief soon stops");
    harness.run(seconds(4.0));
    assert_eq!((harness.players[bo].thief(), harness.players[bo].lobby().members.len()), (thief, 2));
    assert!(harness.place_of(bo).x > place.x + Metres::whole(3));
    assert!(!harness.finish().0.contains(&Order::Leave { thief }));
}

#[test]
fn after_a_stall_the_picture_is_current_within_a_second() {
    for stall in [0.5, 1.9, 5.0] {
        let mut harness = Harness::new(hall(), 0);
        let ada = harness.seat("Ada", LinkConditions::new(100, 10, 0, 0));
        harness.run(seconds(2.0));
        harness.block(ada, seconds(stall));
        harness.run(seconds(stall + 1.0));
        let lag = harness.game().sim().tick() - harness.players[ada].session.picture().unwrap().from.tick;
        assert!(lag < Ticks::new(0.3), "{lag:?} behind after a stall of {stall} s");
    }
}

#[test]
fn movement_is_right_across_every_wrap_of_every_short_counter() {
    let mut harness = Harness::with(hall(), 0, |config| config.solo = true);
    let ada = harness.seat("Ada", LinkConditions::new(60, 5, 2, 1));
    harness.run(seconds(1.0));
    // Each pause and each resume is an epoch, and those have 8 bits.
    for pause in [true, false].repeat(150) {
        harness.ask(ada, skulk_protocol::Request::Pause(pause));
        harness.run(seconds(0.2));
    }
    // Ticks and inputs have 10 bits on the wire. This passes 16 as well.
    let before = harness.players[ada].session.tally();
    while harness.game().sim().tick() < Tick(70_000) {
        for heading in [Angle::EAST, Angle::HALF] {
            let from = harness.place_of(ada);
            harness.players[ada].controls.heading = Some(heading);
            harness.run(seconds(10.0));
            assert!(harness.place_of(ada).distance(from) > Metres::whole(29));
        }
    }
    let after = harness.players[ada].session.tally();
    assert!(after.snapshots - before.snapshots > 30_000 && after.corrections - before.corrections < 5, "{after:?}");
}

#[test]
fn a_late_joiner_sees_the_wall_that_was_broken() {
    let mut harness = Harness::new(level("map = 'P..%..'"), 0);
    let ada = harness.seat("Ada", LinkConditions::FOUL);
    let brick = Tile::new(3, 0);
    while harness.room.game().is_none_or(|(_, game)| game.team().known().map.state(brick) != TileState::Broken) {
        harness.players[ada].controls.buttons = Buttons::SHOOT;
        harness.run(seconds(0.5));
    }
    let late = [false, true].map(|spectate| harness.arrive("Bo", LinkConditions::FOUL, spectate));
    harness.run(seconds(2.0));
    for player in late.map(|place| &harness.players[place]) {
        assert!(player.notices.contains(&Notice::MatchBegan));
        assert_eq!(player.session.picture().unwrap().known.map.state(brick), TileState::Broken);
    }
}
