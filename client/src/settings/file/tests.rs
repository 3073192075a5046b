use std::sync::Barrier;

use bevy::prelude::{GamepadButton, KeyCode};
use skulk_levels::BuiltIn;
use skulk_protocol::Crew;
use skulk_shared::{Outcome, Rank, Results, Ticks};
use strum::IntoEnumIterator;
use tempfile::TempDir;

use super::*;
use crate::settings::{Action, Best, Binding, Percent, Records, VERSION};

fn two_windows() -> (TempDir, [SettingsFile; 2]) {
    let folder = tempfile::tempdir().unwrap();
    let windows = [(); 2].map(|()| SettingsFile::open(folder.path()).unwrap());
    (folder, windows)
}

fn stored(folder: &TempDir) -> Settings {
    SettingsFile::open(folder.path()).unwrap().saved
}

fn settings(text: &str) -> Settings {
    document::parse(text).unwrap()
}

impl SettingsFile {
    fn change(&mut self, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.saved.clone();
        change(&mut settings);
        self.save(&settings).unwrap();
    }
}

#[test]
fn two_windows_keep_each_others_changes() {
    let (folder, [mut one, mut other]) = two_windows();
    let records = |rooms: u32, rest: &str| format!("[records]\nrooms.people-1-bots-0.score = {rooms}\n{rest}");
    let manor = "manor.people-1-bots-0.score = 4\n";
    let with_bots = "rooms.people-1-bots-2.score = 30\n";
    one.save(&settings(&format!("name = 'Ada'\n{}", records(9, manor)))).unwrap();
    other.save(&settings(&format!("music_volume = 10\n{}", records(2, with_bots)))).unwrap();
    let both = format!("name = 'Ada'\nmusic_volume = 10\n{}{with_bots}", records(9, manor));
    assert_eq!(stored(&folder), settings(&both));
}

#[test]
fn two_windows_keep_each_others_keys_and_servers() {
    let (folder, [mut one, mut other]) = two_windows();
    one.save(&settings("recent_servers = ['a']\ncontrols.legends.KeyW = 'Z'")).unwrap();
    other.save(&settings("recent_servers = ['b']\ncontrols.legends.KeyA = 'Q'")).unwrap();
    let both = "recent_servers = ['b', 'a']\ncontrols.legends = { KeyW = 'Z', KeyA = 'Q' }";
    assert_eq!(stored(&folder), settings(both));

    other.save(&settings("recent_servers = ['b']")).unwrap();
    assert_eq!(stored(&folder).controls, settings("controls.legends.KeyW = 'Z'").controls);
}

#[test]
fn changes_that_are_saved_in_the_same_instant_are_all_kept() {
    let (folder, windows) = two_windows();
    let instant = Barrier::new(2);
    std::thread::scope(|scope| {
        for (number, mut window) in windows.into_iter().enumerate() {
            let instant = &instant;
            scope.spawn(move || {
                for round in 0..20 {
                    instant.wait();
                    let record = settings(&format!("records.rooms.people-{number}-bots-{round}.score = 1")).records;
                    window.change(|settings| settings.records.absorb(&record));
                }
            });
        }
    });
    assert_eq!(stored(&folder).records.on("rooms").count(), 40);
}

#[test]
fn a_key_that_two_windows_bind_goes_to_the_later_action_alone() {
    let (folder, windows) = two_windows();
    let key = Binding::Key(KeyCode::KeyG);
    let button = GamepadButton::LeftThumb;
    for (mut window, action) in windows.into_iter().zip([Action::Use, Action::Coin]) {
        window.change(|settings| {
            settings.controls.rebind(action, key);
            settings.controls.rebind_on_pad(action, button);
        });
    }
    let controls = stored(&folder).controls;
    assert!(Action::iter().filter(|action| controls.of(*action).contains(&key)).eq([Action::Coin]));
    assert!(Action::iter().filter(|action| controls.on_pad(*action).contains(&button)).eq([Action::Coin]));
    assert_eq!(controls.of(Action::Use), [Binding::Key(KeyCode::KeyQ)]);
}

#[test]
fn a_change_that_could_not_be_saved_goes_with_the_next() {
    let (folder, [mut file, _]) = two_windows();
    let named = Settings { name: "Ada".into(), ..Settings::default() };
    std::fs::write(&file.path, "a slip").unwrap();
    assert!(file.save(&named).is_err() && file.save(&named).is_ok());
    std::fs::remove_file(&file.path).unwrap();
    let quiet = Settings { music_volume: Percent(0), ..named };
    file.save(&quiet).unwrap();
    assert_eq!(stored(&folder), quiet);
}

const FROM_0_1: &str = include_str!("../../../../tests/samples/0.1/settings.toml");

#[track_caller]
fn assert_holds_all_of_0_1(settings: &Settings) {
    let Settings {
        version,
        name,
        effects_volume,
        music_volume,
        captions,
        full_screen,
        interface_scale,
        screen_shake,
        recent_servers,
        controls,
        records: _,
        bests_of_unknown_crews,
    } = settings;
    assert_eq!((*version, name.as_str()), (VERSION, "Зоя"));
    assert_eq!([effects_volume.0, music_volume.0, interface_scale.0], [70, 30, 110]);
    assert_eq!([*captions, *full_screen, *screen_shake], [false, true, false]);
    assert_eq!(
        *recent_servers,
        ["skulk://127.0.0.1:7001/attic", "skulk://skulk.example.org:7777/main?code=ABCDEFGHJK"]
    );

    let legends =
        |action| controls.of(action).into_iter().map(|key| controls.legend(key)).collect::<Vec<_>>().join(", ");
    assert_eq!([Action::Up, Action::Use, Action::Ping].map(legends), ["I", "Space", "Right click, R"]);
    let buttons = [Action::Coin, Action::Smoke].map(|action| controls.on_pad(action));
    assert_eq!(buttons, [[GamepadButton::North], [GamepadButton::West]]);
    assert_eq!(controls.legend(Binding::Key(KeyCode::KeyW)), "Z");

    let won = |rank, score, ticks| Best { rank: Some(rank), score, ticks: Some(Ticks(ticks)) };
    let bests = [
        ("manor", won(Rank::Shadow, 4, 12300)),
        ("museum", won(Rank::Ghost, 0, 5100)),
        ("rooms", Best { score: 17, ..Best::default() }),
        ("tutorial", won(Rank::Ghost, 1, 9000)),
    ];
    assert_eq!(*bests_of_unknown_crews, bests.map(|(level, best)| (level.to_owned(), best)).into());
}

#[test]
fn the_settings_of_0_1_open_whole_and_its_bests_count_for_no_crew() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.toml");
    std::fs::write(&path, FROM_0_1).unwrap();
    let mut file = SettingsFile::open(folder.path()).unwrap();
    assert_holds_all_of_0_1(file.settings());
    assert_eq!(file.settings().records, Records::default());
    file.change(|_| ());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), FROM_0_1);

    // The old Ghost may have been the bots', so it does not stand in the way of a worse rank won alone.
    let museum = BuiltIn::find("museum").unwrap();
    let alone = Crew { people: 1, bots: 0 };
    let results = Results { rank: Some(Rank::Thug), time: Ticks(9000), ..Results::default() };
    file.change(|settings| assert!(settings.records.add(museum, alone, Outcome::Won, 0, &results)));
    assert_holds_all_of_0_1(&stored(&folder));
    assert_eq!(stored(&folder).records.of("museum", alone).unwrap().rank, Some(Rank::Thug));
    assert!(std::fs::read_to_string(&path).unwrap().starts_with("version = 2\n"));
}
