//! A level's picture shows what its match starts with.

use skulk_shared::{Angle, Level, Seed, Ticks};
use skulk_sim::{Fog, Sim};

/// Which way each NPC faces, as drawn and as played.
fn facings(level: Level) -> [Vec<Angle>; 2] {
    let (_, drawn) = skulk_scene::opening(&level);
    let played = Fog::omniscient(&Sim::new(level.into(), Seed(1)), Ticks::ONE);
    [&drawn, played.view()].map(|view| view.npcs.iter().map(|npc| npc.facing).collect())
}

#[test]
fn npcs_are_drawn_facing_the_way_that_they_start() {
    // The corridor to the south is the longer, and both are long enough.
    let corridors = format!("map = '''\ng{}P\n{}'''", ".".repeat(18), ".\n".repeat(30));
    let [drawn, played] = facings(skulk_levels::parse("corridors.toml", &corridors).unwrap());
    assert_eq!((drawn, played), (vec![Angle::EAST], vec![Angle::EAST]));

    for name in skulk_levels::BUILT_INS.iter().map(|built_in| built_in.name).chain(["random:1:128x128"]) {
        let [drawn, played] = facings(skulk_levels::load(name).unwrap());
        assert_eq!(drawn, played, "{name}");
    }
}
