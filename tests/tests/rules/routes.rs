//! The routes that sentries draw in the four rooms.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use skulk_shared::{Area, BODY_RADIUS, Event, Metres, Point, Rooms, Seed, Tick, Ticks};
use skulk_sim::{Fog, Sim};

use crate::chaos::over_seeds;

fn is_convex(corners: &[Point]) -> bool {
    let corner = |index: usize| corners[index % corners.len()];
    // Every other corner is strictly on the same side of each edge, which rules out a star too.
    let sides = (0..corners.len()).flat_map(|edge| {
        (2..corners.len())
            .map(move |other| (corner(edge + 1) - corner(edge)).cross(corner(edge + other) - corner(edge)))
    });
    sides.clone().all(|side| side > 0) || sides.clone().all(|side| side < 0)
}

#[test]
fn routes_are_convex_and_sentries_keep_moving_in_their_rooms() {
    let level = Arc::new(skulk_levels::load("rooms").unwrap());
    let rooms = Rooms::of(&level.plan);
    let with_sides: [AtomicUsize; 6] = Default::default();
    over_seeds(1000, |seed| {
        let mut sim = Sim::new(level.clone(), seed);
        let mut world = Fog::omniscient(&sim, Ticks(3));
        let mut last_headway: Vec<_> = world.view().npcs.iter().map(|npc| (Tick::START, npc.at)).collect();
        while sim.tick().elapsed() < Ticks::seconds(30) {
            for event in sim.step(&[]) {
                if let Event::RouteChosen { points, .. } = event {
                    assert!((3..=5).contains(&points.len()) && is_convex(points), "seed {seed}: {points:?}");
                    with_sides[points.len()].fetch_add(1, Ordering::Relaxed);
                }
            }
            world.update(&sim);
            for (npc, (since, from)) in world.view().npcs.iter().zip(&mut last_headway) {
                let home = rooms.at(level.npcs[npc.id.index()].at);
                assert!(Area::near(npc.at, BODY_RADIUS).tiles().all(|tile| rooms.at(tile) == home), "seed {seed}");
                if !npc.at.within(Metres::new(0.3), *from) {
                    *since = sim.tick();
                    *from = npc.at;
                }
                assert!(sim.tick() - *since < Ticks::seconds(6), "seed {seed}: sentry {} stands stuck", npc.id);
            }
        }
        0
    });
    assert!(with_sides[3..].iter().all(|count| count.load(Ordering::Relaxed) > 1000), "{with_sides:?}");
}

#[test]
fn the_test_of_convexity_can_fail() {
    let polygon = |corners: &[[i32; 2]]| corners.iter().map(|xy| xy.map(Metres::whole).into()).collect::<Vec<Point>>();
    assert!(is_convex(&polygon(&[[0, 0], [4, 0], [4, 4], [0, 4]])));
    assert!(!is_convex(&polygon(&[[0, 0], [4, 0], [1, 1], [0, 4]])));
    assert!(!is_convex(&polygon(&[[2, 0], [3, 4], [0, 1], [4, 1], [1, 4]])));
}

/// The route's corners avoid the pillars, but its legs do not.
#[test]
fn a_sentry_that_bumps_takes_its_next_leg_from_where_it_stands() {
    let map = "map = '''\n###########\n#.........#\n#..#...#..#\n#....s....#\n#..#...#..#\n#.........#\n#####:#####\n#####P#####\n'''";
    let level = Arc::new(skulk_levels::parse("pillars.toml", map).unwrap());
    let mut legs_after_a_bump = 0;
    for seed in (0..20).map(Seed) {
        let mut sim = Sim::new(level.clone(), seed);
        let mut world = Fog::omniscient(&sim, Ticks::ONE);
        let mut last_path = Vec::new();
        for _ in 0..Ticks::seconds(40).0 {
            let from = world.view().npcs[0].at;
            let _ = sim.step(&[]);
            world.update(&sim);
            let mind = world.known().minds.values().next().unwrap();
            if let [to] = mind.path[..]
                && last_path != mind.path
                && !mind.route.contains(&to)
            {
                let mut legs = mind.route.iter().zip(mind.route.iter().cycle().skip(1));
                assert!(legs.any(|(a, b)| *b - *a == to - from), "seed {seed}: no leg goes from {from:?} to {to:?}");
                legs_after_a_bump += 1;
            }
            last_path.clone_from(&mind.path);
        }
    }
    assert!(legs_after_a_bump > 20, "{legs_after_a_bump}");
}
