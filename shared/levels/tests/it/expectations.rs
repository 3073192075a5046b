//! Every kind of expectation can pass, and can fail.

use skulk_levels::{Checker, Scenario};
use skulk_shared::{Event, Hp, NpcId, NpcView, State, ThiefView, Tick, Tile, View, Why};

/// Checks one expectation against the same short match, and gives the complaint.
fn complaint(expectation: &str) -> Option<String> {
    let level = "map = 'P..'\nnpc = [{ kind = 'guard', at = [1, 0] }, { kind = 'guard', at = [2, 0] }]";
    let scenario = Scenario::parse("test.toml", &format!("{level}\n[[expect]]\n{expectation}")).unwrap();
    let howl =
        |npc| Event::StateChanged { npc: NpcId(npc), from: State::Suspicious, to: State::Howl, why: Why::MeterFull };
    let place = Tile::new(3, 2).centre();
    let mut checker = Checker::new(&scenario.expectations);
    checker.events(Tick(60), &[howl(0), Event::TileDamaged { tile: Tile::new(3, 2), hp: Hp(20), npc: None }]);
    checker.events(Tick(120), &[howl(1), Event::InspectorStopped { npc: NpcId(2), at: place }]);
    let npcs = vec![NpcView { at: place, ..NpcView::default() }];
    let thieves = vec![ThiefView::default()];
    checker.view(&View { tick: Tick(60), npcs, thieves, ..View::default() });
    let failure = checker.failures().pop()?;
    assert_eq!(failure.line(), Some(3));
    Some(failure.cause().to_owned())
}

#[test]
fn expectations_that_hold() {
    for expectation in [
        "event = 'state_changed'\nto = 'Howl'\ncount = 2",
        "event = 'state_changed'\nnpc = 1.0\nafter = 2\nbefore = 2",
        "event = 'state_changed'\nto = 'chase'\ncount = 0",
        "event = 'tile_damaged'\ntile = [3, 2]\nnpc = 'null'\ntick = 60",
        "event = 'inspector_stopped'\nat = [3, 2]",
        "event = 'inspector_stopped'\nat = [3.5, 2.5]",
        "npc = 0\nnear = [5, 2]\nwithin = 2",
        "thief = 0\nnear = [3, 2]\ncount = 0",
    ] {
        assert_eq!(complaint(expectation), None, "{expectation}");
    }
}

#[test]
fn expectations_that_fail_say_how() {
    for (expectation, found) in [
        ("event = 'caught'", "expected `caught`, but it never came"),
        ("event = 'state_changed'\nnpc = 1\nbefore = 1.5", "with npc = 1 before 1.50 s, but it came at 2.00 s"),
        ("event = 'state_changed'\ncount = 1", "but there were 2, the first at 1.00 s"),
        ("event = 'tile_damaged'\ncount = 0", "expected no `tile_damaged`"),
        ("event = 'tile_damaged'\nnpc = 0", "it never came"),
        ("event = 'inspector_stopped'\nat = [2, 3]", "it never came"),
        ("npc = 0\nnear = [6, 2]\nwithin = 2", "the nearest was 3.00 m, at 1.00 s"),
        ("npc = 0\nnear = [3, 2]\nafter = 2", "not on the map then"),
        ("npc = 0\nnear = [3, 2]\ncount = 0", "NPC 0 never within"),
    ] {
        let complaint = complaint(expectation).unwrap_or_default();
        assert!(complaint.contains(found), "{expectation}: {complaint}");
    }
}

#[test]
fn an_expectation_of_an_npc_that_is_not_there_is_refused() {
    for expectation in ["event = 'caught'\nnpc = 1", "event = 'howled'\nheard_by = [0, 1]", "npc = 1\nnear = [1, 0]"] {
        let text =
            format!("map = 'P..'\nnpc = [{{ kind = 'guard', at = [2, 0] }}]\n[[expect]]\ncount = 0\n{expectation}");
        assert_eq!(crate::refusal(&text).cause(), "there is no NPC 1");
    }
}
