//! Names and properties: of every type, in any case, and inherited as in Tiled.

use serde_json::json;
use skulk_levels::to_toml;
use skulk_shared::{Angle, Metres, NpcId};

use super::*;

const FIELD_AS_TOML: &str = "name = 'a'\nmap = '''\n........\n........\n........\n........\n........\n.......P'''\n";

fn properties(all: &[(&str, &str)]) -> String {
    let all: String = all.iter().map(|(name, value)| format!("<property name='{name}' value='{value}'/>")).collect();
    format!("<properties>{all}</properties>")
}

#[test]
fn text_stays_text_whatever_it_looks_like() {
    for text in ["1984", "true", "1.10", "[1]", "2027-01-04", "\"Den\" of thieves"] {
        let guard = format!("<object type='guard' name='{text}'/>");
        let other = format!("<object type='guard' x='15'>{}</object>", properties(&[("partner", text)]));
        let own = properties(&[("name", text), ("briefing", text)]);
        let level = load(&field(&format!("{own}<objectgroup>{guard}{other}</objectgroup>"))).unwrap();
        assert_eq!((level.plan.name.as_str(), level.plan.briefing.as_str()), (text, text));
        assert_eq!(level.npcs[1].partner, Some(NpcId(0)));
    }
    let typed = field("<properties><property name='name' type='int' value='1984'/></properties>");
    assert_eq!(load(&typed).unwrap().plan.name, "1984");
}

#[test]
fn classes_and_lists_are_read_in_both_formats() {
    let xml = field(
        "<properties>
        <property name='Rules' type='class'><properties><property name='ambientLight' type='float' value='0.3'/>
        </properties></property>
        <property name='kinds' type='class'><properties><property name='Old Hand' type='class'><properties>
        <property name='like' value='guard'/><property name='Deaf' type='bool' value='true'/>
        </properties></property></properties></property>
        <property name='splash' type='list'><item type='float' value='1'/><item type='float' value='0.5'/></property>
        <property name='briefing'>In and\nout &amp; away</property></properties>",
    );
    let json = json!({ "type": "map", "width": 8, "height": 6, "tilewidth": 10, "tileheight": 10,
        "layers": [{ "objects": [{ "type": "spawn", "x": 75, "y": 55 }] }],
        "properties": [
            { "name": "Rules", "type": "class", "value": { "ambientLight": 0.3 } },
            { "name": "kinds", "type": "class", "value": { "Old Hand": { "like": "guard", "Deaf": true } } },
            { "name": "splash", "type": "list", "value": [{ "type": "float", "value": 1 }, { "value": 0.5 }] },
            { "name": "briefing", "value": "In and\nout & away" },
        ],
    });
    let rest = "briefing = 'In and out & away'\nrules = { ambient_light = 0.3, splash = [1, 0.5] }
        kinds.'old hand' = { like = 'guard', deaf = true }";
    let expected = crate::level(&format!("{FIELD_AS_TOML}{rest}"));
    assert_eq!(read(&[("a.tmx", &xml)]).0, expected);
    assert_eq!(read(&[("a.tmj", &json.to_string())]).0, expected);
}

#[test]
fn an_npc_has_figures_of_its_own() {
    let guard =
        |x, view| format!("<object type='guard' x='{x}'>{}</object>", properties(&[("Facing", "90"), ("VIEW", view)]));
    let guards = [guard(5, "3"), guard(15, "3"), guard(25, "4"), "<object type='guard' x='35'/>".into()].concat();
    let (level, notes) =
        read(&[("a.tmx", &field(&format!("<objectgroup name='Walls'>{guards}<object y='25'/></objectgroup>")))]);
    let views: Vec<_> = level.npcs.iter().map(|npc| level.kinds[npc.kind.index()].traits.view).collect();
    assert_eq!((views, notes), ([3, 3, 4, 9].map(Metres::whole).into(), Vec::new()));
    assert_eq!((level.npcs[0].facing, level.npcs[0].kind), (Some(Angle::new(90.0)), level.npcs[1].kind));
    assert_eq!(crate::level(&to_toml(&level)), level);
}

#[test]
fn the_nearest_property_counts() {
    let sources = ["object", "template", "tile", "class", "layer", "group"];
    for (first, source) in sources.iter().enumerate() {
        let of =
            |index: usize| if index < first { String::new() } else { properties(&[("facing", &format!("{index}0"))]) };
        let map = field(&format!(
            "<group>{}<objectgroup>{}<object template='a.tx' x='10' y='10'>{}</object></objectgroup></group>",
            of(5),
            of(4),
            of(0)
        ));
        let template = format!("<template><tileset source='a.tsx'/><object gid='1'>{}</object></template>", of(1));
        let tileset = format!("<tileset><tile id='0' type='guard'>{}</tile></tileset>", of(2));
        let members = if first <= 3 { json!([{ "name": "facing", "type": "int", "value": 30 }]) } else { json!([]) };
        let project =
            json!({ "propertyTypes": [{ "name": "guard", "type": "class", "members": members }] }).to_string();
        let (level, notes) =
            read(&[("a.tmx", &map), ("a.tx", &template), ("a.tsx", &tileset), ("a.tiled-project", &project)]);
        assert_eq!(level.npcs[0].facing, Some(Angle::new(first as f64 * 10.0)), "{source}");
        assert!(!notes.iter().any(|note| note.contains("facing")), "{notes:?}");
    }
}

#[test]
fn a_project_gives_its_maps_their_defaults() {
    let member = |name, of, value| json!({ "name": name, "propertyType": of, "value": value });
    let project = |folder| {
        json!({ "folders": [folder], "propertyTypes": [
            { "name": "Goal", "type": "enum", "storageType": "int", "values": ["evade", "coverup"] },
            { "name": "Level", "type": "class", "members": [
                member("goal", "Goal", json!(1)), member("rules", "Rules", json!({ "coins": 7 })),
            ] },
            { "name": "Rules", "type": "class", "members": [
                member("coins", "", json!(1)), member("bolts", "", json!(2)), member("health", "", json!(4)),
            ] },
        ] })
    };
    let own = "<properties><property name='rules' type='class' propertytype='Rules'>
        <properties><property name='health' value='9'/></properties></property></properties>";
    let map = field(own).replace("<map", "<map class='Level'");
    let level = |folder| read(&[("maps/a.tmx", &map), ("game.tiled-project", &project(folder).to_string())]).0;
    let expected = |rest| crate::level(&format!("{FIELD_AS_TOML}{rest}"));
    assert_eq!(level("."), expected("goal = 'coverup'\nrules = { coins = 7, bolts = 2, health = 9 }"));
    assert_eq!(level("elsewhere"), expected("rules.health = 9"));
}

#[test]
fn a_partner_may_be_an_object() {
    let guard = |id, partner| {
        let partner = format!("<properties><property name='partner' type='object' value='{partner}'/></properties>");
        format!("<object id='{id}' type='guard' x='{id}5'>{partner}</object>")
    };
    let (level, notes) = read(&[(
        "a.tmx",
        &field(&format!("<objectgroup>{}</objectgroup>", guard(3, 5) + &guard(4, 99) + &guard(5, 0))),
    )]);
    assert_eq!(level.npcs.iter().map(|npc| npc.partner).collect::<Vec<_>>(), [Some(NpcId(2)), None, None]);
    assert_noted(&notes, "object 99 is not another NPC");
    assert_eq!(crate::level(&to_toml(&level)), level);
}

#[test]
fn an_npc_that_is_drawn_as_a_tile_has_the_tiles_properties() {
    let tileset = format!("<tileset><tile id='0' type='sentry'>{}</tile></tileset>", properties(&[("facing", "180")]));
    let layer =
        |name, cells| format!("<layer name='{name}' width='2' height='1'><data encoding='csv'>{cells}</data></layer>");
    let level = load(&field(&format!("{tileset}{}{}", layer("People", "1,1"), layer("Walls", "2,0")))).unwrap();
    let npcs: Vec<_> = level.npcs.iter().map(|npc| (npc.at, npc.facing)).collect();
    assert_eq!(npcs, [(Tile::new(1, 0), Some(Angle::new(180.0)))]);
}

#[test]
fn a_second_layer_of_a_name_counts_and_any_other_is_noted() {
    let first_tile = |name: &str| {
        let map = field(&format!("<layer name='{name}' width='1' height='1'><data encoding='csv'>1</data></layer>"));
        let (level, notes) = read(&[("a.tmx", &map)]);
        (
            level.plan.at(Tile::default()).glyph(),
            notes.iter().any(|note| note.starts_with("left out") && note.contains(name)),
        )
    };
    for name in ["Walls 2", "walls_02", "Wall3", "Walls (2)", "Copy of Walls", "Walls copy 2"] {
        assert_eq!(first_tile(name), ('#', false), "{name}");
    }
    assert_eq!(["LockedDoors", "locked\u{a0}door"].map(first_tile), [('L', false); 2]);
    for name in ["Wall art", "_walls", "Rocks"] {
        assert_eq!(first_tile(name), ('.', true), "{name}");
    }
}

#[test]
fn a_number_in_a_name_does_not_make_a_hint_an_exit_or_a_storey_a_hole() {
    let hints = "<objectgroup name='Hints'><object name='Exit 2' x='25' y='25'/></objectgroup>";
    let storey = "<group name='Floor 1'><objectgroup name='Walls'><object/></objectgroup>
        <objectgroup name='Pictures'><object/></objectgroup></group>";
    let level = load(&field(&format!("{hints}{storey}"))).unwrap();
    assert_eq!((level.plan.hints[0].text.as_str(), &drawing(&level)[..2]), ("Exit 2", "#."));
}

#[test]
fn every_property_that_is_not_used_is_noted() {
    let [of_map, of_layer, of_wall, of_guard, of_tile] =
        ["rules.coinz", "tint", "facing", "speed", "solid"].map(|name| properties(&[(name, "1")]));
    let map = field(&format!(
        "{of_map}<tileset><tile id='0'>{of_tile}</tile></tileset>
        <layer name='Walls' width='1' height='1'>{of_layer}<data encoding='csv'>1</data></layer>
        <objectgroup><object type='wall'>{of_wall}</object><object type='guard' x='25'>{of_guard}</object></objectgroup>"
    ));
    let (_, notes) = read(&[("a.tmx", &map)]);
    for name in ["rules.coinz", "tint", "facing", "speed", "solid"] {
        assert_noted(&notes, &format!("left out the property \"{name}\""));
    }
}

#[test]
fn a_note_is_one_safe_line() {
    let map = json!({ "type": "map", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8,
        "properties": { "a\u{1b}[2J\nerror: b": 1 }, "tilesets": [{ "source": "\u{9b}\n.tsx" }],
        "layers": [{ "name": "\u{202e}\r", "objects": [{ "type": "spawn" }, { "name": "\n".repeat(9000) }] }],
    });
    let (_, notes) = read(&[("a.tmj", &map.to_string())]);
    assert_eq!(notes.len(), 4, "{notes:?}");
    assert!(notes.iter().all(|note| !note.contains(skulk_shared::is_control) && note.len() < 3000), "{notes:?}");
}

#[test]
fn quotes_round_a_whole_text_are_no_part_of_it() {
    assert_eq!(load(&field(&properties(&[("name", "\"1984\"")]))).unwrap().plan.name, "1984");
}

#[test]
fn a_sprites_own_properties_neither_refuse_a_map_nor_change_its_guard() {
    let sprite = [("facing", "down"), ("walk", "walk.png"), ("run", "true"), ("search", "false"), ("view", "400")];
    let tileset = format!("<tileset firstgid='1'><tile id='0' type='guard'>{}</tile></tileset>", properties(&sprite));
    let guard = "<objectgroup><object gid='1' x='10' y='20' width='10' height='10'/></objectgroup>";
    let (level, notes) = read(&[("a.tmx", &field(&format!("{tileset}{guard}")))]);
    let npc = &level.npcs[0];
    assert_eq!((level.kinds[npc.kind.index()].name.as_str(), npc.facing, npc.route.len()), ("guard", None, 0));
    for (name, _) in sprite {
        assert_noted(&notes, &format!("left out the property \"{name}\": "));
    }
}
