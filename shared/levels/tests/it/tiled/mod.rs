//! Tiled maps, by the convention and without it.

mod convert;
mod formats;
mod limits;
mod properties;
mod shapes;

use base64::prelude::{BASE64_STANDARD, Engine};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use skulk_levels::{Conversion, Error, Scenario};
use skulk_shared::{Level, Tile};

use crate::format::{mangle, mangling};

const OFFICE: &str = include_str!("../../samples/office.tmx");
/// The same map, as Tiled exports it.
const OFFICE_JSON: &str = include_str!("../../samples/office.tmj");

const OFFICE_AS_TOML: &str = "
name = 'Office'
map = '''
########
#P.=..$#
#XXL...#
########'''
rules.ambient_light = 0.4
kinds.veteran = { like = 'guard', view = 7 }
npc = [
    { kind = 'veteran', name = 'porter', at = [4, 2], route = [[4, 2], [6, 2]] },
    { kind = 'coward', at = [5, 1], route = [[5, 1]], facing = 90 },
]
hint = [{ at = [2, 1], text = 'Pick the lock.' }]
";

/// Runs `read` on the first of some files.
fn with_files<T>(files: &[(&str, &str)], read: impl FnOnce(&str) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    read(folder.path().join(files[0].0).to_str().unwrap())
}

fn load(map: &str) -> Result<Level, Error> {
    with_files(&[("office.tmx", map)], skulk_levels::load)
}

/// The level in the first of some files, and the notes on it.
#[track_caller]
fn read(files: &[(&str, &str)]) -> (Level, Vec<String>) {
    let scenario = with_files(files, Scenario::load).unwrap();
    let notes = scenario.notes.clone();
    (scenario.into_level().unwrap(), notes)
}

#[track_caller]
fn refusal(files: &[(&str, &str)]) -> String {
    with_files(files, skulk_levels::load).map(drop).unwrap_err().to_string()
}

/// The office, with more at the end of its map.
fn office_with(more: &str) -> String {
    OFFICE.replace("</map>", &format!("{more}</map>"))
}

/// A bare map of 8 x 6 tiles of 10 pixels, with a spawn at the bottom right.
fn field(more: &str) -> String {
    format!(
        "<map orientation='orthogonal' width='8' height='6' tilewidth='10' tileheight='10'>
        {more}<objectgroup><object id='99' type='spawn' x='75' y='55'/></objectgroup></map>"
    )
}

/// The level's terrain, with a space between rows.
fn drawing(level: &Level) -> String {
    let rows = level.plan.terrain.cells().chunks(level.plan.terrain.width() as usize);
    rows.map(|row| row.iter().map(|terrain| terrain.glyph()).collect()).collect::<Vec<String>>().join(" ")
}

#[track_caller]
fn assert_noted(notes: &[String], words: &str) {
    assert!(notes.iter().any(|note| note.contains(words)), "{words:?} is not in {notes:#?}");
}

fn convert(map: &str, solid: &str) -> Result<Conversion, Error> {
    with_files(&[("office.tmx", map)], |path| skulk_levels::convert(path, &[solid.to_owned()]))
}

fn convert_as_it_is(map: &str) -> Result<Conversion, Error> {
    with_files(&[("office.tmx", map)], |path| skulk_levels::convert(path, &[]))
}

fn between<'a>(from: &str, to: &str) -> &'a str {
    let start = OFFICE.find(from).unwrap();
    &OFFICE[start..start + OFFICE[start..].find(to).unwrap()]
}

fn with_zstd(cells: &[u8]) -> String {
    let packed = BASE64_STANDARD.encode(zstd::encode_all(cells, 0).unwrap());
    OFFICE.replace(between("\"csv\"", "</data>"), &format!("\"base64\" compression=\"zstd\">{packed}"))
}

#[test]
fn a_map_is_the_level_that_it_draws_however_it_was_saved() {
    let csv = between("1,1,1", "</data>");
    let cells: Vec<_> = csv.split(',').flat_map(|cell| cell.trim().parse::<u32>().unwrap().to_le_bytes()).collect();
    let chunk = format!("<chunk x=\"0\" y=\"0\" width=\"8\" height=\"4\">{csv}</chunk>");
    let infinite = OFFICE.replace(csv, &chunk).replace("infinite=\"0\"", "infinite=\"1\"");
    let shifted = infinite.replace("x=\"0\" y", "x=\"-20\" y").replace("\"Things\"", "\"Things\" offsetx=\"-320\"");
    let classes = ["glass", "Locked", "spawn", "exit", "veteran"]
        .iter()
        .fold(OFFICE.to_owned(), |map, class| map.replace(&format!("type=\"{class}"), &format!("class=\"{class}")));
    let windows = format!("\u{feff}{}", OFFICE.replace('\n', "\r\n"));
    for map in [OFFICE, &with_zstd(&cells), &infinite, &shifted, &classes, &windows] {
        assert_eq!(load(map).unwrap(), crate::level(OFFICE_AS_TOML), "{map}");
    }
}

/// Five tiles by three, with a spawn at the top left. Tile 1 is a key, and tile 2 a `veteran`.
fn small(properties: &[(&str, &str)], alignment: &str, top_row: &str, object: &str) -> String {
    let properties: String =
        properties.iter().map(|(name, value)| format!("<property name='{name}' value='{value}'/>")).collect();
    format!(
        "<map version='1.10' orientation='orthogonal' width='5' height='3' tilewidth='16' tileheight='16'>
        <properties>{properties}</properties>
        <tileset firstgid='1' name='things' tilewidth='16' tileheight='16' tilecount='2' columns='0'
            objectalignment='{alignment}'>
        <tile id='0' type='key'><image source='a.png' width='16' height='16'/></tile>
        <tile id='1' type='veteran'><image source='a.png' width='16' height='16'/></tile></tileset>
        <layer id='1' name='Floor' width='5' height='3'>
        <data encoding='csv'>{top_row},0,0,0,0,0,0,0,0,0,0</data></layer>
        <objectgroup id='2'><object id='1' type='spawn' x='8' y='8'/>{object}</objectgroup></map>"
    )
}

#[test]
fn a_tile_object_lies_where_it_is_shown_however_it_is_aligned() {
    for (alignment, x, y) in
        [("unspecified", 32, 32), ("topleft", 32, 16), ("bottomright", 48, 32), ("top", 40, 16), ("center", 40, 24)]
    {
        let key = format!("<object id='2' gid='1' x='{x}' y='{y}' width='16' height='16'/>");
        assert_eq!(load(&small(&[], alignment, "0,0,0,0,0", &key)).unwrap().items[0].1, Tile::new(2, 1), "{alignment}");
    }
}

#[test]
fn every_property_counts_however_it_is_spelt_or_is_said_to_be_left_out() {
    let rules = [("Name", "Den"), ("Ambient Light", "0.2"), ("vary", "0"), ("splash", "[1, 2]")];
    let text =
        "name = 'Den'\nmap = '''\nP....\n.....\n.....'''\n[rules]\nambient_light = 0.2\nvary = 0\nsplash = [1, 2]";
    assert_eq!(load(&small(&rules, "unspecified", "0,0,0,0,0", "")).unwrap(), crate::level(text));

    let misspelt = "<object id='2' type='Gaurd' x='40' y='24'/>";
    let map = small(&[("kinds.veteran.like", "guard"), ("mood", "grim")], "unspecified", "0,0,2,0,0", misspelt);
    let (level, notes) = read(&[("den.tmx", &map)]);
    assert_eq!((level.npcs[0].at, level.kinds[level.npcs[0].kind.index()].name.as_str()), (Tile::new(2, 0), "veteran"));
    assert_noted(&notes, "property \"mood\"");
    assert_noted(&notes, "objects that are not named for a tile or a kind, 1 in all: \"Gaurd\"");
}

#[test]
fn an_error_names_the_line_of_the_map() {
    for (from, to, cause, place) in [
        ("0,0 32,0", "0,0 48,0", "route point at [7, 2], which is in a wall", "porter"),
        ("value=\"0.4\"", "value=\"4\"", "must be from 0 to 1", "ambient_light"),
        ("x=\"24\"", "x=\"240\"", "off the map", "spawn"),
        ("\"spawn\"", "\"start\"", "level convert", "<map"),
        ("\"orthogonal\"", "\"isometric\"", "Orientation to Orthogonal", "<map"),
        ("width=\"8\"", "width=\"80000\"", "the limit is 1024 x 1024", "<map"),
        ("1,0,0,3,", "", "not of 32 tiles", "<data"),
        ("</group>", "</grope>", "not valid XML", "grope"),
    ] {
        let map = OFFICE.replacen(from, to, 1);
        let error = load(&map).unwrap_err();
        assert!(error.to_string().contains(cause) && error.to_string().contains("office.tmx:"), "{to}: {error}");
        assert!(map.lines().nth(error.line().unwrap() - 1).unwrap().contains(place), "{to}: {error}");
    }
}

#[test]
fn what_cannot_be_read_says_what_to_do() {
    assert!(refusal(&[("office.tmj", "{}")]).contains("File > Save As"));
    assert!(refusal(&[("office.tmx", &with_zstd(&vec![0; 64 << 20]))]).contains("not of 32 tiles"));

    let external = OFFICE.replace(between("name=\"office\"", "</tileset>"), "source=\"gone.tsx\">");
    assert!(refusal(&[("office.tmx", &external)]).contains("gone.tsx"));
    let templated = OFFICE.replace("type=\"exit\"", "template=\"loop.tx\"");
    let template = "<template><object template=\"loop.tx\"/></template>";
    assert!(refusal(&[("office.tmx", &templated), ("loop.tx", template)]).contains("made from itself"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_mangled_map_gives_a_level_or_a_message(edits in mangling()) {
        match load(&mangle(OFFICE, &edits)) {
            Ok(level) => prop_assert_eq!(level.check(), Ok(())),
            Err(error) => prop_assert!(error.to_string().contains("office.tmx"), "{}", error),
        }
        match with_files(&[("office.tmj", &mangle(OFFICE_JSON, &edits))], |path| skulk_levels::convert(path, &[])) {
            Ok(conversion) => prop_assert_eq!(conversion.level.check(), Ok(())),
            Err(error) => prop_assert!(error.to_string().contains("office.tmj"), "{}", error),
        }
    }
}
