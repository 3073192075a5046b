//! What one careful bot can do.

use skulk_bot::Style;
use skulk_levels::Scenario;
use skulk_shared::Outcome;

use crate::{expect, play};

const UNNOTICED_WIN: &str = "
[[expect]]
event = 'match_ended'
outcome = 'won'
[[expect]]
event = 'howled'
count = 0";

#[test]
fn it_finishes_the_tutorial() {
    assert_eq!(play(Scenario::load("tutorial").unwrap(), Style::Careful, 1, 1).0.outcome, Outcome::Won);
}

#[test]
fn it_scores_in_the_four_rooms() {
    let scores = [1, 2, 3].map(|seed| play(Scenario::load("rooms").unwrap(), Style::Careful, 1, seed).0.score);
    assert!(scores.iter().sum::<u32>() >= 60, "{scores:?}");
}

#[test]
fn it_picks_locks_and_breaks_walls_when_it_must() {
    expect(1, &format!("seconds = 30\nmap = 'XP..L..%..=.$'{UNNOTICED_WIN}"));
}

#[test]
fn it_breaks_no_glass_for_a_key() {
    expect(
        1,
        &format!("seconds = 30\nmap = 'k=PX..L.$'{UNNOTICED_WIN}\n[[expect]]\nevent = 'tile_damaged'\ncount = 0"),
    );
}

#[test]
fn it_draws_a_guard_from_its_post_with_a_coin() {
    let level = "
seconds = 120
map = '''
#######..........#
#######..........#
#######..........#
#######..........#
#######..........#
XP~~~~~..........#
#######..........+$
'''
rules = { smoke_bombs = 0, bolts = 0 }
kinds.guard = { vary = 0, fov = 200, rest_chance = 0, inspect_chance = 0 }
npc = [{ kind = 'guard', at = [14, 6], facing = 180, route = [[14, 6]] }]
[[expect]]
event = 'heard'
sound = 'coin'";
    expect(1, level);
}

#[test]
fn it_hides_from_a_patrol_that_it_cannot_pass() {
    let level = "
seconds = 120
map = '''
#########H#####H#####H########
XP~+.......................+.$
'''
rules = { ambient_light = 0, smoke_bombs = 0, bolts = 0 }
npc = [{ kind = 'guard', at = [25, 1], route = [[25, 1], [6, 1]] }]
[[expect]]
event = 'used'
deed = 'hide'";
    expect(1, &format!("{level}{UNNOTICED_WIN}"));
}

#[test]
fn it_does_not_know_where_unseen_loot_is() {
    let first_door = |map| {
        let events = expect(1, &format!("seconds = 5\nmap = '{map}'"));
        events.into_iter().find(|event| event.name() == "used").unwrap()
    };
    assert_eq!(first_door("$..+.XP..+..."), first_door("...+.XP..+..$"));
}

#[test]
fn the_same_seed_gives_the_same_match() {
    let hash = |seed| play(Scenario::load("random:2:32x32").unwrap(), Style::Careful, 3, seed).0.hash;
    assert_eq!(hash(1), hash(1));
    assert_ne!(hash(1), hash(2));
}

#[test]
fn a_file_as_people_save_it_gives_the_same_match() {
    let clean = skulk_levels::TEMPLATE;
    let typed = clean.replace("view = 8", "view = 8.0").replace("guard]", "Guard]").replace(".#\n", ".\n");
    let saved = format!("\u{feff}{}", typed.replace("'''\n", "'''\n\n").replace('\n', " \r\n\t"));
    let hash = |name, text| play(Scenario::parse(name, text).unwrap(), Style::Careful, 1, 1).0.hash;
    assert_eq!(hash("clean.toml", clean), hash("saved.toml", &saved));
    assert_ne!(hash("clean.toml", clean), hash("other.toml", &clean.replace("view = 8", "view = 9")));
}
