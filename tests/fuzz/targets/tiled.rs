//! Tiled maps in XML and JSON, loaded and converted: refused with a message, or fit to play.

#![no_main]

use skulk_fuzz::{play_briefly, sow};

const MAP: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="5" height="4" tilewidth="16" tileheight="16" infinite="0">
 <properties><property name="ambient_light" type="float" value="0.5"/></properties>
 <tileset firstgid="1" name="tiles" tilewidth="16" tileheight="16" tilecount="2" columns="2">
  <image source="tiles.png" width="32" height="16"/><tile id="1" type="brick"/>
 </tileset>
 <group id="3" name="house" offsetx="0" offsety="0"><layer id="1" name="wall" width="5" height="4">TILES</layer></group>
 <objectgroup id="2" name="things">
  <object id="1" type="spawn" x="24" y="24"><point/></object>
  <object id="2" class="guard" name="Otto" x="56" y="24" rotation="90"><polyline points="0,0 0,16"/>
   <properties><property name="facing" type="int" value="180"/></properties></object>
  <object id="3" type="exit" x="16" y="32" width="16" height="16"/>
  <object id="4" type="loot" gid="1" x="32" y="48" width="16" height="16"/>
 </objectgroup>
</map>"#;
const JSON_MAP: &str = include_str!("../../../shared/levels/tests/samples/office.tmj");
/// A map whose tileset, template and project are the files after it.
const LINKED: [&str; 4] = [
    r#"<map class="Level" width="5" height="4" tilewidth="8" tileheight="8"><tileset firstgid="1" source="set"/>
     <objectgroup name="Walls 2"><object id="1" type="spawn" x="36" y="28"/><object id="2" template="part" y="8"/>
      <object x="8" width="16" height="8" rotation="30"><capsule/></object>
      <object x="16"><polygon points="0,0 9,0 0,20"/></object></objectgroup></map>"#,
    r#"{"type": "tileset", "tilewidth": 8, "tileheight": 8, "tiles": [{"id": 0, "type": "guard"}]}"#,
    r#"<template><tileset firstgid="1" source="set"/><object gid="1">
     <properties><property name="view" type="float" value="3"/></properties></object></template>"#,
    r#"{"propertyTypes": [{"name": "Level", "type": "class", "members": [{"name": "rules", "value": {"coins": 1}}]}]}"#,
];
/// An input is these files, with a zero byte between each two. What a file holds decides its format.
const FILES: [&str; 4] = ["map.tmx", "set", "part", "fuzz.tiled-project"];
const CELLS: &str = "1,1,1,1,1,1,0,0,0,2,1,0,0,0,1,1,1,1,1,2147483649";

fn seeds() -> [Vec<u8>; 5] {
    let csv = format!(r#"<data encoding="csv">{CELLS}</data>"#);
    let chunk = format!(r#"<data encoding="csv"><chunk x="0" y="0" width="5" height="4">{CELLS}</chunk></data>"#);
    let zlib = r#"<data encoding="base64" compression="zlib">eJxjZGBgYMSCkQETFjFseoC4AQADSACQ</data>"#;
    let endless = MAP.replace(r#"infinite="0""#, r#"infinite="1""#);
    let seeds = [
        MAP.replace("TILES", &csv),
        MAP.replace("TILES", zlib),
        endless.replace("TILES", &chunk),
        JSON_MAP.to_owned(),
        LINKED.join("\0"),
    ];
    seeds.map(String::into_bytes)
}

libfuzzer_sys::fuzz_target!(init: sow("tiled", seeds()), |input: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in FILES.iter().zip(input.split(|byte| *byte == 0)) {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let file = folder.path().join(FILES[0]);
    let converted = skulk_levels::convert(file.to_str().unwrap(), &[]).map(|conversion| conversion.level);
    for loaded in [skulk_levels::read(&file), converted] {
        match loaded {
            Err(error) => assert!(!error.to_string().replace('\n', "").contains(skulk_shared::is_control)),
            Ok(level) => play_briefly(level),
        }
    }
});
