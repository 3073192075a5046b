//! The built-in levels keep their promises.

use skulk_levels::{BUILT_INS, TEMPLATE};
use skulk_shared::paths::Flood;
use skulk_shared::{Fraction, ItemKind, Map, Metres, Rooms, Tile};

#[test]
fn each_loads_with_no_doubts() {
    for built_in in BUILT_INS {
        let level = built_in.level();
        assert_eq!((level.plan.goal, skulk_levels::doubts(&level)), (built_in.goal, Vec::new()), "{}", built_in.name);
        assert!(!level.plan.briefing.is_empty() && level.spawns.len() >= 4, "{}", built_in.name);
    }
    assert!(skulk_levels::doubts(&crate::level(TEMPLATE)).is_empty());
}

#[test]
fn every_room_of_the_tutorial_has_one_hint() {
    let plan = skulk_levels::load("tutorial").unwrap().plan;
    let rooms = Rooms::of(&plan);
    for room in rooms.all().iter().filter(|room| room.tiles.len() > 1) {
        assert_eq!(plan.hints.iter().filter(|hint| room.tiles.contains(&hint.at)).count(), 1, "{:?}", room.bounds);
    }
}

#[test]
fn the_great_heists_are_large_half_lit_and_have_two_ways_to_each_prize() {
    for name in ["manor", "museum", "docks"] {
        let level = skulk_levels::load(name).unwrap();
        let (plan, map) = (&level.plan, Map::new(level.plan.clone()));
        assert!(Rooms::of(plan).all().len() >= 12 && level.npcs.len() >= 10, "{name}");

        let floor: Vec<_> = plan.terrain.area().tiles().filter(|tile| plan.at(*tile).is_room()).collect();
        let lit = floor.iter().filter(|tile| map.light(tile.centre()) > Fraction::new(0.5)).count();
        assert!((15..=60).contains(&(lit * 100 / floor.len())), "{name}: {lit} of {} tiles are lit", floor.len());

        // No one doorway is the only way, even with no wall broken.
        let doorways = plan.terrain.iter().filter(|(_, terrain)| !terrain.is_room() && !terrain.is_solid());
        let mut flood = Flood::default();
        for (doorway, terrain) in doorways {
            let is_barred =
                |tile: Tile| plan.at(tile) == *terrain && tile.centre().within(Metres::whole(2), doorway.centre());
            let toll = |tile| (!plan.at(tile).is_solid() && !is_barred(tile)).then_some(Metres::ZERO);
            flood.spread(plan.terrain.area(), level.spawns[0], Metres::whole(1000), toll);
            for (_, prize) in level.items.iter().filter(|(kind, _)| *kind == ItemKind::Loot) {
                assert!(flood.cost(*prize).is_some(), "{name}: {doorway} is the only way to {prize}");
            }
        }
    }
}
