//! How a match starts and ends.

use skulk_protocol::{Crew, Phase, Request};
use skulk_replay::Reader;
use skulk_shared::{Angle, EndReason, Tick, Ticks};
use skulk_tests::Weather;

use crate::table::{Table, hall, seconds};

fn with_ada(mut table: Table) -> (Table, usize) {
    let ada = table.seat("Ada", Weather::FAIR);
    table.run(seconds(1.0));
    (table, ada)
}

/// Why each recorded match ended, if it has.
fn reasons(table: &Table) -> Vec<Option<EndReason>> {
    let reason = |replay: &Vec<u8>| {
        let mut reader = Reader::new(&replay[..]).unwrap();
        reader.finish();
        reader.verdict()?.reason
    };
    table.replays.values().map(reason).collect()
}

fn phase_and_level(table: &Table) -> (Phase, String) {
    (table.phase(), table.room.summary().lobby.level)
}

#[test]
fn a_level_that_is_started_while_another_loads_is_the_one_that_is_played() {
    let mut table = Table::new(hall(), 0);
    table.slow_loading = true;
    let (mut table, _) = with_ada(table);
    table.room.set_level("second".into());
    table.room.start();
    table.slow_loading = false;
    table.finish_loading();
    table.run(seconds(2.0));
    assert_eq!((phase_and_level(&table), reasons(&table)), ((Phase::Playing, "second".into()), vec![None]));
}

#[test]
fn a_level_that_is_started_while_a_match_resumes_stops_that_match() {
    let (mut table, _) = with_ada(Table::new(hall(), 0));
    table.restart_and(true, |room| {
        room.set_level("second".into());
        room.start();
    });
    table.run(seconds(2.0));
    assert_eq!(phase_and_level(&table), (Phase::Playing, "second".into()));
    assert_eq!((reasons(&table), table.seatings.len()), (vec![Some(EndReason::Stopped), None], 1));
}

#[test]
fn a_leader_can_go_back_to_the_lobby_while_a_level_loads() {
    let mut table = Table::new(hall(), 0);
    table.slow_loading = true;
    let (mut table, ada) = with_ada(table);
    table.ask(ada, Request::ToLobby);
    table.run(seconds(1.0));
    table.finish_loading();
    table.run(seconds(1.0));
    assert_eq!((table.phase(), table.replays.len()), (Phase::Lobby, 0));
}

#[test]
fn a_time_limit_and_the_count_of_the_crew_outlive_a_restart() {
    let mut table = Table::with(hall(), 0, |charter| charter.bots = 2);
    table.time_limit = Some(Ticks(301));
    let (mut table, ada) = with_ada(table);
    table.ask(ada, Request::Bots(0));
    table.run(seconds(1.0));
    table.restart(true);
    table.run(seconds(10.0));
    assert!(matches!(table.phase(), Phase::Results { reason: EndReason::TimedOut, .. }));
    assert_eq!((table.game().sim().tick(), table.players[ada].lobby().crew), (Tick(301), Crew { people: 1, bots: 2 }));
    table.assert_replays_verify();
}

#[test]
fn a_match_ends_when_nobody_has_touched_their_controls_for_ten_minutes() {
    let (mut table, ada) = with_ada(Table::with(hall(), 0, |charter| charter.bots = 1));
    table.run(seconds(545.0));
    assert!(table.players[ada].was_told("ends in a minute"));
    table.players[ada].controls.aim = Angle::HALF;
    table.run(seconds(599.0));
    assert_eq!(table.phase(), Phase::Playing);
    table.run(seconds(2.0));
    assert_eq!(reasons(&table), [Some(EndReason::Abandoned)]);
}

#[test]
fn a_room_is_told_when_its_level_is_taken_away() {
    let (mut table, ada) = with_ada(Table::with(hall(), 0, |charter| charter.autostart = false));
    table.room.set_levels(["second".to_owned()].into());
    [Request::Level("second".into()), Request::Start].into_iter().for_each(|request| table.ask(ada, request));
    table.run(seconds(1.0));
    assert!(table.players[ada].was_told("no longer offers the level first"));
    assert_eq!(phase_and_level(&table), (Phase::Playing, "second".into()));
}

#[test]
fn a_random_building_of_the_hosts_size_can_be_chosen_once_its_match_is_over() {
    let mut table = Table::with(hall(), 0, |charter| charter.level = "random:40x30".into());
    table.time_limit = Some(Ticks::seconds(4));
    let (mut table, ada) = with_ada(table);
    let same = format!("random:{}:40x30", table.game().sim().seed());
    table.ask(ada, Request::Level(same.clone()));
    table.run(seconds(5.0));
    assert!(table.players[ada].was_denied("no such level"));

    table.ask(ada, Request::Level(same.clone()));
    table.ask(ada, Request::Start);
    table.run(seconds(1.0));
    assert_eq!(table.players[ada].lobby().level, same);
}
