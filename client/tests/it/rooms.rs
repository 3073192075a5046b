//! With others on a remote server: the lobby, chat, a kick, and the replay.

use bevy::prelude::KeyCode;

use crate::fixtures::{data_folder, server};
use crate::headless::Headless;
use crate::player::Player;

#[test]
fn two_players_meet_chat_mute_and_kick() {
    let ((server, _data), ada_data, zoe_data) = (server("hall"), data_folder(), data_folder());
    let mut ada = Headless::open(ada_data.path());
    let mut zoe = Headless::open(zoe_data.path());
    ada.join(&server.local_invite().to_string(), "Ada");
    ada.wait_for_screen("lobby");
    zoe.join(&format!("  {}  ", server.local_invite()), "Ζωή");
    assert!(!zoe.wait_for_screen("lobby").controls.contains_key("Start"));

    zoe.click("Chat");
    zoe.type_and_enter("Привет {use}");
    ada.wait_for_words("Привет {use}");
    ada.click("Mute Ζωή");
    assert!(!ada.look().says("Привет"));

    zoe.type_text("unheard");
    zoe.press(KeyCode::Enter);
    zoe.wait_until("the line comes back", |shown| shown.says("Say something") && shown.says("unheard"));
    ada.click("Ready");
    zoe.click("Ready");
    let playing = ada.wait_for_screen("play");
    assert!(playing.says(" ms") && !playing.says("unheard"), "{playing:?}");

    ada.press(KeyCode::Escape);
    ada.click("Kick Ζωή");
    assert!(zoe.wait_for_screen("trouble").says("you were kicked"));
}

#[test]
fn a_remote_match_leaves_its_replay_and_its_server_on_this_machine() {
    let ((server, _data), data) = (server("ambush"), data_folder());
    let mut game = Headless::open(data.path());
    game.join(&server.local_invite().to_string(), "Ada");
    game.click("Start");
    game.wait_for_screen("play");
    game.holding(KeyCode::KeyD, |game| game.wait_for_screen("results"));
    game.click("Watch the replay");
    game.wait_for_screen("viewer");
    assert_eq!(std::fs::read_dir(data.path().join("replays")).unwrap().count(), 1);
    drop(game);

    let mut game = Headless::open(data.path());
    game.click("Join");
    game.click(&format!("{}/main", server.local_invite().address()));
    game.wait_until("it is back in the room", |shown| ["lobby", "results"].contains(&shown.screen.as_str()));
}

#[test]
fn a_servers_level_is_not_mistaken_for_a_file_of_its_name_here() {
    let ((server, _data), data) = (server("corridor"), data_folder());
    let mut game = Headless::open(data.path());
    game.join(&server.local_invite().to_string(), "Ada");
    assert!(!game.wait_for_words("You get the plan when the match starts").says("Go east"));
}

#[test]
fn a_refusal_and_a_dropped_line_say_why() {
    let ((server, _data), data) = (server("hall"), data_folder());
    let mut game = Headless::open(data.path());
    game.join(&server.local_invite().address(), "Ada");
    assert!(game.wait_for_screen("trouble").says("the server is private"));

    game.click("Back");
    game.click("Join code");
    game.type_text(server.local_invite().code.unwrap().as_str());
    game.press(KeyCode::Enter);
    game.click("Start");
    game.wait_for_screen("play");
    drop(server);
    assert!(!game.wait_for_words("The line has dropped").says(" ms"));
}
