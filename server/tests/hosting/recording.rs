//! The replays folder, when its disk runs low or somebody else changes it.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use skulk_room::game::Game;
use skulk_shared::Seed;
use skulk_tests::party::{Party, stranger};
use skulk_tools::rerun::verify;

use crate::crashes::{assert_goes_on, under_way};
use crate::served::{HALL, Served, WITH_METRICS, eventually, succeeds};

#[test]
#[cfg(unix)]
fn a_match_on_a_nearly_full_disk_is_held_and_outlives_a_restart() {
    let served = Served::start(&[&WITH_METRICS[..], &[("SKULK_MIN_FREE", &u32::MAX.to_string())]].concat());
    let mut served = served;
    let mut party = Party::default();
    let places = ["Ada", "Bo"].map(|name| party.join(stranger(&served.invite, name)));
    party.until_playing(&places);
    assert!(succeeds(served.run(&["status"])).contains("not recording, since the disk is nearly full"));
    assert_eq!(served.metric(r#"skulk_not_recording{cause="low_disk"}"#), 1.0);
    assert!(served.metric("skulk_held_replay_bytes") > 0.0 && served.log().contains("nearly full"));
    assert_eq!(served.data().join("replays").read_dir().unwrap().count(), 0);

    let before = served.room();
    served.process.signal("TERM");
    served.process.exit();
    served.restart();
    assert_goes_on(&served, &mut party, &before);
}

#[test]
#[cfg(unix)]
fn a_folder_that_is_gone_is_named_and_then_filled_again() {
    let (mut served, mut party) = under_way();
    let before = served.room();
    let folder = served.data().join("replays");
    served.process.signal("STOP");
    fs::remove_dir_all(&folder).unwrap();
    fs::write(&folder, "a file in its place").unwrap();
    served.process.signal("CONT");
    party.until(|_| served.json(&["status"])[0]["not_recording"] == "unwritable");
    served.until_logged("the replays folder cannot be written to");

    fs::remove_file(&folder).unwrap();
    party.until(|_| served.json(&["status"])[0]["recording"] == true);
    served.restart();
    assert_goes_on(&served, &mut party, &before);
}

#[test]
#[cfg(unix)]
fn a_stop_loses_no_match_to_a_folder_that_cannot_be_written() {
    let (mut served, mut party) = under_way();
    let before = served.room();
    let folder = served.data().join("replays");
    served.process.signal("STOP");
    fs::remove_dir_all(&folder).unwrap();
    fs::write(&folder, "a file in its place").unwrap();
    served.process.signal("CONT");
    served.process.signal("TERM");
    served.process.exit();

    fs::remove_file(&folder).unwrap();
    served.restart();
    assert_goes_on(&served, &mut party, &before);
    assert!(!served.data().join("rescued").exists());
}

#[test]
fn old_replays_go_only_when_asked_and_only_the_servers_own() {
    let replay = |started| {
        let mut game = Game::recorded(skulk_levels::parse("hall.toml", HALL).unwrap().into(), Seed(1), started);
        game.close();
        game.take_replay()
    };
    let live = replay("2020-01-02T03:04:05Z".parse().ok());
    let simulated = replay(None);
    let files = [
        ("20200102-030405-0000000a.skulk", &live[..], 8),
        ("20200102-030405-0000000b.skulk", &live, 6),
        ("20200102-030405-0000000c.skulk", &simulated, 8),
        ("20200102-030405-0000000d.skulk", b"no replay", 8),
        ("20200102-030405-0000000a copy.skulk", &live, 8),
        ("favourite.skulk", &live, 8),
        ("notes.seats", b"mine", 8),
    ];
    let fill = |data: &Path| {
        fs::create_dir(data.join("replays")).unwrap();
        for (name, bytes, days) in files {
            let path = data.join("replays").join(name);
            fs::write(&path, bytes).unwrap();
            let then = SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60);
            File::options().write(true).open(path).unwrap().set_modified(then).unwrap();
        }
    };
    let keeping = Served::start_on(fill, &[]);
    let pruning = Served::start_on(fill, &[("SKULK_KEEP_REPLAYS", "7")]);
    eventually(|| (!pruning.data().join("replays").join(files[0].0).exists()).then_some(()));
    succeeds(pruning.run(&["status"]));
    assert!(verify(&pruning.data().join("replays/favourite.skulk")).is_ok());
    assert_eq!([keeping, pruning].map(|served| served.data().join("replays").read_dir().unwrap().count()), [7, 6]);
}

#[test]
fn a_stopped_match_is_not_listed_as_a_time_out() {
    let (served, mut party) = under_way();
    let replay = served.replay(&served.room());
    succeeds(served.run(&["admin", "level", "hall", "--now"]));
    party.until(|_| !replay.with_extension("seats").exists());

    let listed = served.json(&["replay", "list"]).into_iter().find(|entry| entry["file_is"] == "whole").unwrap();
    assert!(listed["outcome"] == "time_up" && listed["reason"] == "stopped", "{listed}");
    for command in ["info", "explain"] {
        let text = succeeds(served.run(&["replay", command, replay.to_str().unwrap()]));
        assert!(text.contains("stopped") && !text.contains("time_up"), "{text}");
    }
}
