//! The server is killed or stopped in the middle of a match.

use std::fs;

use serde_json::Value;
use skulk_net::{Notice, Request};
use skulk_server::rerun::verify;
use skulk_tests::party::{Party, stranger};

use crate::served::{Served, eventually};

fn under_way() -> (Served, Party) {
    let (served, mut party) = (Served::start(&[]), Party::default());
    let places = ["Ada", "Bo"].map(|name| party.join(stranger(&served.invite, name)));
    (0..3).for_each(|_| party.until_playing(&places));
    (served, party)
}

fn seen_tick(party: &Party) -> u64 {
    party[0].latest_view().unwrap().tick.0.into()
}

fn resumed_tick(served: &Served) -> u64 {
    let line =
        eventually(|| served.log().lines().rfind(|line| line.contains("resumed, and waiting")).map(str::to_owned));
    line.rsplit_once("tick=").unwrap().1.parse().unwrap()
}

#[track_caller]
fn assert_goes_on(served: &Served, party: &mut Party, before: &Value) {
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
fn a_match_that_brought_the_server_down_is_closed_and_its_room_starts_afresh() {
    let (mut served, mut party) = under_way();
    let before = served.room();
    served.process.kill();
    let seats = served.replay(&before).with_extension("seats");
    fs::write(&seats, fs::read_to_string(&seats).unwrap().replace(r#""tried":false"#, r#""tried":true"#)).unwrap();

    served.restart();
    party.until(|party| party.guests[0].notices.iter().filter(|notice| **notice == Notice::MatchBegan).count() > 1);
    assert_ne!(served.room()["match"], before["match"]);
    assert!(verify(&served.replay(&before)).is_ok() && !seats.exists());
}
