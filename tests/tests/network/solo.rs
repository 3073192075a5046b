//! A solo room, and its one client in memory.

use std::path::Path;
use std::time::{Duration, Instant};

use skulk_host::{Settings, SoloRoom};
use skulk_net::{Client, JoinError, Link};
use skulk_protocol::{Phase, Refusal, Request};
use skulk_session::Notice;
use skulk_tests::party::PATIENCE;
use skulk_tools::rerun::verify;

fn until(client: &mut Client, mut is_done: impl FnMut(&mut Client) -> bool) {
    let end = Instant::now() + PATIENCE;
    while !is_done(client) {
        assert!(Instant::now() < end);
        std::thread::sleep(Duration::from_millis(10));
        client.update(Instant::now(), Default::default());
    }
}

fn playing(data: &Path) -> (SoloRoom, Client) {
    let room = SoloRoom::open(&Settings { level: "tutorial".into(), bots: 1, ..Settings::hosting(data) }).unwrap();
    let mut client = room.join("Ada".parse().unwrap());
    until(&mut client, |client| client.tally().snapshots > 10);
    (room, client)
}

#[test]
fn it_starts_at_once_and_leaves_only_a_replay() {
    let data = tempfile::tempdir().unwrap();
    let (room, mut client) = playing(data.path());
    assert_eq!((client.lobby().unwrap().phase, client.latest_view().unwrap().thieves.len()), (Phase::Playing, 2));

    drop(room);
    let entries = ["", "replays"].into_iter().flat_map(|folder| data.path().join(folder).read_dir().unwrap());
    let files: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect();
    assert_eq!(files.len(), 1, "{files:?}");
    verify(&files[0]).unwrap();
    until(&mut client, |client| *client.link() == Link::Failed(JoinError::Refused(Refusal::Closed)));
}

#[test]
fn between_matches_it_gives_the_replay_and_offers_a_new_file() {
    let data = tempfile::tempdir().unwrap();
    let (_room, mut client) = playing(data.path());
    client.ask(Request::ToLobby);
    until(&mut client, |client| client.lobby().unwrap().phase == Phase::Lobby);
    client.ask(Request::FetchReplay);
    let is_whole_replay = |notice: &Notice| matches!(notice, Notice::ReplaySaved(path) if verify(path).is_ok());
    until(&mut client, |client| client.take_notices().iter().any(is_whole_replay));

    std::fs::write(data.path().join("levels/shed.toml"), "map = 'P$X'").unwrap();
    until(&mut client, |client| client.lobby().unwrap().levels.contains(&"shed".to_owned()));
}
