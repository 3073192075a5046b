//! What a level file means, however it was saved or typed.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use skulk_levels::{Basis, Scenario, to_toml};
use skulk_shared::{Act, Angle, Fraction, Goal, ItemKind, Metres, NpcId, Part, Seed, Species, Step, Terrain};
use skulk_shared::{ThiefId, Tick, Ticks, Tile};

use crate::{SAMPLE, level, sample_with};

#[test]
fn the_sample_of_format_1_means_what_it_says() {
    let scenario = Scenario::parse("test.toml", SAMPLE).unwrap();
    assert_eq!((scenario.seed, scenario.length), (Some(Seed(7)), Some(Ticks::seconds(20))));
    let walk = Step { thief: ThiefId(1), not_before: Tick(30), act: Act::Walk, target: Tile::new(3, 1) };
    let open = Step { thief: ThiefId(0), not_before: Tick::START, act: Act::Use, target: Tile::new(4, 1) };
    let steps: Vec<_> = scenario.steps.iter().map(|it| it.step).collect();
    assert_eq!((steps.as_slice(), scenario.scripted_thieves()), ([walk, open].as_slice(), 2));

    let level = scenario.into_level().unwrap();
    let (plan, tuning) = (&level.plan, level.plan.tuning);
    assert_eq!((plan.name.as_str(), plan.goal, plan.hints[0].at), ("Back office", Goal::Heist, Tile::new(2, 1)));
    assert_eq!((plan.at(Tile::new(4, 2)), plan.at(Tile::new(10, 1))), (Terrain::Brick, Terrain::Floor));
    assert_eq!((tuning.ambient_light, tuning.splash_x), (Fraction::new(0.4), Metres::HALF));
    assert_eq!(level.spawns, [Tile::new(1, 1)]);
    let items = level.items.iter().map(|(kind, _)| *kind);
    assert!(items.eq([ItemKind::Loot, ItemKind::Key, ItemKind::Evidence]));

    let kind = |npc: usize| &level.kinds[level.npcs[npc].kind.index()];
    assert_eq!([0, 1, 2, 3].map(|npc| kind(npc).name.as_str()), ["guard", "coward", "veteran", "construct"]);
    assert_eq!((kind(0).traits.vary, kind(1).traits.vary), (Fraction::ZERO, Fraction::new(0.1)));
    assert_eq!(
        (kind(2).species, kind(2).traits.view, kind(2).traits.social),
        (Species::Guard, Metres::whole(7), false)
    );
    assert_eq!((level.npcs[1].facing, level.npcs[1].partner), (Some(Angle::HALF), Some(NpcId(2))));
    assert_eq!(level.npcs[3].body.as_ref().unwrap().cells()[3..6], [Part::Trim, Part::Empty, Part::Solid]);
}

#[test]
fn only_the_map_is_needed() {
    let bare = level("map = 'P'");
    assert_eq!((bare.plan.name.as_str(), bare.plan.goal), ("test", Goal::Evade));
    assert_eq!(level("map = 'P$X'").plan.goal, Goal::Heist);
}

#[test]
fn a_file_as_people_save_or_type_it_is_the_same_level() {
    let each_line = |change: fn(&str) -> String| SAMPLE.lines().map(|line| change(line) + "\n").collect::<String>();
    let variants = [
        ("CRLF", SAMPLE.replace('\n', "\r\n")),
        ("CR", SAMPLE.replace('\n', "\r")),
        ("a byte-order mark", format!("\u{feff}{SAMPLE}")),
        ("indented with spaces", each_line(|line| format!("    {line}"))),
        ("indented with a tab", each_line(|line| format!("\t{line}"))),
        ("trailing spaces", each_line(|line| format!("{line}  \t"))),
        ("short rows", SAMPLE.replace(".#\n", ".\n")),
        ("spaces for walls", sample_with("#X..%", " X..%")),
        ("blank lines round the map", sample_with("map = '''", "map = '''\n\n  ").replace("#\n'''", "#\n\n \n'''")),
        ("double quotes", SAMPLE.replace("'''", "\"\"\"")),
        ("7.0 for 7", sample_with("view = 7", "view = 7.0").replace("[7, 2]", "[7.0, 2.0]")),
        ("capitals", SAMPLE.replace("guard", "Guard").replace("\"heist", "\"HEIST").replace("\"coward", "\"Coward")),
        ("a partner in capitals", sample_with("partner = \"porter\"", "partner = \"Porter\"")),
        ("a turn the other way", sample_with("facing = 180", "facing = -180")),
        ("no last line end", SAMPLE.trim_end().to_owned()),
    ];
    for (how, text) in variants {
        assert_ne!(text, SAMPLE, "{how}");
        assert!(level(&text) == level(SAMPLE), "{how}");
    }
}

#[test]
fn kinds_may_come_in_any_order() {
    let base = "[kinds.z]\nlike = 'hound'\nview = 3\n";
    let derived = "[kinds.a]\nlike = 'z'\n";
    let first = level(&format!("map = 'P'\n{base}{derived}"));
    assert_eq!(first, level(&format!("map = 'P'\n{derived}{base}")));
    assert!(first.kinds.iter().any(|kind| kind.name == "a" && kind.traits.view == Metres::whole(3)));
}

#[test]
fn inputs_are_relative_to_the_scenario() {
    let scenario = Scenario::parse("bugs/stuck.toml", "inputs = 'old/bug.skulk'").unwrap();
    assert!(matches!(scenario.basis, Basis::Inputs(path) if path == std::path::Path::new("bugs/old/bug.skulk")));
}

#[test]
fn a_written_level_loads_as_itself() {
    let awkward = sample_with("Back office", r#"Zoë's \"''' back\\office\""#).replace("veteran]", "'old hand']");
    let awkward = awkward.replace("\"veteran\"", "\"old hand\"");
    let mut levels = vec![level(SAMPLE), level(&awkward), skulk_levels::load("random:5").unwrap()];
    levels.extend(skulk_levels::BUILT_INS.iter().map(|built_in| built_in.level()));
    for original in levels {
        assert!(level(&to_toml(&original)) == original, "{}", original.plan.name);
    }
    assert!(to_toml(&level(SAMPLE)).contains("ambient_light = 0.4\n"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_mangled_file_gives_a_level_or_a_message(edits in mangling()) {
        match Scenario::parse("test.toml", &mangle(SAMPLE, &edits)) {
            Ok(scenario) => prop_assert_eq!(scenario.into_level().unwrap().check(), Ok(())),
            Err(error) => prop_assert!(error.to_string().contains("test.toml:"), "{}", error),
        }
    }
}

pub fn mangling() -> impl Strategy<Value = Vec<(prop::sample::Index, usize, String)>> {
    let scrap = "|-|[0-9]{1,24}|1e99|nan|[#P$X.=\\[\\]'\"<>/, \t\r\né界\\\\]{1,3}";
    prop::collection::vec((any::<prop::sample::Index>(), 0..6_usize, scrap), 1..4)
}

pub fn mangle(text: &str, edits: &[(prop::sample::Index, usize, String)]) -> String {
    let mut text = text.to_owned();
    for (place, length, scrap) in edits {
        let start = text.floor_char_boundary(place.index(text.len()));
        text.replace_range(start..text.ceil_char_boundary(start + length), scrap);
    }
    text
}
