//! The whole product at once: the server in its container, two real windows, and the replay of their match.

use skulk_containers::{Image, Server};

use crate::desktop::Window;
use crate::fixtures::data_folder;
use crate::player::Player;

/// In `rooms`, thieves start in the upper row of a passage that no sentry enters. This is well into its lower row.
const SOUTH: f32 = 6.4;

#[test]
fn two_windows_play_on_the_container_and_their_replay_verifies() {
    let Some(image) = Image::under_test() else { return };
    let server = Server::up(&image);
    let invite = server.invite();
    let data = [data_folder(), data_folder()];
    let mut ada = Window::open(data[0].path(), &["join", &invite, "--name", "Ada"]);
    let mut bo = Window::open(data[1].path(), &["join", &invite, "--name", "Bo"]);
    ada.wait_for_words("Bo");
    ada.click("Start");
    ada.wait_for_screen("play");
    bo.wait_for_screen("play");

    walks_south_in_view("Ada", &mut ada, &mut bo);
    walks_south_in_view("Bo", &mut bo, &mut ada);
    ada.screenshot("container");

    let room = server.room_when("both play", |room| room["players"] == 2 && room["level"] == "rooms");
    server.compose(&["stop"]);
    let replay = server.copy_replay(&room);
    image.replay("verify", &replay);

    let trace = image.replay("trace", &replay);
    let last: serde_json::Value = serde_json::from_str(trace.lines().last().unwrap()).unwrap();
    let is_south = |thief: usize| last["thieves"][thief]["at"][1].as_f64() > Some(SOUTH.into());
    assert!(is_south(0) && is_south(1), "the replay ends with {last}");
}

fn walks_south_in_view(name: &str, walker: &mut Window, watcher: &mut Window) {
    watcher.wait_for_thief(name, |[_, y]| y < 5.6);
    walker.holding("s", |_| watcher.wait_for_thief(name, |[_, y]| y > SOUTH));
}
