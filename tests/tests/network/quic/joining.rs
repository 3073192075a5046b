use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, UdpSocket};
use std::time::{Duration, Instant};

use skulk_net::{Join, JoinError};
use skulk_protocol::{Fingerprint, Invite, Phase, Refusal, Request};
use skulk_session::Notice;
use skulk_tests::party::{PATIENCE, Party, stranger};
use skulk_tools::rerun::verify;

use super::hosted;

fn failure(join: Join) -> Option<JoinError> {
    let mut party = Party::default();
    party.join(join);
    party.failure(0).cloned()
}

#[test]
fn a_wrong_code_or_certificate_is_named() {
    let hosted = hosted(|_| ());
    let right = hosted.server.invite();
    let fails = |invite: Invite| failure(stranger(&invite, "Ada"));
    assert_eq!(fails(Invite { code: None, ..right.clone() }), Some(JoinError::Refused(Refusal::CodeNeeded)));
    assert_eq!(
        fails(Invite { code: "guess".parse().ok(), ..right.clone() }),
        Some(JoinError::Refused(Refusal::WrongCode))
    );
    let forged = Invite { key: Some(Fingerprint::of(b"another")), ..right.clone() };
    assert_eq!(
        fails(forged),
        Some(JoinError::WrongCertificate { address: right.address(), found: right.key.unwrap() })
    );
    let lower_case = right.code.as_ref().and_then(|code| code.as_str().to_lowercase().parse().ok());
    assert_eq!(fails(Invite { code: lower_case, ..right }), None);
}

#[test]
fn a_bare_address_is_pinned_and_another_server_there_is_refused() {
    let player = tempfile::tempdir().unwrap();
    let first = hosted(|settings| settings.public = true);
    let relay = skulk_tests::relay::Relay::new(&first.server.invite(), skulk_tests::LinkConditions::FAIR);
    let join = |invite: Invite| Join { data: Some(player.path().into()), ..stranger(&invite, "Ada") };
    let bare = Invite { key: None, ..relay.invite() };
    assert_eq!(failure(join(bare.clone())), None);

    let second = hosted(|settings| settings.public = true);
    relay.redirect(second.server.address());
    let changed = failure(join(bare.clone())).unwrap().to_string();
    assert!(changed.contains("has changed") && changed.contains("pins.txt"), "{changed}");
    assert_eq!(failure(join(Invite { key: second.server.invite().key, ..bare.clone() })), None);
    assert_eq!(failure(join(bare)), None);
}

#[test]
fn localhost_is_either_loopback_and_silence_names_the_addresses_tried() {
    let loopbacks: [IpAddr; 2] = [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
    let usable: Vec<_> = loopbacks.into_iter().filter(|ip| UdpSocket::bind((*ip, 0)).is_ok()).collect();
    // The port is held, in silence, on whichever loopback has no server.
    let hush = |port| usable.iter().filter_map(|ip| UdpSocket::bind((*ip, port)).ok()).collect::<Vec<_>>();
    for ip in &usable {
        let hosted = hosted(|settings| settings.listen.set_ip(*ip));
        let _others = hush(hosted.server.address().port());
        assert_eq!(failure(stranger(&Invite { host: "localhost".into(), ..hosted.server.invite() }, "Ada")), None);
    }
    let silent = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = silent.local_addr().unwrap().port();
    let _others = hush(port);
    let message = failure(stranger(&Invite::at("localhost", port).unwrap(), "Ada")).unwrap().to_string();
    assert!(message.starts_with(&format!("no answer from 127.0.0.1:{port} or [::1]:{port}:")), "{message}");
}

#[test]
fn a_full_server_opens_no_more_rooms() {
    let hosted = hosted(|settings| settings.max_rooms = 2);
    let mut party = Party::default();
    let rooms = ["a", "b", "c", "a"].map(|room| Invite { room: room.parse().unwrap(), ..hosted.server.invite() });
    let failures = rooms.map(|invite| party.join(stranger(&invite, "Ada"))).map(|place| party.failure(place).cloned());
    assert_eq!(failures, [None, None, Some(JoinError::Refused(Refusal::ServerFull)), None]);
}

#[test]
fn no_room_passes_for_another() {
    let hosted = hosted(|_| ());
    let mut party = Party::default();
    for room in ["MAIN", "ma\u{200b}in", "main\u{200f}", "m\u{430}in", "main"] {
        let place = party.join(stranger(&Invite { room: room.parse().unwrap(), ..hosted.server.invite() }, "Ada"));
        let lobby = party[place].lobby().unwrap();
        assert_eq!((lobby.room.as_str(), lobby.members.len()), ("main", place + 1));
    }
}

#[test]
fn a_finished_replay_can_be_fetched_and_an_unfinished_one_cannot() {
    let hosted = hosted(|_| ());
    let player = tempfile::tempdir().unwrap();
    let mut party = Party::default();
    let ada = party.join(Join { data: Some(player.path().into()), ..stranger(&hosted.server.invite(), "Ada") });
    party.until_playing(&[ada]);
    [Request::FetchReplay, Request::ToLobby, Request::FetchReplay]
        .into_iter()
        .for_each(|request| party[ada].ask(request));
    party.until(|party| party.guests[ada].notices.iter().any(|notice| matches!(notice, Notice::ReplaySaved(_))));

    let [_, Notice::Denied(_), Notice::ReplaySaved(saved), ..] = &party.guests[ada].notices[..] else {
        panic!("{:?}", party.guests[ada].notices)
    };
    verify(saved).unwrap();
    let original = hosted.data.path().join("replays").join(saved.file_name().unwrap());
    assert_eq!(std::fs::read(saved).unwrap(), std::fs::read(original).unwrap());
}

/// The file is many times a stream's window, and several of the blocks in which it is read and written.
#[test]
fn a_large_replay_comes_whole_while_the_next_match_is_played() {
    let hosted = hosted(|_| ());
    let player = tempfile::tempdir().unwrap();
    let mut party = Party::default();
    let ada = party.join(Join { data: Some(player.path().into()), ..stranger(&hosted.server.invite(), "Ada") });
    let fetch = |party: &mut Party| {
        let saved = |party: &Party| {
            party.guests[ada].notices.iter().find_map(|notice| match notice {
                Notice::ReplaySaved(path) => Some(path.clone()),
                _ => None,
            })
        };
        party.guests[ada].notices.clear();
        party[ada].ask(Request::FetchReplay);
        party.until(|party| saved(party).is_some());
        saved(party).unwrap()
    };
    party.until_playing(&[ada]);
    party[ada].ask(Request::ToLobby);
    let saved = fetch(&mut party);
    std::fs::remove_file(&saved).unwrap();
    let large = Vec::from_iter((0..1_000_000_u32).flat_map(u32::to_le_bytes));
    std::fs::write(hosted.data.path().join("replays").join(saved.file_name().unwrap()), &large).unwrap();

    party[ada].ask(Request::Start);
    party.until_playing(&[ada]);
    assert!(std::fs::read(fetch(&mut party)).unwrap() == large);
    assert_eq!(party[ada].reconnects(), 0);
}

#[test]
fn a_player_who_has_a_replay_already_is_not_told_that_there_is_none() {
    let hosted = hosted(|_| ());
    let mut party = Party::default();
    let ada = party.join(Join { data: Some(hosted.data.path().into()), ..stranger(&hosted.server.invite(), "Ada") });
    party.until_playing(&[ada]);
    party[ada].ask(Request::ToLobby);
    party.until(|party| party[ada].lobby().is_some_and(|lobby| lobby.phase == Phase::Lobby));
    // Far more than can be under way when the client stops the stream.
    let replay = hosted.data.path().join("replays").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let replay = replay.filter(|path| path.extension().is_some_and(|end| end == "skulk")).last().unwrap();
    std::fs::File::options().write(true).open(replay).unwrap().set_len(4 << 20).unwrap();

    // The server takes up a second request only when it has done with the first.
    let saved =
        |party: &Party| party.guests[ada].notices.iter().filter(|it| matches!(it, Notice::ReplaySaved(_))).count();
    let end = Instant::now() + PATIENCE;
    while saved(&party) < 3 && Instant::now() < end {
        party[ada].ask(Request::FetchReplay);
        party.play(Duration::from_millis(100));
    }
    assert!(saved(&party) >= 3);
    assert!(!party.guests[ada].notices.iter().any(|notice| matches!(notice, Notice::Denied(_))));
}
