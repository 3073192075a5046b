//! The server is killed or stopped in the middle of a match.

use std::fs;

use serde_json::Value;
use skulk_protocol::Request;
use skulk_session::Notice;
use skulk_tests::party::{Party, stranger};
use skulk_tools::rerun::verify;

use crate::served::{Served, eventually};

pub fn under_way() -> (Served, Party) {
    let served = Served::start(&[]);
    let mut party = Party::default();
    let places = ["Ada", "Bo"].map(|name| party.join(stranger(&served.invite, name)));
    (0..3).for_each(|_| party.until_playing(&places));
    (served, party)
}

fn seen_tick(party: &Party) -> u64 {
    party[0].latest_view().unwrap().tick.0.into()
}

/// By the server's latest start.
fn resumed_tick(served: &Served) -> u64 {
    let line = eventually(|| {
        let log = served.log();
        log.rsplit("starting").next()?.lines().find(|line| line.contains("resumed, and waiting")).map(str::to_owned)
    });
    line.rsplit_once("tick=").unwrap().1.parse().unwrap()
}

#[track_caller]
pub fn assert_goes_on(served: &Served, party: &mut Party, before: &Value) {
    party.until(|party| party[0].reconnects() > 0 && party[1].reconnects() > 0);
    party.until_playing(&[0, 1]);
    let after = served.room();
    assert_eq!((&after["match"], &after["members"]), (&before["match"], &before["members"]));
    (0..2).for_each(|place| party[place].ask(Request::ToLobby));
    party.until(|_| !served.replay(before).with_extension("seats").exists());
    assert!(verify(&served.replay(before)).is_ok());
}

#[test]
fn a_kill_loses_at_most_two_seconds() {
    let (mut served, mut party) = under_way();
    let before = served.room();
    served.restart();
    assert!(resumed_tick(&served) + 120 >= seen_tick(&party));
    assert_goes_on(&served, &mut party, &before);
}

#[test]
#[cfg(unix)]
fn a_stop_in_a_match_or_while_starting_loses_nothing() {
    let (mut served, mut party) = under_way();
    let before = served.room();
    served.process.signal("TERM");
    assert!(served.process.exit().success());
    assert!(verify(&served.replay(&before)).is_ok());

    for _ in 0..3 {
        let starts = served.log().matches("starting").count();
        served.relaunch();
        while served.log().matches("starting").count() == starts {
            std::thread::yield_now();
        }
        served.process.signal("TERM");
        assert!(served.process.exit().success(), "{}", served.log());
    }
    served.restart();
    assert!(resumed_tick(&served) >= seen_tick(&party));
    assert_goes_on(&served, &mut party, &before);
}

#[test]
fn a_match_that_brought_the_server_down_five_times_is_closed_and_its_room_starts_afresh() {
    let (mut served, mut party) = under_way();
    let before = served.room();
    served.process.kill();
    let seats = served.replay(&before).with_extension("seats");
    fs::write(&seats, fs::read_to_string(&seats).unwrap().replace(r#""attempts":0"#, r#""attempts":5"#)).unwrap();

    served.restart();
    party.until(|party| party.guests[0].notices.iter().filter(|notice| **notice == Notice::MatchBegan).count() > 1);
    assert_ne!(served.room()["match"], before["match"]);
    eventually(|| (!seats.exists()).then_some(()));
    assert!(verify(&served.replay(&before)).is_ok());
}

#[test]
#[cfg(unix)]
fn kills_just_after_the_start_cost_no_match() {
    let (mut served, mut party) = under_way();
    let before = served.room();
    served.process.signal("TERM");
    served.process.exit();
    let seats = served.replay(&before).with_extension("seats");
    fs::write(&seats, fs::read_to_string(&seats).unwrap().replace(r#""attempts":0"#, r#""attempts":1"#)).unwrap();

    (0..8).for_each(|_| served.restart());
    assert_goes_on(&served, &mut party, &before);
}

#[test]
#[cfg(unix)]
fn a_damaged_replay_is_kept_as_it_was_found() {
    let (mut served, _party) = under_way();
    let replay = served.replay(&served.room());
    served.process.signal("TERM");
    served.process.exit();
    let mut bytes = fs::read(&replay).unwrap();
    bytes[skulk_tools::open_replay(&replay).unwrap().bookmark().offset as usize + 8] ^= 1;
    fs::write(&replay, &bytes).unwrap();

    served.restart();
    eventually(|| (!replay.with_extension("seats").exists()).then_some(()));
    served.until_logged("the replay is damaged, and is kept as it was found");
    assert_eq!(fs::read(&replay).unwrap(), bytes);
}

#[test]
#[cfg(target_os = "linux")]
fn a_hang_up_is_a_clean_stop_but_not_under_nohup() {
    let (mut served, _party) = under_way();
    let replay = served.replay(&served.room());
    served.launch_under("env --default-signal=HUP");
    served.until_logged("resumed, and waiting");
    served.process.signal("HUP");
    assert!(served.process.exit().success() && verify(&replay).is_ok());

    served.launch_under("nohup");
    served.process.signal("HUP");
    std::thread::sleep(std::time::Duration::from_millis(500));
    assert!(served.run(&["status"]).status.success());
}

/// A pipe with no writer stands for replays that take very long to read.
#[test]
#[cfg(unix)]
fn a_new_match_does_not_wait_for_those_being_resumed() {
    let unfinished = |data: &std::path::Path| {
        fs::create_dir(data.join("replays")).unwrap();
        for room in 0..=std::thread::available_parallelism().unwrap().get() {
            let file = data.join(format!("replays/20270101-000000-{room:08x}"));
            let seating = format!(r#"{{"room": "old {room}", "level": "hall", "seats": []}}"#);
            fs::write(file.with_extension("seats"), seating).unwrap();
            assert!(std::process::Command::new("mkfifo").arg(file.with_extension("skulk")).status().unwrap().success());
        }
    };
    let served = Served::start_on(unfinished, &[]);
    let mut party = Party::default();
    let ada = party.join(stranger(&served.invite, "Ada"));
    party.until_playing(&[ada]);
    assert!(served.json(&["admin", "rooms"]).iter().any(|room| room["room"] == "old 0" && room["phase"] == "paused"));
}
