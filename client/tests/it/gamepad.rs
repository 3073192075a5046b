//! The game with nothing but a gamepad.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::collections::BTreeMap;

use bevy::input::gamepad::{
    GamepadAxis,
    GamepadButton::{self, *},
};
use bevy::prelude::KeyCode;
use skulk::Shown;

use crate::fixtures::{data_folder, server};
use crate::headless::Headless;
use crate::player::Player;

impl Headless {
    /// Presses one direction until a control has the focus.
    #[track_caller]
    fn move_to(&mut self, control: &str, direction: GamepadButton) {
        for _ in 0..20 {
            if self.look().focus.as_deref() == Some(control) {
                return;
            }
            self.press_button(direction);
        }
        panic!("{direction:?} never reaches `{control}`: {:?}", self.look());
    }

    #[track_caller]
    fn assert_stands_still(&mut self) {
        let before = self.look();
        let later = before.tick.map(|tick| tick + 60);
        let after = self.wait_until("a second has passed", |shown| shown.tick > later || shown.screen != "play");
        assert_eq!(after.screen, "play");
        assert!((after.thieves["Thief"][0] - before.thieves["Thief"][0]).abs() < 0.05, "{before:?} to {after:?}");
    }

    /// Moves the focus across the keyboard on the screen to each key in turn, and presses it.
    #[track_caller]
    fn press_keys<'a>(&mut self, keys: impl IntoIterator<Item = &'a str>) {
        for key in keys.into_iter().map(|key| format!("Key {key}")) {
            let reached = (0..20).any(|_| {
                let Shown { controls, focus, .. } = self.look();
                let ([x, y], [to_x, to_y]) = (controls[focus.as_ref().unwrap()], controls[&key]);
                let button = match (to_y.total_cmp(&y), to_x.total_cmp(&x)) {
                    (Less, _) => DPadUp,
                    (Greater, _) => DPadDown,
                    (Equal, Less) => DPadLeft,
                    (Equal, Greater) => DPadRight,
                    (Equal, Equal) => South,
                };
                self.press_button(button);
                button == South
            });
            assert!(reached, "the pad never reaches `{key}`");
        }
    }
}

#[test]
fn from_the_menu_through_a_match_to_the_results_and_the_viewer() {
    let data = data_folder();
    let mut game = Headless::open(data.path());
    game.press_button(South);
    game.move_to("Page", DPadDown);
    game.press_button(DPadRight);
    game.move_to("Corridor", DPadUp);
    game.press_button(South);

    let hint = game.wait_for_words("loot.");
    assert!(hint.texts.windows(3).any(|words| words == ["Press", "", "A"]), "{hint:?}");
    game.press_button(Start);
    game.wait_for_screen("pause");
    game.press_button(East);
    game.wait_for_screen("play");
    game.lean(GamepadAxis::LeftStickX, 1.0);
    game.take_the_loot(|game| game.press_button(South));
    game.wait_for_words("Nobody raised the alarm");
    // The stick is still held from the match, and must not move the focus.
    assert!((0..60).all(|_| game.look().focus.as_deref() == Some("Next level")));
    game.lean(GamepadAxis::LeftStickX, 0.0);

    game.move_to("Watch the replay", DPadRight);
    game.press_button(South);
    game.wait_for_screen("viewer");
    game.press_button(RightTrigger);
    game.wait_for_thief("Thief", |[x, _]| x > 5.0);
    game.press_button(LeftTrigger);
    game.wait_for_thief("Thief", |[x, _]| x < 2.0);
    game.press_button(East);
    game.wait_for_screen("results");
}

#[test]
fn the_pad_reaches_every_control_of_every_menu() {
    let data = tempfile::tempdir().unwrap();
    let mut game = Headless::open(data.path());
    for way in [&["Play"][..], &["Join"], &["Settings"], &["Settings", "Keys and buttons"]] {
        way.iter().for_each(|control| game.click(control));
        // Leaving each control by each direction in turn comes to every one that can be reached.
        let mut visits = BTreeMap::<String, usize>::new();
        let all_reached = (0..600).any(|_| {
            let shown = game.look();
            let count = visits.entry(shown.focus.unwrap()).or_default();
            game.press_button([DPadDown, DPadRight, DPadUp, DPadLeft][*count % 4]);
            *count += 1;
            visits.keys().eq(shown.controls.keys())
        });
        assert!(all_reached, "under {way:?} it reaches only {visits:?}");
        way.iter().for_each(|_| game.press_button(East));
    }
}

#[test]
fn the_pad_types_a_name_and_a_line_of_chat() {
    let ((server, _data), data) = (server("hall"), data_folder());
    let mut game = Headless::open(data.path());
    game.click("Join");
    game.type_text(&server.local_invite().to_string());
    game.press_button(South);
    game.press_keys(["x", "Delete"]);
    game.press_button(East);
    game.move_to("Your name", DPadDown);
    game.press_button(South);
    game.press_keys(["Shift", "b", "Shift", "o", "x", "Delete"]);
    game.press_button(East);
    let closed = game.look();
    assert_eq!((closed.screen.as_str(), closed.focus.as_deref()), ("join", Some("Your name")));
    game.move_to("Join", DPadDown);
    game.press_button(South);
    game.wait_for_screen("lobby");
    game.press_button(South);
    game.wait_for_thief("Bo", |_| true);

    game.press_button(RightThumb);
    game.press_button(South);
    game.press_keys(["g", "o", "Space", "2", "Enter"]);
    game.wait_until("the line is said", |shown| shown.screen == "play" && shown.says("go 2"));
}

#[test]
fn a_button_that_is_rebound_is_named_and_works_after_a_restart() {
    let data = data_folder();
    let mut game = Headless::open(data.path());
    ["Settings", "Keys and buttons", "Use"].into_iter().for_each(|control| game.click(control));
    game.press_button(North);
    // B gives up, and takes nothing.
    game.click("Use");
    game.press_button(East);
    drop(game);

    let mut game = Headless::open(data.path());
    game.play("Corridor");
    game.lean(GamepadAxis::LeftStickX, 1.0);
    let hint = game.wait_for_words("loot.");
    assert!(hint.texts.windows(3).any(|words| words == ["Press", "", "Y"]), "{hint:?}");
    game.take_the_loot(|game| game.press_button(North));
}

#[test]
fn a_pad_does_nothing_while_another_window_has_the_focus() {
    let data = data_folder();
    let mut game = Headless::open_in_the_background(data.path());
    game.press_button(DPadDown);
    game.press_button(South);
    let title = game.look();
    assert_eq!((title.screen.as_str(), title.focus.as_deref()), ("title", Some("Play")));

    game.set_focus(true);
    game.play("Hall");
    game.press_button(South);
    game.set_focus(false);
    game.lean(GamepadAxis::LeftStickX, 1.0);
    game.press_button(Start);
    game.assert_stands_still();
    game.set_focus(true);
    game.wait_for_thief("Thief", |[x, _]| x > 3.0);
}

#[test]
fn a_drifting_stick_neither_beats_the_keys_nor_moves_the_thief() {
    let data = data_folder();
    let mut game = Headless::open(data.path());
    game.play("Hall");
    game.lean(GamepadAxis::LeftStickX, -0.35);
    game.holding(KeyCode::KeyD, |game| game.wait_for_thief("Thief", |[x, _]| x > 8.0));
    let stopped = game.look().tick.unwrap() + 120;
    game.wait_until("the thief has had time to stop", |shown| shown.tick > Some(stopped));
    game.lean(GamepadAxis::LeftStickX, -0.4);
    game.assert_stands_still();
    assert!(game.look().says("Left click"), "the screen names the keyboard's controls");

    game.lean(GamepadAxis::LeftStickX, -1.0);
    game.wait_for_thief("Thief", |[x, _]| x < 3.0);
}
