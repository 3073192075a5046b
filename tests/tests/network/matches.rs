//! How a match starts and ends.

use skulk_protocol::{Crew, Phase, Request};
use skulk_replay::Reader;
use skulk_shared::{Angle, EndReason, Tick, Ticks};
use skulk_tests::LinkConditions;

use crate::harness::{Harness, hall, seconds};

fn with_ada(mut harness: Harness) -> (Harness, usize) {
    let ada = harness.seat("Ada", LinkConditions::FAIR);
    harness.run(seconds(1.0));
    (harness, ada)
}

/// Why each recorded match ended, if it has.
fn reasons(harness: &Harness) -> Vec<Option<EndReason>> {
    let reason = |replay: &Vec<u8>| {
        let mut reader = Reader::new(&replay[..]).unwrap();
        reader.finish();
        reader.verdict()?.reason
    };
    harness.replays.values().map(reason).collect()
}

fn phase_and_level(harness: &Harness) -> (Phase, String) {
    (harness.phase(), harness.room.summary().lobby.level)
}

#[test]
fn a_level_that_is_started_while_another_loads_is_the_one_that_is_played() {
    let mut harness = Harness::new(hall(), 0);
    harness.slow_loading = true;
    let (mut harness, _) = with_ada(harness);
    harness.room.set_level("second".into());
    harness.room.start();
    harness.slow_loading = false;
    harness.finish_loading();
    harness.run(seconds(2.0));
    assert_eq!((phase_and_level(&harness), reasons(&harness)), ((Phase::Playing, "second".into()), vec![None]));
}

#[test]
fn a_level_that_is_started_while_a_match_resumes_stops_that_match() {
    let (mut harness, _) = with_ada(Harness::new(hall(), 0));
    harness.restart_and(true, |room| {
        room.set_level("second".into());
        room.start();
    });
    harness.run(seconds(2.0));
    assert_eq!(phase_and_level(&harness), (Phase::Playing, "second".into()));
    assert_eq!((reasons(&harness), harness.seatings.len()), (vec![Some(EndReason::Stopped), None], 1));
}

#[test]
fn a_leader_can_go_back_to_the_lobby_while_a_level_loads() {
    let mut harness = Harness::new(hall(), 0);
    harness.slow_loading = true;
    let (mut harness, ada) = with_ada(harness);
    harness.ask(ada, Request::ToLobby);
    harness.run(seconds(1.0));
    harness.finish_loading();
    harness.run(seconds(1.0));
    assert_eq!((harness.phase(), harness.replays.len()), (Phase::Lobby, 0));
}

#[test]
fn a_time_limit_and_the_count_of_the_crew_outlive_a_restart() {
    let mut harness = Harness::with(hall(), 0, |config| config.bots = 2);
    harness.time_limit = Some(Ticks(301));
    let (mut harness, ada) = with_ada(harness);
    harness.ask(ada, Request::Bots(0));
    harness.run(seconds(1.0));
    harness.restart(true);
    harness.run(seconds(10.0));
    assert!(matches!(harness.phase(), Phase::Results { reason: EndReason::TimedOut, .. }));
    assert_eq!(
        (harness.game().sim().tick(), harness.players[ada].lobby().crew),
        (Tick(301), Crew { people: 1, bots: 2 })
    );
    harness.assert_replays_verify();
}

#[test]
fn a_match_ends_when_nobody_has_touched_their_controls_for_ten_minutes() {
    let (mut harness, ada) = with_ada(Harness::with(hall(), 0, |config| config.bots = 1));
    harness.run(seconds(545.0));
    assert!(harness.players[ada].was_told("ends in a minute"));
    harness.players[ada].controls.aim = Angle::HALF;
    harness.run(seconds(599.0));
    assert_eq!(harness.phase(), Phase::Playing);
    harness.run(seconds(2.0));
    assert_eq!(reasons(&harness), [Some(EndReason::Abandoned)]);
}

#[test]
fn a_room_is_told_when_its_level_is_taken_away() {
    let (mut harness, ada) = with_ada(Harness::with(hall(), 0, |config| config.autostart = false));
    harness.room.set_levels(["second".to_owned()].into());
    [Request::Level("second".into()), Request::Start].into_iter().for_each(|request| harness.ask(ada, request));
    harness.run(seconds(1.0));
    assert!(harness.players[ada].was_told("no longer offers the level first"));
    assert_eq!(phase_and_level(&harness), (Phase::Playing, "second".into()));
}

#[test]
fn a_random_building_of_the_hosts_size_can_be_chosen_once_its_match_is_over() {
    let mut harness = Harness::with(hall(), 0, |config| config.level = "random:40x30".into());
    harness.time_limit = Some(Ticks::seconds(4));
    let (mut harness, ada) = with_ada(harness);
    let same = format!("random:{}:40x30", harness.game().sim().seed());
    harness.ask(ada, Request::Level(same.clone()));
    harness.run(seconds(5.0));
    assert!(harness.players[ada].was_denied("no such level"));

    harness.ask(ada, Request::Level(same.clone()));
    harness.ask(ada, Request::Start);
    harness.run(seconds(1.0));
    assert_eq!(harness.players[ada].lobby().level, same);
}
