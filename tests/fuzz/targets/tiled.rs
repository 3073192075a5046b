//! Tiled maps, loaded and converted: refused with a message, or fit to play.

#![no_main]

use skulk_fuzz::{play_briefly, sow};
use tempfile::NamedTempFile;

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
const CELLS: &str = "1,1,1,1,1,1,0,0,0,2,1,0,0,0,1,1,1,1,1,2147483649";

fn seeds() -> [Vec<u8>; 3] {
    let csv = format!(r#"<data encoding="csv">{CELLS}</data>"#);
    let chunk = format!(r#"<data encoding="csv"><chunk x="0" y="0" width="5" height="4">{CELLS}</chunk></data>"#);
    let zlib = r#"<data encoding="base64" compression="zlib">eJxjZGBgYMSCkQETFjFseoC4AQADSACQ</data>"#;
    let endless = MAP.replace(r#"infinite="0""#, r#"infinite="1""#);
    let seeds = [MAP.replace("TILES", &csv), MAP.replace("TILES", zlib), endless.replace("TILES", &chunk)];
    seeds.map(String::into_bytes)
}

libfuzzer_sys::fuzz_target!(init: sow("tiled", seeds()), |input: &[u8]| {
    let file = NamedTempFile::with_suffix(".tmx").unwrap().into_temp_path();
    std::fs::write(&file, input).unwrap();
    let converted = skulk_levels::convert(file.to_str().unwrap(), &[]).map(|conversion| conversion.level);
    for loaded in [skulk_levels::read(&file), converted] {
        match loaded {
            Err(error) => assert!(!error.to_string().is_empty()),
            Ok(level) => play_briefly(level),
        }
    }
});
