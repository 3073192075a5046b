//! No player can fill the disk, and honest play is all recorded.

use skulk_protocol::{Name, Phase, Request};
use skulk_replay::Reader;
use skulk_room::{RecordingQuota, Room};
use skulk_shared::Order;
use skulk_tests::LinkConditions;

use crate::harness::{Harness, hall, seconds};

/// The leader makes these requests in turn, 20 a second.
fn repeat(harness: &mut Harness, requests: &[Request], time: usize) {
    for request in requests.iter().cycle().take(20 * time) {
        harness.ask(0, request.clone());
        harness.run(seconds(0.05));
    }
}

#[test]
fn false_starts_soon_leave_no_replay_and_the_next_real_match_does() {
    let mut harness = Harness::new(hall(), 0);
    harness.seat("Eve", LinkConditions::FAIR);
    repeat(&mut harness, &[Request::Start, Request::ToLobby], 170);
    assert!(harness.loaded.len() <= 171, "{} matches were loaded", harness.loaded.len());
    assert_eq!(harness.replays.len(), 12);

    harness.ask(0, Request::Start);
    harness.run(seconds(12.0));
    harness.finish();
    assert!(harness.replays.contains_key(harness.loaded.last().unwrap()) && harness.seatings.is_empty());
}

#[test]
fn a_new_room_and_a_new_key_gain_nothing() {
    let mut harness = Harness::new(hall(), 0);
    for _ in 0..40 {
        let eve = harness.seat("Eve", LinkConditions::FAIR);
        harness.run(seconds(0.1));
        harness.quit(eve);
        harness.run(seconds(0.1));
        harness.room = Room::new(Name::main_room(), harness.config.clone());
    }
    assert_eq!((harness.loaded.len(), harness.replays.len()), (40, 10));

    harness.address = "192.0.2.1".parse().unwrap();
    harness.seat("Ada", LinkConditions::FAIR);
    harness.run(seconds(0.1));
    assert_eq!(harness.replays.len(), 11);
}

#[test]
fn honest_retries_start_at_once_and_are_all_kept() {
    let mut harness = Harness::new(hall(), 0);
    harness.seat("Ada", LinkConditions::FAIR);
    for (number, length) in [2.0; 8].into_iter().chain([11.0; 20]).enumerate() {
        harness.run(seconds(length));
        harness.ask(0, Request::Start);
        harness.run(seconds(0.2));
        assert_eq!((harness.phase(), harness.replays.len()), (Phase::Playing, number + 2));
    }
}

#[test]
fn a_clean_stop_keeps_a_match_that_was_held_back() {
    let mut harness = Harness::new(hall(), 0);
    harness.seat("Eve", LinkConditions::FAIR);
    repeat(&mut harness, &[Request::Start, Request::ToLobby], 15);
    harness.ask(0, Request::Start);
    harness.run(seconds(3.0));
    let id = harness.loaded.last().unwrap().clone();
    let tick = harness.game().sim().tick();
    assert!(!harness.replays.contains_key(&id));
    harness.restart(true);
    assert_eq!(harness.room.summary().playing, Some((id, tick)));
}

#[test]
fn churn_adds_little_to_a_replay_or_its_seating_and_keeps_no_person_out() {
    let mut harness = Harness::new(hall(), 0);
    harness.seat("Eve", LinkConditions::FAIR);
    repeat(&mut harness, &[Request::Ready(true), Request::Ready(false)], 5);
    assert!(harness.seatings_written <= 2, "{}", harness.seatings_written);

    let churn = [Request::Bots(15), Request::Bots(0)];
    repeat(&mut harness, &churn, 12);
    harness.seat("Ada", LinkConditions::FAIR);
    repeat(&mut harness, &churn, 3);
    assert!(harness.game().crew().values().any(|name| name == "Ada"));
    let joins = harness.finish().0.iter().filter(|order| matches!(order, Order::Join { .. })).count();
    assert!(joins <= 48 + 10 && harness.seatings_written <= 20, "{joins} joins, {} seatings", harness.seatings_written);
}

#[test]
fn an_address_records_only_its_share_and_play_goes_on() {
    const SHARE: usize = 2 << 20;
    let mut harness = Harness::with(hall(), 0, |config| config.recording_quota = RecordingQuota::new(1).into());
    harness.address = "192.0.2.1".parse().unwrap();
    let eve = harness.seat("Eve", LinkConditions::FAIR);
    while !harness.players[eve].was_told("is not recorded") {
        assert!(harness.loaded.len() < SHARE / 4096);
        harness.ask(eve, Request::Start);
        harness.run(seconds(10.5));
    }
    let on_disk: usize = harness.replays.values().map(|replay| replay.len().next_multiple_of(4096)).sum();
    assert!((SHARE / 2..SHARE * 11 / 10).contains(&on_disk), "{on_disk}");
    assert!(harness.phase() == Phase::Playing && harness.seatings.is_empty());
    assert!(harness.over_quota.iter().eq(harness.loaded.last()));
    let last = harness.replays.values().last().unwrap();
    assert_eq!(Reader::new(&last[..]).unwrap().finish(), skulk_replay::Ending::Closed);

    harness.address = "192.0.2.2".parse().unwrap();
    harness.seat("Ada", LinkConditions::FAIR);
    harness.ask(eve, Request::Start);
    harness.run(seconds(30.0));
    assert!(harness.seatings.contains_key(harness.loaded.last().unwrap()) && harness.over_quota.is_empty());
}
