//! A route is read, and its mistakes are shown, alike however it is written.

use skulk_shared::Tile;

use crate::{level, refusal};

fn with(route: &str) -> String {
    format!("map = 'P...#'\n[[npc]]\nkind = 'guard'\nat = [1, 0]\n{route}\n")
}

#[test]
fn every_spelling_gives_the_same_points() {
    for route in [
        "route = [[1, 0], [2, 0], [3, 0]]",
        "route=[[1,0],[2,0],[3,0],]",
        "route = [ # thé start ]\n\t[1, 0], # [9, 9],\n[ 2 , # x\n 0 ] ,\n[3, 0],\n]",
        "route = [[1, 0], [2.0, 0], [3, 0],]",
        "route = [[0x1, +0], [2, 0,], [3, 0]]",
        "\"r\\u006fute\" = [[1, 0], [2, 0], [3, 0]]",
        "'route' = [[1, 0], [2, 0], [3, 0]]",
    ] {
        assert_eq!(level(&with(route)).npcs[0].route, [1, 2, 3].map(|x| Tile::new(x, 0)), "{route}");
    }
}

#[test]
fn text_that_looks_like_a_route_stays_text() {
    let name = "route = [[1, 0], [2, 0]]";
    assert_eq!(level(&with(&format!("name = '{name}'"))).npcs[0].name.as_deref(), Some(name));
}

#[test]
fn a_mistake_is_shown_on_its_own_line() {
    for (point, cause) in [
        ("[9, 0]", "[9, 0] is off the map"),
        ("[4, 0]", "which is in a wall"),
        ("[4.0, 0]", "which is in a wall"),
        ("[99999999999, 0]", "two whole numbers"),
        ("[02, 0]", "not valid TOML"),
        ("[2, 0] [2, 0]", "not valid TOML"),
        ("", "not valid TOML"),
    ] {
        let error = refusal(&with(&format!("route = [\n[1, 0],\n{point},\n[3, 0],\n]")));
        assert!(error.cause().contains(cause) && error.line() == Some(7), "{point}: {error}");
    }
}
