//! No player can fill the disk, and honest play is all recorded.

use skulk_protocol::{Name, Phase, Request};
use skulk_replay::Reader;
use skulk_room::{RecordingQuota, Room};
use skulk_shared::Order;
use skulk_tests::Weather;

use crate::table::{Table, hall, seconds};

/// The leader makes these requests in turn, 20 a second.
fn repeat(table: &mut Table, requests: &[Request], time: usize) {
    for request in requests.iter().cycle().take(20 * time) {
        table.ask(0, request.clone());
        table.run(seconds(0.05));
    }
}

#[test]
fn false_starts_soon_leave_no_replay_and_the_next_real_match_does() {
    let mut table = Table::new(hall(), 0);
    table.seat("Eve", Weather::FAIR);
    repeat(&mut table, &[Request::Start, Request::ToLobby], 170);
    assert!(table.loaded.len() <= 171, "{} matches were loaded", table.loaded.len());
    assert_eq!(table.replays.len(), 12);

    table.ask(0, Request::Start);
    table.run(seconds(12.0));
    table.finish();
    assert!(table.replays.contains_key(table.loaded.last().unwrap()) && table.seatings.is_empty());
}

#[test]
fn a_new_room_and_a_new_key_gain_nothing() {
    let mut table = Table::new(hall(), 0);
    for _ in 0..40 {
        let eve = table.seat("Eve", Weather::FAIR);
        table.run(seconds(0.1));
        table.quit(eve);
        table.run(seconds(0.1));
        table.room = Room::new(Name::main_room(), table.charter.clone());
    }
    assert_eq!((table.loaded.len(), table.replays.len()), (40, 10));

    table.address = "192.0.2.1".parse().unwrap();
    table.seat("Ada", Weather::FAIR);
    table.run(seconds(0.1));
    assert_eq!(table.replays.len(), 11);
}

#[test]
fn honest_retries_start_at_once_and_are_all_kept() {
    let mut table = Table::new(hall(), 0);
    table.seat("Ada", Weather::FAIR);
    for (number, length) in [2.0; 8].into_iter().chain([11.0; 20]).enumerate() {
        table.run(seconds(length));
        table.ask(0, Request::Start);
        table.run(seconds(0.2));
        assert_eq!((table.phase(), table.replays.len()), (Phase::Playing, number + 2));
    }
}

#[test]
fn a_clean_stop_keeps_a_match_that_was_held_back() {
    let mut table = Table::new(hall(), 0);
    table.seat("Eve", Weather::FAIR);
    repeat(&mut table, &[Request::Start, Request::ToLobby], 15);
    table.ask(0, Request::Start);
    table.run(seconds(3.0));
    let (id, tick) = (table.loaded.last().unwrap().clone(), table.game().sim().tick());
    assert!(!table.replays.contains_key(&id));
    table.restart(true);
    assert_eq!(table.room.summary().playing, Some((id, tick)));
}

#[test]
fn churn_adds_little_to_a_replay_or_its_seating_and_keeps_no_person_out() {
    let mut table = Table::new(hall(), 0);
    table.seat("Eve", Weather::FAIR);
    repeat(&mut table, &[Request::Ready(true), Request::Ready(false)], 5);
    assert!(table.seatings_written <= 2, "{}", table.seatings_written);

    let churn = [Request::Bots(15), Request::Bots(0)];
    repeat(&mut table, &churn, 12);
    table.seat("Ada", Weather::FAIR);
    repeat(&mut table, &churn, 3);
    assert!(table.game().crew().values().any(|name| name == "Ada"));
    let joins = table.finish().0.iter().filter(|order| matches!(order, Order::Join { .. })).count();
    assert!(joins <= 48 + 10 && table.seatings_written <= 20, "{joins} joins, {} seatings", table.seatings_written);
}

#[test]
fn an_address_records_only_its_share_and_play_goes_on() {
    const SHARE: usize = 2 << 20;
    let mut table = Table::with(hall(), 0, |charter| charter.recording_quota = RecordingQuota::new(1).into());
    table.address = "192.0.2.1".parse().unwrap();
    let eve = table.seat("Eve", Weather::FAIR);
    while !table.players[eve].was_told("is not recorded") {
        assert!(table.loaded.len() < SHARE / 4096);
        table.ask(eve, Request::Start);
        table.run(seconds(10.5));
    }
    let on_disk: usize = table.replays.values().map(|replay| replay.len().next_multiple_of(4096)).sum();
    assert!((SHARE / 2..SHARE * 11 / 10).contains(&on_disk), "{on_disk}");
    assert!(table.phase() == Phase::Playing && table.seatings.is_empty());
    assert!(table.over_quota.iter().eq(table.loaded.last()));
    let last = table.replays.values().last().unwrap();
    assert_eq!(Reader::new(&last[..]).unwrap().finish(), skulk_replay::Ending::Closed);

    table.address = "192.0.2.2".parse().unwrap();
    table.seat("Ada", Weather::FAIR);
    table.ask(eve, Request::Start);
    table.run(seconds(30.0));
    assert!(table.seatings.contains_key(table.loaded.last().unwrap()) && table.over_quota.is_empty());
}
