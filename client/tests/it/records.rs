//! The choice of level shows the record of the crew that is about to play.

use bevy::prelude::KeyCode;

use crate::headless::Headless;
use crate::player::Player;

const STORED: &str = "\
version = 2
best.museum = { rank = 'shadow', score = 4, ticks = 12000 }
records.museum.people-1-bots-1 = { rank = 'ghost', score = 4, ticks = 6000 }
records.manor.people-2-bots-0 = { rank = 'thug', score = 4, ticks = 600 }
";

#[test]
fn a_record_is_shown_as_its_own_crews() {
    let data = tempfile::tempdir().unwrap();
    std::fs::write(data.path().join("settings.toml"), STORED).unwrap();
    let mut game = Headless::open(data.path());
    game.click("Play");
    let lists = |game: &mut Headless, texts: &[&str]| game.look().texts.windows(texts.len()).any(|run| run == texts);
    assert!(lists(&mut game, &["Museum", "OLD", "Shadow · 3:20"]) && lists(&mut game, &["Manor", "Heist"]));

    while game.look().focus.as_deref() != Some("Museum") {
        game.press(KeyCode::Tab);
    }
    assert!(lists(&mut game, &["Old, crew unknown: Shadow · 3:20", "With 1 bot: Ghost · 1:40"]));

    game.click("Bots");
    game.press(KeyCode::ArrowRight);
    assert!(lists(&mut game, &["Museum", "Ghost · 1:40"]), "{:?}", game.look());
}
