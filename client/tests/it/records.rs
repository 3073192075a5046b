//! A record belongs to the crew that played, and the choice of level shows that of the crew that is about to.

use std::fs;
use std::net::Ipv4Addr;

use bevy::prelude::KeyCode;

use crate::fixtures::data_folder;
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
    fs::write(data.path().join("settings.toml"), STORED).unwrap();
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

/// Only a built-in level has records, and each takes minutes. So the corridor is resumed under the museum's name.
#[test]
fn a_win_by_a_bot_is_not_stored_as_the_players_own() {
    let (hosted, data) = (data_folder(), data_folder());
    let serve = |listen| {
        let usual = skulk_host::Settings::dedicated(hosted.path());
        skulk_host::start(skulk_host::Settings { listen, level: "corridor".into(), bots: 1, ..usual }).unwrap()
    };
    let server = serve((Ipv4Addr::LOCALHOST, 0).into());
    let mut game = Headless::open(data.path());
    game.join(&server.local_invite().to_string(), "Ada");
    game.click("Start");
    game.wait_until("both are on the map", |shown| shown.thieves.len() == 2);

    let address = server.address();
    drop(server);
    let mut files = hosted.path().join("replays").read_dir().unwrap();
    let seats = files.next().unwrap().unwrap().path().with_extension("seats");
    fs::write(&seats, fs::read_to_string(&seats).unwrap().replace("corridor", "museum")).unwrap();
    let _server = serve(address);

    let results = game.holding(KeyCode::KeyD, |game| game.wait_for_words("New best"));
    assert!(results.says("New best with 1 bot"), "{results:?}");
    let stored = fs::read_to_string(data.path().join("settings.toml")).unwrap();
    assert!(stored.contains("people-1-bots-1") && !stored.contains("bots-0"), "{stored}");
}
