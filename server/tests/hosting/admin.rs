use std::fs;

use serde_json::json;
use skulk_net::{Join, JoinError};
use skulk_protocol::{Invite, Refusal, Request};
use skulk_session::Notice;
use skulk_tests::party::{Party, stranger};

use crate::served::{Served, fails, program, succeeds};

pub fn refusal(party: &Party, place: usize) -> Option<Refusal> {
    party.failure(place).map(|error| if let JoinError::Refused(refusal) = error { *refusal } else { panic!("{error}") })
}

pub fn heard(party: &Party, place: usize, words: &str) -> bool {
    let said = |notice: &Notice| matches!(notice, Notice::Chat { from: None, text } if text.as_str().contains(words));
    party.guests[place].notices.iter().any(said)
}

#[test]
fn rooms_say_kick_and_stop() {
    let mut served = Served::start(&[]);
    let mut party = Party::default();
    let den = Invite { room: "Логово".parse().unwrap(), ..served.invite.clone() };
    let [ada, other_ada] = [&served.invite, &den].map(|invite| party.join(stranger(invite, "Ada")));
    party.join(Join { spectate: true, ..stranger(&served.invite, "\"Sid\" {x}") });
    party.until_playing(&[ada, other_ada]);

    let rooms = served.json(&["admin", "rooms"]);
    let brief: Vec<_> =
        rooms.iter().map(|room| json!([room["room"], room["phase"], room["players"], room["spectators"]])).collect();
    assert_eq!(brief, [json!(["main", "playing", 1, 1]), json!(["Логово", "playing", 1, 0])]);
    assert!(rooms[0]["tick"].as_u64() > Some(0) && served.replay(&rooms[0]).exists());
    assert!(succeeds(served.run(&["admin", "rooms"])).contains("\"Sid\" {x}"));
    assert_eq!(served.json(&["admin", "rooms", "--room", "логово"])[0]["room"], "Логово");
    assert_eq!(served.json(&["admin", "--room", "main", "rooms"]).len(), 1);
    fails(served.run(&["admin", "rooms", "--room", "attic"]), 1, "there is no room");
    fails(served.run(&["admin", "stop", "--room", "main"]), 2, "takes no --room");

    succeeds(served.run(&["admin", "say", "closing", "soon"]));
    party.until(|party| heard(party, ada, "closing soon") && heard(party, other_ada, "closing soon"));
    fails(served.run(&["admin", "say", "\u{1b}[2J"]), 1, "control character");
    fails(served.run(&["admin", "kick", "Ada"]), 1, "2 players are called");
    fails(served.run(&["admin", "kick", "\u{1b}[2J"]), 1, "nobody here is called `\u{fffd}[2J`");
    succeeds(served.run(&["admin", "kick", "Ada", "--room", "Логово"]));
    party.until(|party| refusal(party, other_ada) == Some(Refusal::Kicked));

    succeeds(served.run(&["admin", "stop"]));
    assert!(served.process.exit().success());
    assert!(!served.log().contains(|character: char| character.is_control() && character != '\n'));
}

#[test]
fn a_kicked_player_is_out_of_the_server_with_all_their_windows() {
    let served = Served::start(&[]);
    let mut party = Party::default();
    let home = tempfile::tempdir().unwrap();
    let eve_in = |room: &str| {
        let invite = Invite { room: room.parse().unwrap(), ..served.invite.clone() };
        Join { data: Some(home.path().into()), ..stranger(&invite, "Eve") }
    };
    let windows = ["a", "a", "b"].map(|room| party.join(eve_in(room)));
    succeeds(served.run(&["admin", "kick", "eve"]));
    party.until(|party| windows.iter().all(|window| refusal(party, *window) == Some(Refusal::Kicked)));
    for room in ["a", "c"] {
        let back = party.join(eve_in(room));
        assert_eq!(refusal(&party, back), Some(Refusal::Kicked));
    }
}

#[test]
fn a_ban_is_of_one_key_and_lasts() {
    let mut served = Served::start(&[]);
    let mut party = Party::default();
    let home = tempfile::tempdir().unwrap();
    let as_eve = Join { data: Some(home.path().into()), ..stranger(&served.invite, "Eve") };
    let [ada, eve] = [stranger(&served.invite, "Ada"), as_eve.clone()].map(|join| party.join(join));
    succeeds(served.run(&["admin", "ban", "Eve"]));
    party.until(|party| refusal(party, eve) == Some(Refusal::Banned));
    party.until_playing(&[ada]);

    served.restart();
    let renamed = party.join(Join { name: "Angel".parse().unwrap(), ..as_eve.clone() });
    assert_eq!(refusal(&party, renamed), Some(Refusal::Banned));
    assert_eq!(served.json(&["admin", "bans"])[0]["name"], "Eve");
    succeeds(served.run(&["admin", "unban", "Eve"]));
    let forgiven = party.join(as_eve);
    assert_eq!(refusal(&party, forgiven), None);

    succeeds(served.run(&["admin", "ban", "Eve", "--address", "--force"]));
    party.until(|party| refusal(party, ada) == Some(Refusal::Banned));
    succeeds(served.run(&["admin", "unban", "127.0.0.1"]));
    fails(served.run(&["admin", "unban", "127.0.0.1"]), 1, "is not banned");
}

#[test]
fn a_name_that_two_banned_players_had_lifts_neither_ban() {
    let served = Served::start(&[]);
    let mut party = Party::default();
    for _ in 0..2 {
        let eve = party.join(stranger(&served.invite, "Eve"));
        succeeds(served.run(&["admin", "ban", "Eve"]));
        party.until(|party| refusal(party, eve) == Some(Refusal::Banned));
    }
    fails(served.run(&["admin", "unban", "Eve"]), 1, "give a key");
    let bans = served.json(&["admin", "bans"]);
    succeeds(served.run(&["admin", "unban", bans[0]["key"].as_str().unwrap()]));
    assert_eq!(served.json(&["admin", "bans"]), bans[1..]);
}

#[test]
fn a_new_invite_shuts_out_the_old_one_but_not_those_who_are_playing() {
    let mut served = Served::start(&[]);
    let mut party = Party::default();
    let old = served.invite.clone();
    assert_eq!(succeeds(served.run(&["admin", "invite"])).parse(), Ok(old.clone()));
    let ada = party.join(stranger(&old, "Ada"));
    party.until_playing(&[ada]);

    let new: Invite = succeeds(served.run(&["admin", "invite", "--new"])).parse().unwrap();
    served.restart();
    assert_eq!(served.invite, new);
    let [late, invited] = [old, new].map(|invite| party.join(stranger(&invite, "Bo")));
    assert_eq!([refusal(&party, late), refusal(&party, invited)], [Some(Refusal::WrongCode), None]);
    party.until_playing(&[ada]);
}

#[test]
fn the_token_goes_to_no_other_server_and_a_wrong_one_is_refused() {
    let served = Served::start(&[]);
    let other = Served::start(&[]);
    let from_other = |addr: String| program(&other.data()).args(["admin", "--addr", &addr, "stop"]).output().unwrap();
    fails(from_other(served.invite.address()), 1, "certificate");
    fails(from_other(served.invite.to_string()), 1, "admin token is wrong");
    fails(program(&other.data().join("levels")).args(["admin", "rooms"]).output().unwrap(), 2, "admin-token");
}

#[test]
fn a_level_that_is_dropped_in_is_offered_and_a_broken_one_says_why() {
    let served = Served::start(&[]);
    let mut party = Party::default();
    let ada = party.join(stranger(&served.invite, "Ada"));
    party.until_playing(&[ada]);
    fs::write(served.data().join("levels/Vault.toml"), "name = 'The vault'\nmap = 'P..'").unwrap();
    fs::write(served.data().join("levels/broken.toml"), "map = '...'").unwrap();
    party.until(|party| party[ada].lobby().unwrap().levels.ends_with(&["Vault", "broken", "hall"].map(String::from)));

    fails(served.run(&["admin", "level", "broken"]), 1, "cannot be played");
    fails(served.run(&["admin", "level", "../join-code"]), 1, "there is no level");
    fails(served.run(&["admin", "level", "World.ldtk"]), 1, "TMX export");
    succeeds(served.run(&["admin", "level", "Vault", "--now"]));
    party.until(|party| party[ada].picture().is_some_and(|picture| picture.known.map.plan().name == "The vault"));
    party.until_playing(&[ada]);

    [Request::Level("broken".into()), Request::Start].into_iter().for_each(|request| party[ada].ask(request));
    party.until(|party| heard(party, ada, "The level broken cannot be played"));
}
