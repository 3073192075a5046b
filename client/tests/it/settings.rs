//! Settings persist, old files open, and a file that cannot be read is never overwritten.

use bevy::prelude::*;

use crate::fixtures::data_folder;
use crate::headless::Headless;
use crate::player::Player;

const SAMPLE: &str = include_str!("../samples/settings-1.toml");

#[test]
fn the_stored_sample_opens_however_it_was_saved() {
    for text in [SAMPLE.to_owned(), format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"))] {
        let data = data_folder();
        std::fs::write(data.path().join("settings.toml"), text).unwrap();
        let mut game = Headless::open(data.path());
        let mut visit = |way: &[&str], texts: &[&str]| {
            way.iter().for_each(|control| game.click(control));
            let shown = game.look();
            assert!(texts.iter().all(|text| shown.texts.iter().any(|shown| shown == text)), "{shown:?}");
            way.iter().for_each(|_| game.press(KeyCode::Escape));
        };
        visit(&["Play"], &["Shadow · 3:25", "Best 17"]);
        visit(&["Join"], &["127.0.0.1:7001", "attic", "Зоя"]);
        visit(&["Settings"], &["70%", "30%", "110%"]);
        visit(&["Settings", "Keys and buttons"], &["Z", "Space", "Right click"]);
    }
}

#[test]
fn changes_outlive_the_game_and_keys_go_by_position() {
    let data = data_folder();
    let mut game = Headless::open(data.path());
    game.click("Settings");
    game.press(KeyCode::ArrowLeft);
    game.click("Keys and buttons");
    game.click("Move right");
    // On an AZERTY keyboard, the key right of L types M.
    game.press_lettered(KeyCode::Semicolon, "m");
    drop(game);

    let mut game = Headless::open(data.path());
    game.click("Settings");
    game.wait_for_words("70%");
    game.press(KeyCode::Escape);
    game.play("Hall");
    game.wait_for_words("W A S M");
    game.holding(KeyCode::Semicolon, |game| game.wait_for_thief("Thief", |[x, _]| x > 2.5));
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_kept() {
    let files = [
        ("version = 1\nmusic_volume = 300\n", "line 2: must be from 0 to 100"),
        ("version = 3\nname = 7\n", "a newer release"),
    ];
    for (text, complaint) in files {
        let data = data_folder();
        let file = data.path().join("settings.toml");
        std::fs::write(&file, text).unwrap();
        let mut game = Headless::open(data.path());
        game.wait_for_words(complaint);
        game.click("Settings");
        game.press(KeyCode::ArrowLeft);
        game.wait_for_words("70%");
        assert_eq!(std::fs::read_to_string(file).unwrap(), text);
    }
}
