//! Whatever befalls the container, the match goes on.

use std::process::Command;

use serde_json::Value;
use skulk_containers::{Image, Server, docker};
use tempfile::NamedTempFile;

use crate::{BOTS, all_play, start_match, tick};

/// Who plays which thief.
fn seats(room: &Value) -> Vec<String> {
    let members = room["members"].as_array().unwrap().iter();
    let mut seats: Vec<_> = members.map(|member| format!("{} {}", member["key"], member["thief"])).collect();
    seats.sort();
    seats
}

#[test]
fn a_match_outlives_a_kill_a_stop_a_new_container_and_a_cut_network() {
    let Some(image) = Image::under_test() else { return };
    let server = Server::up(&image);
    let invite = server.invite();
    let (bots, first) = start_match(&image, &server);

    let mut before = server.room_when("there is play to lose", |room| tick(room) > 300);
    let mut goes_on = |upset: &str, may_lose: u64| {
        let back = server.room_when(&format!("the room is back after {upset}"), |room| !room["match"].is_null());
        assert!(tick(&back) + may_lose >= tick(&before), "{upset} lost play: from {before} to {back}");
        let playing = |room: &Value| all_play(room) && tick(room) > tick(&back) + 60;
        before = server.room_when(&format!("the bots play on after {upset}"), playing);
        assert_eq!((&before["match"], seats(&before)), (&first["match"], seats(&first)), "after {upset}");
    };

    server.compose(&["kill"]);
    assert_eq!(server.inspect(".State.ExitCode"), "137");
    server.compose(&["start"]);
    goes_on("a kill", 120);

    server.compose(&["stop"]);
    assert_eq!(server.inspect(".State.ExitCode"), "0", "SIGTERM alone must end it");
    image.replay("verify", &server.copy_replay(&first));
    server.compose(&["start"]);
    goes_on("a stop", 0);

    let old = server.container();
    server.compose(&["down"]);
    server.compose(&["up", "--detach", "--no-build"]);
    assert_ne!(server.container(), old);
    assert_eq!(server.invite(), invite);
    goes_on("a new container", 0);

    docker(&["network", "disconnect", &server.network(), &server.container()]);
    server.room_when("the server misses the bots", |room| room["players"] == 0);
    docker(&["network", "connect", &server.network(), &server.container()]);
    goes_on("a cut network", 0);

    let totals = bots.leave();
    assert!(totals["connected"] == BOTS && totals["dropped"] == 0, "{totals}");
    assert!(totals["reconnects"].as_u64() >= Some(4 * BOTS), "{totals}");
    server.compose(&["stop"]);
    image.replay("verify", &server.copy_replay(&first));
}

fn back_up(server: &Server) -> NamedTempFile {
    let backup = NamedTempFile::with_suffix(".tar").unwrap();
    let data = format!("{}:/data/.", server.container());
    let copied = Command::new("docker").args(["cp", &data, "-"]).stdout(backup.reopen().unwrap()).status();
    assert!(copied.unwrap().success());
    backup
}

#[test]
fn a_restore_cuts_back_no_replay() {
    let Some(image) = Image::under_test() else { return };
    let server = Server::up(&image);
    let (_bots, first) = start_match(&image, &server);
    let backup = back_up(&server);
    server.compose(&["stop"]);
    let whole = std::fs::read(server.copy_replay(&first)).unwrap();

    server.copy_in(backup.path());
    assert_eq!(std::fs::read(server.copy_replay(&first)).unwrap(), whole);
}

#[test]
fn a_backup_taken_in_play_brings_back_a_lost_volume_and_its_match_for_any_user() {
    let Some(image) = Image::under_test() else { return };
    let server = Server::up(&image);
    let (_bots, first) = start_match(&image, &server);
    let invite = server.invite();
    let backup = back_up(&server);
    server.compose(&["down", "--volumes"]);

    server.set_overrides("user: '1000:1000'");
    server.compose(&["up", "--no-start", "--no-build"]);
    server.copy_in(backup.path());
    server.compose(&["start"]);

    assert_eq!(server.invite(), invite);
    let room = server.room_when("the bots play on", all_play);
    assert_eq!((&room["match"], seats(&room)), (&first["match"], seats(&first)));
}
