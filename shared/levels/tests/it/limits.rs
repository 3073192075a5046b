//! A level at a limit loads, and one past it is refused.

use skulk_levels::FILE_BYTES;

use crate::{level, refusal};

fn map(width: usize, height: usize, glyph: &str) -> String {
    let rows = (glyph.repeat(width) + "\n").repeat(height);
    format!("map = '''\nP{}'''\n", &rows[1..])
}

#[test]
fn the_map() {
    assert_eq!(level(&map(1024, 1024, ".")).plan.terrain.cells().len(), 1 << 20);
    assert_eq!(refusal(&map(1025, 2, ".")).cause(), "the map is too wide: the limit is 1024 x 1024");
    assert_eq!(refusal(&map(2, 1025, ".")).cause(), "the map is too tall: the limit is 1024 x 1024");
    assert!(refusal(&format!("map = '{}'", "P".repeat(4 << 20))).to_string().len() < 200);
}

#[test]
fn npcs() {
    let full = map(100, 100, "g");
    let one = "[[npc]]\nkind = 'guard'\nat = [0, 0]\n";
    assert_eq!(level(&format!("{full}{one}")).npcs.len(), 10_000);
    assert_eq!(refusal(&format!("{full}{one}{one}")).cause(), "the level has 10001 NPCs, and the limit is 10000");
    assert_eq!(refusal(&format!("map = 'P'\n{}", one.repeat(200_000))).line(), Some(30_002));
    assert!(refusal(&map(1024, 1024, "g")).cause().contains("1048575 NPCs"));
}

#[test]
fn every_npc_may_have_a_long_route() {
    let route = "  [10, 20],\n".repeat(60);
    let npcs = format!("[[npc]]\nkind = 'guard'\nat = [1, 1]\nroute = [\n{route}]\n").repeat(10_000);
    assert!(level(&(map(24, 24, ".") + &npcs)).npcs.iter().all(|npc| npc.route.len() == 60));
}

#[test]
fn a_construct() {
    let with_body = |width, height| {
        let body = ("W".repeat(width) + "\n").repeat(height);
        format!("{}[[npc]]\nkind = 'construct'\nat = [12, 12]\nbody = '''\n{body}'''", map(24, 24, "."))
    };
    level(&with_body(64, 64));
    assert_eq!(refusal(&with_body(65, 1)).cause(), "the body is too wide: the limit is 64 x 64");
    assert_eq!(refusal(&with_body(1, 65)).cause(), "the body is too tall: the limit is 64 x 64");
}

#[test]
fn the_file() {
    let folder = tempfile::tempdir().unwrap();
    let read = |bytes: usize| {
        let path = folder.path().join("padded.toml");
        let start = "map = 'P'\n#";
        std::fs::write(&path, start.to_owned() + &" ".repeat(bytes - start.len())).unwrap();
        skulk_levels::read(&path)
    };
    assert!(read(FILE_BYTES).is_ok());
    assert!(read(FILE_BYTES + 1).unwrap_err().cause().contains("larger than the limit of 8 MiB"));
}

#[test]
fn a_generated_level() {
    for name in ["random:1:1025x64", "random:1:64x15", "random:1:-64x64"] {
        assert!(skulk_levels::load(name).unwrap_err().cause().contains("16 x 16 and 1024 x 1024"), "{name}");
    }
}
