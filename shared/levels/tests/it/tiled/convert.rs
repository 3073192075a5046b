//! `convert` makes a level of a map that was not drawn for Skulk, and says what it did.

use skulk_levels::{Conversion, to_toml};
use skulk_shared::{Goal, Terrain, Tile};

use super::*;

#[test]
fn any_map_converts() {
    let foreign = OFFICE.replace(between(" <objectgroup", "</map>"), "").replace("Walls", "Rocks");
    let Conversion { level, notes } = convert(&foreign, "rocks").unwrap();
    assert_eq!(level.plan.tiles_of(Terrain::Wall).count(), 22);
    assert_eq!((level.spawns, notes.len()), (vec![Tile::new(5, 1)], 1));
    assert!(notes[0].contains("no spawn, so one was placed at [5, 1]"));
    assert!(convert(&foreign, "Roks").unwrap_err().to_string().contains("Rocks"));

    let astray = OFFICE.replace("0,0 32,0", "0,0 480,0").replace("\"loot\"", "\"chair\"");
    let Conversion { level, notes } = convert(&astray, "Walls").unwrap();
    assert_eq!((level.npcs[0].route.len(), notes.len()), (1, 2), "{notes:?}");
}

#[test]
fn a_map_that_loads_converts_to_the_same_level() {
    let through_door = OFFICE.replace("0,0 32,0", "0,0 -16,0 32,0");
    let Conversion { level, notes } = convert_as_it_is(&through_door).unwrap();
    assert_eq!((&level, notes), (&load(&through_door).unwrap(), Vec::new()));
    assert_eq!(level.npcs[0].route.len(), 3);
}

#[test]
fn a_heist_that_cannot_be_won_becomes_an_evade_level() {
    let no_exit = OFFICE.replace("\"exit\"", "\"lamp\"");
    let declared = no_exit.replace("<properties>", "<properties><property name='goal' value='heist'/>");
    let sealed = OFFICE.replace("0,0,3,0", "0,0,1,0").replace("2147483650", "1");
    for (map, why) in [(no_exit, "needs an exit"), (declared, "needs an exit"), (sealed, "cannot be reached")] {
        let Conversion { level, notes } = convert_as_it_is(&map).unwrap();
        assert_eq!((level.plan.goal, level.items.len()), (Goal::Evade, 1));
        assert_noted(&notes, "set the goal to `evade`");
        assert_noted(&notes, why);
        assert_eq!(crate::level(&to_toml(&level)), level);
    }
}

#[test]
fn a_layer_of_objects_can_be_solid() {
    let objects = "<object x='20' y='0' width='10' height='30'/><object type='door' x='25' y='35'/>";
    let map = field(&format!("<objectgroup name='Collision'>{objects}</objectgroup>"));
    assert_eq!(
        drawing(&convert(&map, "collision").unwrap().level),
        "..#..... ..#..... ..#..... ..+..... ........ ........"
    );
}

#[test]
fn what_would_be_an_error_is_left_out_and_named() {
    let map = field(
        "<properties><property name='health' value='9000'/><property name='goal' value='race'/>
        <property name='coins' value='5'/><property name='name' value='a&#x9b;2J'/></properties>
        <objectgroup><object id='1' type='construct' x='35' y='35'/><object id='2' type='hint' x='500' y='5'/>
        <object id='3' type='guard' x='5' y='5'><properties><property name='facing' value='north'/>
        <property name='partner' value='nobody'/><property name='view' value='-1'/></properties></object>
        <object id='4' type='loot' x='-50' y='5'/></objectgroup>",
    );
    assert!(load(&map).is_err());
    let Conversion { level, notes } = convert_as_it_is(&map).unwrap();
    assert_eq!((level.plan.tuning.coins, level.plan.name.as_str(), level.npcs.len()), (5, "office", 1));
    for what in ["health", "goal", "name", "facing", "partner", "view"] {
        assert_noted(&notes, &format!("left out the property \"{what}\": "));
    }
    for id in [1, 2, 4] {
        assert_noted(&notes, &format!("left out object {id}"));
    }
}

#[test]
fn a_missing_file_is_named() {
    let tileset = OFFICE.replace(between("name=\"office\"", "</tileset>"), "source=\"art/gone.tsx\">");
    let template = OFFICE.replace("name=\"coward\"", "template=\"art/gone.tx\"");
    for (map, file) in [(tileset, "gone.tsx"), (template, "gone.tx")] {
        let error = load(&map).unwrap_err();
        assert!(error.cause().contains(file), "{error}");
        assert!(map.lines().nth(error.line().unwrap() - 1).unwrap().contains(file), "{error}");
        assert_noted(&convert(&map, "Walls").unwrap().notes, file);
    }
}

#[test]
fn an_infinite_map_grows_to_hold_its_objects() {
    let map = "<map orientation='orthogonal' width='9' height='9' tilewidth='10' tileheight='10' infinite='1'>
        <layer name='Walls'><data encoding='csv'><chunk x='0' y='0' width='2' height='1'>1,0</chunk></data></layer>
        <layer name='Empty'><data encoding='csv'/></layer>
        <objectgroup><object type='spawn' x='-15' y='5'/><object type='hint' name='Go' x='25' y='15'/></objectgroup></map>";
    let Conversion { level, notes } = convert_as_it_is(map).unwrap();
    assert_eq!((drawing(&level).as_str(), level.plan.hints[0].at), ("..#.. .....", Tile::new(4, 1)));
    assert_noted(&notes, "made the level larger");
    assert_eq!(load(map).unwrap(), level);

    let far = map.replace("x='25'", "x='250000'");
    assert_noted(&convert_as_it_is(&far).unwrap().notes, "left out object");
}

#[test]
fn a_scenario_converts_to_its_level_and_says_so() {
    let Conversion { notes, .. } =
        with_files(&[("a.toml", crate::SAMPLE)], |path| skulk_levels::convert(path, &[])).unwrap();
    assert_eq!(
        notes,
        ["left out `seed`", "left out `seconds`", "left out each `[[do]]`", "left out each `[[expect]]`"]
    );
}

#[test]
fn thousands_of_guards_may_have_a_facing_that_is_no_angle() {
    let guard = "<object type='guard'><properties><property name='facing' value='north'/></properties></object>";
    let map = field(&format!("<objectgroup>{}</objectgroup>", guard.repeat(3000)));
    let Conversion { level, notes } = convert_as_it_is(&map).unwrap();
    assert_eq!(level.npcs.len(), 3000);
    assert_noted(&notes, "left out the property \"facing\"");
}
