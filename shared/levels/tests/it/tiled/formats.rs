//! Every way that Tiled saves a map gives one level, and what Skulk does not use makes no difference.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::*;

fn office() -> Level {
    crate::level(OFFICE_AS_TOML)
}

#[test]
fn what_skulk_does_not_use_cannot_refuse_a_map() {
    let property = |text: &str| OFFICE.replacen("<properties>", &format!("<properties><property {text}/>"), 1);
    let maps = [
        OFFICE.replace(" tilecount=\"3\" columns=\"3\"", ""),
        OFFICE.replace("tilecount=\"3\"", "tilecount=\"4000000000\""),
        OFFICE.replace("office.png\" width=\"48\" height=\"16\"", "office.png\" trans=\"pink\""),
        OFFICE.replace(
            "<image source=\"office.png\"",
            "<image format=\"png\"><data encoding=\"base64\">AA==</data></image><x",
        ),
        OFFICE.replace("version=\"1.10\" ", "backgroundcolor=\"\" ").replace("right-down", "sideways"),
        OFFICE
            .replace("</tileset>", "<wangsets><wangset><wangtile wangid='0x10101010'/></wangset></wangsets></tileset>"),
        OFFICE.replace("<map", "<!DOCTYPE map SYSTEM \"map.dtd\">\n<map"),
        OFFICE.replace(" <group", "<tileset firstgid='90' source='gone.tsx'/><group"),
        OFFICE.replace(" <group", "<tileset firstgid='90' source=':/automap-tiles.tsx'/><group"),
        format!("\n\n{OFFICE}"),
        office_with("<imagelayer name='sketch'><image source='sketch.png'/></imagelayer>"),
        office_with("<layer name='Empty' width='8' height='4'/><objectgroup><object x='nan' y='1'/></objectgroup>"),
        office_with("<objectgroup color='?'><object><text halign='up' color='#1'/></object></objectgroup>"),
        property("name='tint' type='color' value=''"),
        property("name='count' type='int' value='99999999999'"),
        property("name='next' type='vector' value='1;2'"),
        property("name='rules' value='No running'"),
    ];
    for map in maps {
        assert_ne!(map, OFFICE);
        assert_eq!(load(&map).unwrap(), office(), "{map}");
    }
}

#[test]
fn tiles_may_be_elements() {
    let tiles: String =
        between("1,1,1", "</data>").split(',').map(|gid| format!("<tile gid='{}'/>", gid.trim())).collect();
    let map = OFFICE.replace(between(" encoding=\"csv", "</data>"), &format!(">{}", tiles.replace(" gid='0'", "")));
    assert_eq!(load(&map).unwrap(), office());
}

#[test]
fn json_is_the_same_level() {
    let plain: Json = serde_json::from_str(OFFICE_JSON).unwrap();
    let cells = plain["layers"][0]["layers"][0]["data"].clone();
    let with_walls = |walls: Json| {
        let mut map = plain.clone();
        map["infinite"] = walls.get("chunks").is_some().into();
        map["layers"][0]["layers"][0] = walls;
        map.to_string()
    };
    let bytes: Vec<_> =
        cells.as_array().unwrap().iter().flat_map(|gid| (gid.as_u64().unwrap() as u32).to_le_bytes()).collect();
    let packed = BASE64_STANDARD.encode(zstd::encode_all(&bytes[..], 0).unwrap());
    let chunk = json!({ "x": 0, "y": 0, "width": 8, "height": 4, "data": cells });
    let mut old = plain.clone();
    old["properties"] =
        json!({ "name": "Office", "ambient_light": 0.4, "kinds.veteran.like": "guard", "kinds.veteran.view": "7" });
    old["tilesets"][0]["tiles"] = json!({ "1": { "type": "glass" }, "2": { "type": "Locked Door" } });

    for (name, map) in [
        ("office.tmj", OFFICE_JSON.to_owned()),
        ("office.JSON", format!("\u{feff}{}", OFFICE_JSON.replace('\n', "\r\n"))),
        ("office.tmx", old.to_string()),
        (
            "office.tmj",
            with_walls(json!({ "name": "Walls", "encoding": "base64", "compression": "zstd", "data": packed })),
        ),
        ("office.tmj", with_walls(json!({ "name": "Walls", "type": "tilelayer", "chunks": [chunk] }))),
    ] {
        assert_eq!(read(&[(name, &map)]), (office(), Vec::new()), "{map}");
    }
}

#[test]
fn maps_tilesets_and_templates_may_be_in_any_mix_of_formats() {
    let tsx = "<tileset tilewidth='10' tileheight='10'><tile id='1' class='glass'/></tileset>";
    let tsj = r#"{"type": "tileset", "tilewidth": 10, "tileheight": 10, "tiles": [{"id": 1, "type": "glass"}]}"#;
    let tx = "<template><tileset firstgid='5' source='../SET'/><object gid='6' width='20' height='10'/></template>";
    let tj = r#"{"type": "template", "tileset": {"firstgid": 5, "source": "..\/SET"},
        "object": {"gid": 6, "width": 20, "height": 10}}"#;
    let tmx = "<map width='4' height='1' tilewidth='10' tileheight='10'><tileset firstgid='1' source='SET'/>
        <layer><data encoding='csv'>2,0,0,0</data></layer>
        <objectgroup><object template='PANE' x='20' y='10'/><object type='spawn' x='15' y='5'/></objectgroup></map>";
    let tmj = r#"{"type": "map", "width": 4, "height": 1, "tilewidth": 10, "tileheight": 10,
        "tilesets": [{"firstgid": 1, "source": "SET"}], "layers": [{"type": "tilelayer", "data": [2, 0, 0, 0]},
        {"type": "objectgroup", "objects": [{"template": "PANE", "x": 20, "y": 10}, {"type": "spawn", "x": 15, "y": 5}]}]}"#;
    for (map_name, map) in [("a.tmx", tmx), ("a.tmj", tmj)] {
        for (set_name, set) in [("a.tsx", tsx), ("a.tsj", tsj)] {
            for (pane_name, pane) in [("parts/a.tx", tx), ("parts/a.tj", tj)] {
                let [map, pane] = [map, pane].map(|text| text.replace("SET", set_name).replace("PANE", pane_name));
                let (level, _) = read(&[(map_name, &map), (set_name, set), (pane_name, &pane)]);
                assert_eq!(drawing(&level), "=.==", "{map_name} {set_name} {pane_name}");
            }
        }
    }
}

#[test]
fn an_error_in_json_names_its_line() {
    for (from, to, cause, place) in [
        ("\"value\":0.4", "\"value\":4", "must be from 0 to 1", "ambient_light"),
        ("\"x\":32", "\"x\":48", "which is in a wall", "porter"),
        ("\"x\":72", "\"x\":72 72", "not valid JSON", "72 72"),
    ] {
        let map = OFFICE_JSON.replacen(from, to, 1);
        let error = with_files(&[("office.tmj", &map)], skulk_levels::load).unwrap_err();
        assert!(error.cause().contains(cause), "{to}: {error}");
        assert!(map.lines().nth(error.line().unwrap() - 1).unwrap().contains(place), "{to}: {error}");
    }
}

#[test]
fn a_file_that_is_no_map_is_told_what_it_is() {
    for (name, text, words) in [
        ("package.json", r#"{"name": "site", "type": "module"}"#, "this is not a Tiled map"),
        ("list.json", "[1, 2]", "this is not a Tiled map"),
        ("empty.tmx", "", "this is not a Tiled map"),
        ("tiles.json", r#"{"type": "tileset"}"#, "not a Tiled map, but a tileset"),
        ("cave.xml", OFFICE, "must end in .tmx"),
        ("half.tmx", &OFFICE[..OFFICE.find("</group>").unwrap()], "cut short"),
        ("world.ldtk", "{}", "export of Tiled TMX"),
        ("world.json", r#"{"__header__": {"app": "LDtk"}}"#, "export of Tiled TMX"),
    ] {
        let message = refusal(&[(name, text)]);
        assert!(message.contains(words) && message.contains(name), "{message}");
    }
}

#[test]
fn level_files_are_known_by_name() {
    let is_level = |name: &str| skulk_levels::is_level_file(Path::new(name));
    assert!(["a.toml", "a.TMX", "b/a.tmj", "a.json"].into_iter().all(is_level));
    assert!(!["a.tsx", "a.tj", "a.toml~", "toml", "a.ldtk"].into_iter().any(is_level));
}
