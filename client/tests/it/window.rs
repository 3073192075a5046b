//! Real windows, real key presses and real clicks.

use crate::desktop::{Display, Window};
use crate::failures::assert_fails;
use crate::fixtures::data_folder;
use crate::player::Player;

#[test]
fn from_the_menu_through_a_match_to_the_results_and_the_viewer() {
    let data = data_folder();
    let mut window = Window::open(data.path(), &["--name", "Ada"]);
    window.wait_for_screen("title");
    window.screenshot("title");
    window.press("Return");
    window.click("Page");
    window.press("Right");
    window.click("Corridor");

    window.wait_for_words("Go east.");
    window.screenshot("play");
    window.holding("d", |window| window.take_the_loot(|window| window.press("e")));
    let results = window.wait_for_screen("results");
    assert!(results.says("Got away with it") && results.says("Ghost"), "{results:?}");
    window.screenshot("results");

    window.click("Watch the replay");
    window.wait_for_screen("viewer");
    window.press("bracketright");
    window.wait_for_thief("Ada", |[x, _]| x > 5.0);
    window.screenshot("viewer");
    window.press("bracketleft");
    window.wait_for_thief("Ada", |[x, _]| x < 2.0);

    window.press("Escape");
    window.click("Leave");
    window.click("Quit");
    assert_eq!(window.exit_status(), Some(0));
}

#[test]
fn a_friend_joins_a_host_and_each_sees_the_other_move_and_chat() {
    let (host_data, guest_data) = (data_folder(), data_folder());
    let mut host = Window::open(host_data.path(), &["host", "hall", "--listen", "127.0.0.1:0", "--name", "Ada"]);
    let mut guest = Window::open(guest_data.path(), &["join", &host.first_line(), "--name", "Bo"]);

    guest.wait_for_thief("Ada", |[x, _]| x < 2.0);
    host.holding("d", |_| guest.wait_for_thief("Ada", |[x, _]| x > 4.0));
    host.wait_for_thief("Bo", |[x, _]| x < 2.0);
    guest.holding("d", |_| host.wait_for_thief("Bo", |[x, _]| x > 4.0));

    guest.press("Return");
    guest.wait_for_screen("chat");
    guest.type_text("a slip");
    guest.wait_for_words("a slip");
    guest.press("ctrl+BackSpace");
    guest.wait_until("the word is rubbed out", |shown| !shown.says("a s"));
    guest.press("Escape");
    guest.wait_for_screen("play");
    guest.press("Return");
    guest.wait_until("the chat opens empty", |shown| shown.screen == "chat" && shown.says("Say something"));
    guest.type_text("wait");
    guest.press("Home");
    guest.type_text("do ");
    guest.wait_for_words("do wait");
    // The middle of the field is past the end of its text.
    guest.click("Chat");
    guest.type_text(" for me");
    guest.press("Return");
    host.wait_for_words("do wait for me");

    host.press("Escape");
    host.click("Leave");
    host.click("Close the room");
    guest.wait_for_words("the host has closed the server");
}

#[test]
fn a_replay_from_other_rules_plays_to_its_end() {
    let data = data_folder();
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/samples/other-rules.skulk");
    let mut window = Window::open(data.path(), &["watch", sample]);
    let end = window
        .wait_until("it stops by itself", |shown| shown.screen == "viewer" && shown.texts.contains(&"▶ ".to_owned()));
    assert!(end.says("Capture") && end.says("▼") && !end.thieves.is_empty() && !end.npcs.is_empty(), "{end:?}");
}

#[test]
fn with_no_display_it_says_so() {
    let data = data_folder();
    let mut skulk = std::process::Command::new(env!("CARGO_BIN_EXE_skulk"));
    skulk.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    assert_fails(skulk.arg("play").arg("--data").arg(data.path()), 1, "there is no display");
}

#[test]
fn with_no_vulkan_driver_it_says_so() {
    let data = data_folder();
    let display = Display::start();
    let mut skulk = display.command(env!("CARGO_BIN_EXE_skulk"));
    skulk.env("VK_ICD_FILENAMES", data.path().join("none.json")).env("VK_DRIVER_FILES", data.path().join("none.json"));
    assert_fails(skulk.arg("--data").arg(data.path()), 1, "there is no Vulkan");
}
