//! A solo game: pause, the debug view, game over and retry, and what stays behind.

use bevy::prelude::*;
use bevy::text::TextLayoutInfo;
use skulk::world::Stage;

use crate::fixtures::data_folder;
use crate::headless::Headless;
use crate::player::Player;

#[test]
fn a_capture_is_game_over_with_its_story_and_retry_starts_afresh() {
    let data = data_folder();
    let mut game = Headless::open(data.path());
    game.play("Ambush");
    game.holding(KeyCode::KeyD, |game| game.wait_for_screen("results"));
    let results = game.wait_for_words("The replay is saved");
    assert!(results.says("Game over") && results.says("Caught") && results.says("Argus"), "{results:?}");
    assert_eq!(results.focus.as_deref(), Some("Retry"));

    game.click("Watch the replay");
    game.press(KeyCode::Space);
    let paused = game.look().tick;
    game.press(KeyCode::Period);
    game.press(KeyCode::Period);
    assert!(game.look().tick > paused);
    game.click("Next guard");
    game.wait_for_words("because it");
    game.press(KeyCode::Escape);

    game.click("Retry");
    game.wait_for_screen("play");
    game.wait_for_thief("Thief", |[x, _]| x < 2.0);
    game.press(KeyCode::Escape);
    game.click("Leave");
    game.click("Replays");
    game.wait_for_words("just now");
    game.wait_until("the match that was left is told from a time-out", |shown| {
        shown.says("Stopped after") || shown.says("Abandoned after")
    });
    game.press(KeyCode::Enter);
    game.wait_for_screen("viewer");
}

#[test]
fn the_story_of_a_long_capture_tells_its_cause_and_its_end() {
    let data = data_folder();
    let level =
        "map = 'P...'\n[rules]\nhealth = 5\n[[npc]]\nkind = 'aggressive'\nat = [3, 0]\nfacing = 180\nroute = [[3, 0]]";
    std::fs::write(data.path().join("levels/a.toml"), level).unwrap();
    let mut game = Headless::open(data.path());
    game.play("A");
    let results = game.wait_for_words("The replay is saved");
    assert!(results.says("Capture") && results.says("sees Thief") && results.says("howls"), "{results:?}");
    assert!(results.says("The match is lost."), "{results:?}");
}

#[test]
fn the_briefing_waits_until_the_thief_sets_off_and_is_back_for_a_restart() {
    let data = data_folder();
    let mut game = Headless::open(data.path());
    game.play("Corridor");
    assert!(game.wait_until("ten seconds have passed", |shown| shown.tick > Some(600)).says("Go east."));
    game.holding(KeyCode::KeyD, |game| game.wait_for_thief("Thief", |[x, _]| x > 3.5));
    assert!(!game.look().says("Go east."));
    game.press(KeyCode::Escape);
    game.click("Restart");
    game.wait_until("the briefing is back", |shown| shown.screen == "play" && shown.says("Go east."));
}

#[test]
fn a_prompt_has_its_words_from_its_first_frame() {
    let data = data_folder();
    let mut game = Headless::open(data.path());
    game.play("Corridor");
    let first_frame = game.holding(KeyCode::KeyD, |game| {
        (0..5000).find_map(|_| {
            game.look();
            let world = game.app.world_mut();
            let mut labels = world.query::<(&Text2d, &TextLayoutInfo)>();
            labels.iter(world).find(|(text, _)| text.0 == "Steal").map(|(_, layout)| layout.glyphs.len())
        })
    });
    assert_eq!(first_frame, Some("Steal".len()));
}

#[test]
fn a_hint_moves_out_of_the_way_of_a_guard() {
    let data = data_folder();
    let mut rows = vec![".".repeat(30); 17];
    rows[8].replace_range(1..2, "P");
    let guard = "[[npc]]\nkind = 'guard'\nat = [20, 14]\nfacing = 90\nroute = [[20, 14]]\n[kinds.guard]\nview = 0";
    let level = format!("map = '''\n{}\n'''\n[[hint]]\nat = [1, 8]\ntext = 'Mind him.'\n{guard}", rows.join("\n"));
    std::fs::write(data.path().join("levels/a.toml"), level).unwrap();
    let mut game = Headless::open(data.path());
    game.play("A");
    let mut is_aloft_at = |east: f32| {
        game.holding(KeyCode::KeyD, |game| game.wait_for_thief("Thief", |[x, _]| x > east));
        let world = game.app.world_mut();
        let mut texts = world.query::<(&Text, &UiGlobalTransform)>();
        texts.iter(world).find(|(text, _)| text.0 == "Mind him.").unwrap().1.translation.y < 360.0
    };
    assert_eq!([is_aloft_at(4.0), is_aloft_at(19.0)], [false, true]);
}

#[test]
fn pause_stops_the_match() {
    let data = data_folder();
    let mut game = Headless::open(data.path());
    game.play("Hall");
    game.press(KeyCode::Escape);
    // The picture stops once the server has heard, and then stands for 100 frames on end.
    let mut stopped = game.look().tick;
    let mut still = 0;
    for _ in 0..2000 {
        let tick = game.look().tick;
        (stopped, still) = (tick, if tick == stopped { still + 1 } else { 0 });
        if still == 100 {
            break;
        }
    }
    assert_eq!(still, 100);
    game.click("Resume");
    game.wait_until("the match goes on", |shown| shown.tick > stopped);
}

#[test]
fn f3_shows_the_npcs_that_the_team_cannot_see() {
    let data = data_folder();
    let mut game = Headless::open(data.path());
    game.play("Rooms");
    assert!(game.look().npcs.len() < 4);
    game.press(KeyCode::F3);
    game.wait_until("all four sentries show", |shown| shown.npcs.len() == 4);
    assert!(game.app.world().resource::<Stage>().debug);
    game.press(KeyCode::F3);
    game.wait_until("the fog is back", |shown| shown.npcs.len() < 4);
}

#[test]
fn a_sound_out_of_sight_is_captioned_with_its_direction() {
    let data = data_folder();
    let level = "map = '''\n########\n#P#....#\n#.+....#\n########\n'''\n[[npc]]\nkind = 'guard'\nat = [4, 1]\nroute = [[3, 1], [5, 1]]\n";
    std::fs::write(data.path().join("levels/a.toml"), format!("{level}[rules]\nteam_hearing = 20\n")).unwrap();
    let mut game = Headless::open(data.path());
    game.play("A");
    let heard = game.wait_for_words("Footsteps");
    assert!(["→", "↘", "↗"].iter().any(|arrow| heard.says(arrow)), "{heard:?}");
}

#[test]
fn own_movement_shows_on_the_next_frame() {
    let data = data_folder();
    let mut game = Headless::open(data.path());
    game.play("Hall");
    game.wait_until("the match runs", |shown| shown.tick > Some(10));
    let before = game.look().thieves["Thief"][0];
    let after = game.holding(KeyCode::KeyD, |game| skulk::Shown::of(game.app.world()).thieves["Thief"][0]);
    assert!(after > before, "{before} to {after}");
}

#[test]
fn a_broken_level_in_the_menu_says_what_is_wrong() {
    let data = data_folder();
    std::fs::write(data.path().join("levels/a.toml"), "map = '''\n###\n#.#\n###\n'''\n").unwrap();
    let mut game = Headless::open(data.path());
    game.click("Play");
    game.click("A");
    assert!(game.wait_for_screen("trouble").says("spawn"));
    game.press(KeyCode::Escape);
    game.wait_for_screen("levels");
}

#[test]
fn matches_and_menus_leave_nothing_behind() {
    let data = data_folder();
    let mut game = Headless::open(data.path());
    let mut round = || {
        game.play("Hall");
        (0..5).for_each(|_| game.click_at([900.0, 360.0]));
        game.press(KeyCode::Escape);
        game.click("Leave");
        game.wait_for_screen("title");
        (0..10).for_each(|_| _ = game.look());
        let world = game.app.world_mut();
        [
            world.query::<&Node>().iter(world).count(),
            world.query::<&Transform>().iter(world).count(),
            world.resource::<Assets<Image>>().len(),
            world.resource::<Assets<Mesh>>().len(),
        ]
    };
    // A new glyph may take a page now and then, but a leak takes something in every round.
    let counts = [round(), round(), round(), round(), round()];
    assert!(counts[4].iter().zip(counts[1]).all(|(late, early)| *late < early + 3), "{counts:?}");
}

#[test]
fn the_tool_bar_turns_to_glass_over_a_guard() {
    let data = data_folder();
    let rows = |row: &str, count| format!("{row}\n").repeat(count);
    let map = [rows(".........", 12), rows("....P....", 1), rows(".........", 20)].concat();
    let guard = "npc = [{ kind = 'guard', at = [4, 19], facing = 90, route = [[4, 19]] }]";
    let level = format!("map = '''\n{map}'''\n{guard}\nkinds.guard = {{ rest_chance = 0, inspect_chance = 0 }}");
    std::fs::write(data.path().join("levels/behind.toml"), level).unwrap();
    let mut game = Headless::open(data.path());
    game.play("Behind");
    let glass_plates = |game: &mut Headless| {
        (0..10).for_each(|_| _ = game.look());
        let world = game.app.world_mut();
        let mut nodes = world.query::<(&Node, &BackgroundColor)>();
        nodes.iter(world).filter(|(node, fill)| node.height == px(42) && fill.0.alpha() < 0.5).count()
    };
    game.wait_until("the guard shows", |shown| shown.npcs.len() == 1);
    assert!(glass_plates(&mut game) > 0);
    game.holding(KeyCode::KeyW, |game| game.wait_for_thief("Thief", |[_, y]| y < 9.0));
    assert_eq!(glass_plates(&mut game), 0);
}

#[test]
fn the_random_building_is_a_secret_until_it_is_given_a_number() {
    let data = tempfile::tempdir().unwrap();
    let mut game = Headless::open(data.path());
    game.click("Play");
    while game.wait_for_screen("levels").focus.as_deref() != Some("Random building") {
        game.press(KeyCode::Tab);
    }
    let secret = game.look();
    assert!(secret.says("◂ Secret ▸") && secret.says("You get the plan") && !secret.says(" × "), "{secret:?}");
    game.press(KeyCode::ArrowRight);
    assert!(game.wait_for_words("No. 1").says("64 × 64 m"));
    game.press(KeyCode::ArrowLeft);
    game.press(KeyCode::Enter);
    game.wait_for_screen("play");
}
