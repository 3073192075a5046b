//! Generated levels can always be won, with no shot fired.

use skulk_levels::{Recipe, generate, to_toml};
use skulk_shared::paths::Flood;
use skulk_shared::{Goal, ItemKind, Level, Metres, Rng, Seed, Terrain, Tile};

#[track_caller]
fn assert_sound(recipe: Recipe) -> Level {
    let level = generate(recipe).unwrap_or_else(|error| panic!("{recipe:?}: {error}"));
    // As `level check` would take it.
    assert!(skulk_levels::parse("random.toml", &to_toml(&level)).as_ref() == Ok(&level), "{recipe:?}");
    assert_eq!((level.plan.goal, skulk_levels::doubts(&level)), (Goal::Heist, Vec::new()), "{recipe:?}");

    let plan = &level.plan;
    let mut flood = Flood::default();
    let toll = |tile| (!plan.at(tile).is_solid()).then_some(Metres::ZERO);
    flood.spread(plan.terrain.area(), level.spawns[0], Metres::whole(10_000), toll);
    let floor = plan.terrain.cells().iter().filter(|terrain| !terrain.is_solid()).count();
    assert_eq!(flood.reached().len(), floor, "{recipe:?} has floor that cannot be walked to");
    level
}

#[test]
fn a_thousand_levels_pass_the_check() {
    for seed in (1..=1000).map(Seed) {
        let level = assert_sound(Recipe::new(seed));
        let loot = level.items.iter().filter(|(kind, _)| *kind == ItemKind::Loot).count();
        assert_eq!((level.plan.terrain.area().max, level.npcs.len(), loot), (Tile::new(63, 63), 32, 3), "seed {seed}");
        for wanted in [Terrain::Glass, Terrain::Door, Terrain::Lamp, Terrain::Locker] {
            assert!(level.plan.tiles_of(wanted).next().is_some(), "seed {seed} has no {wanted}");
        }
    }
}

#[test]
fn so_do_levels_of_any_size() {
    for seed in (0..300).map(Seed) {
        let mut rng = Rng::new(seed, "size", 0);
        let most = [20, 40, 130][seed.0 as usize % 3];
        assert_sound(Recipe { width: rng.range(16..=most), height: rng.range(16..=most), ..Recipe::new(seed) });
    }
    assert_sound(Recipe { width: 1024, height: 16, ..Recipe::new(Seed(1)) });
    let large = assert_sound(Recipe { seed: Seed(1), width: 512, height: 512, npcs: Some(5000) });
    assert_eq!(large.npcs.len(), 5000);
}

#[test]
fn the_name_decides_the_level() {
    let load = |name| skulk_levels::load(name).unwrap();
    assert!(load("random:7") == load("Random:7:64X64"));
    assert!(load("random:7").plan.terrain != load("random:8").plan.terrain);
    assert_eq!(load("random:7:96x48").plan.terrain.area().max, Tile::new(95, 47));
}
