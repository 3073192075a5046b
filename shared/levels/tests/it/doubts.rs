//! Routes that cannot be walked, spawns that are sealed, and the cause of each.

use crate::{level, refusal};

fn doubts(text: &str) -> Vec<String> {
    skulk_levels::doubts(&level(text))
}

/// The doubts about an NPC in the right-hand room with a route into the left-hand one, and this between the two.
fn crossing(between: char, npc: &str) -> Vec<String> {
    let map = format!("map = '''\n...#....P\n...{between}.....\n...#.....\n'''");
    doubts(&format!("{map}\nnpc = [{{ {npc}, at = [6, 1], route = [[6, 1], [1, 1]] }}]"))
}

const SMALL: &str = "kind = 'construct', body = 'W'";
const LARGE: &str = "kind = 'construct', body = \"WWWWWW\\nWWWWWW\\nWWWWWW\\nWWWWWW\\nWWWWWW\"";

#[test]
fn a_route_that_its_kind_cannot_walk_is_a_doubt() {
    assert_eq!(
        crossing('#', "kind = 'guard'"),
        ["NPC 0, the guard at [6, 1], cannot walk its route to [1, 1]: walls shut it off"]
    );
    for (between, npc, cause) in [
        ('#', "kind = 'hound'", "walls"),
        ('#', "kind = 'inspector'", "walls"),
        ('%', "kind = 'guard'", "brick or glass"),
        ('=', "kind = 'hound'", "brick or glass"),
        ('+', "kind = 'hound'", "it opens none"),
        ('L', "kind = 'hound'", "it opens none"),
        (':', "kind = 'sentry'", "outside its room"),
        ('+', SMALL, "a door"),
        ('.', LARGE, "no room for its body"),
    ] {
        let doubts = crossing(between, npc);
        assert!(doubts.len() == 1 && doubts[0].contains(cause), "{npc} at `{between}`: {doubts:?}");
    }
}

#[test]
fn a_route_that_it_can_walk_is_none() {
    for (between, npc) in [('L', "kind = 'guard'"), (':', "kind = 'hound'"), ('.', "kind = 'sentry'"), (':', SMALL)] {
        assert_eq!(crossing(between, npc), [""; 0], "{npc} at `{between}`");
    }
}

#[test]
fn each_route_is_judged_by_its_own_kind() {
    let doubts = doubts(
        "map = 'P..+..'
        kinds = { dog = { like = 'hound' }, porter = { like = 'guard', confined = true } }
        npc = [
            { kind = 'dog', at = [1, 0], route = [[5, 0]] },
            { kind = 'guard', at = [1, 0], route = [[5, 0]] },
            { kind = 'porter', at = [1, 0], route = [[2, 0], [5, 0]] },
        ]",
    );
    assert_eq!(Vec::from_iter(doubts.iter().map(|doubt| &doubt[..5])), ["NPC 0", "NPC 2"]);
}

#[test]
fn each_sealed_spawn_is_a_doubt() {
    assert_eq!(
        doubts("map = 'PX.$#P'"),
        ["the spawn at [5, 0] is sealed, and a thief there cannot get to an exit: walls shut it off"]
    );
    for (text, sealed, cause) in [
        ("map = 'PX$#P#P'", 2, "walls"),
        ("map = 'P$#PX'", 1, "an exit"),
        ("map = 'PX$%P'\nrules.bolts = 0", 1, "`bolts` is 0"),
        ("map = 'PX$%%%P'", 1, "takes 9 bolts"),
        ("map = 'P#Pg'", 1, "any NPC"),
        ("map = 'Pee#P'\ngoal = 'coverup'", 1, "any evidence"),
        ("map = 'P.#P'", 1, "the first spawn"),
        ("map = 'PX$%P'", 0, ""),
        ("map = 'Pg#Pg'", 0, ""),
    ] {
        let mut doubts = doubts(text);
        doubts.retain(|doubt| doubt.contains("is sealed"));
        assert!(doubts.len() == sealed && doubts.iter().all(|doubt| doubt.contains(cause)), "{text}: {doubts:?}");
    }
}

#[test]
fn a_siege_has_endless_bolts_and_needs_a_way_to_each_construct() {
    let siege = |map| {
        let npcs = format!("npc = [{{ {SMALL}, at = [2, 0] }}, {{ {SMALL}, at = [4, 0] }}]");
        doubts(&format!(
            "map = '{map}'\ngoal = 'siege'\nrules.bolts = 0\nhint = [{{ at = [2, 0], text = 'Hi' }}]\n{npcs}"
        ))
    };
    assert_eq!(siege("P%.%."), [""; 0]);
    assert_eq!(siege("P%.#."), ["no thief can get to the construct at [4, 0]: walls shut it off"]);
    assert_eq!(siege("P#...P").len(), 1, "the second spawn gets to the hint, and only the first is sealed");
}

#[test]
fn a_lack_of_bolts_is_named_as_the_cause() {
    for map in ["PX%$", "P$=X"] {
        let error = refusal(&format!("map = '{map}'\nrules.bolts = 0")).to_string();
        assert!(error.contains("`bolts` is 0") && !error.contains("corner"), "{error}");
    }
    assert!(refusal("map = 'PX#$'\nrules.bolts = 0").cause().ends_with("walls shut it off"));
}
