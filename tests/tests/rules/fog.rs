//! The fog hides all that the team cannot sense, and nothing that it can.

use std::sync::Arc;

use skulk_shared::paths::Flood;
use skulk_shared::{Barrier, Event, Goal, Grid, ItemKind, KindId, Known, Level, Metres, NpcSpawn, Point, Rng, Seed};
use skulk_shared::{Order, Species, Terrain, ThiefId, Ticks, Tile, VIEW_PERIOD};
use skulk_sim::{Fog, Sim};

use crate::chaos::{self, Mashers, over_seeds};

const LENGTH: Ticks = Ticks::seconds(30);
const WING: i32 = 24;
/// Wider than any sound carries.
const GAP: i32 = 24;

/// Two wings with solid rock between them. What is in the far one follows from `secret`.
fn two_wings(seed: Seed, secret: u64) -> Arc<Level> {
    let rng = &mut Rng::new(seed, "level", 0);
    let hidden = &mut Rng::new(seed, "secret", secret);
    let terrain = chaos::terrain(2 * WING + GAP, WING, rng);
    let is_rock = |tile: Tile| (WING..WING + GAP).contains(&tile.x);
    let terrain =
        Grid::from_fn(terrain.width(), WING, |tile| if is_rock(tile) { Terrain::Wall } else { terrain[tile] });
    let mut level = chaos::bare_level(terrain, rng);
    let near = chaos::floor(&level, |tile| tile.x < WING);
    let far = chaos::floor(&level, |tile| tile.x >= WING);
    level.spawns = vec![*rng.pick(&near).unwrap()];

    // Hidden items and NPCs come first, and in any number, so that the true ids of the others differ between the two worlds.
    let strew = |floor: &[Tile], rng: &mut Rng| -> Vec<_> {
        let kinds = [ItemKind::Key, ItemKind::Evidence];
        (0..rng.range(1..=6)).map(|_| (*rng.pick(&kinds).unwrap(), *rng.pick(floor).unwrap())).collect()
    };
    level.items = [strew(&far, hidden), strew(&near, rng)].concat();
    for _ in 0..2 {
        chaos::staff(&mut level, hidden.below(8) as usize, &far, hidden);
        chaos::staff(&mut level, 4, &near, rng);
    }
    // Two on one tile, who must drift apart, and an inspector.
    let at = *rng.pick(&near).unwrap();
    for species in [Species::Guard, Species::Guard, Species::Inspector] {
        let kind = level.kinds.iter().position(|kind| kind.species == species).unwrap();
        level.npcs.push(NpcSpawn { kind: KindId(kind as u16), at, ..NpcSpawn::default() });
    }
    // In a cover-up with no inspector of its own, one comes in from outside.
    if rng.below(2) == 0 {
        let plan = Arc::make_mut(&mut level.plan);
        plan.goal = Goal::Coverup;
        plan.tuning.head_start = Ticks::SECOND;
        level.npcs.pop();
    }
    chaos::staff(&mut level, hidden.below(8) as usize, &far, hidden);
    Arc::new(level)
}

#[test]
fn worlds_that_differ_only_in_what_is_hidden_look_the_same() {
    let events = over_seeds(40, |seed| {
        let mut worlds = [1, 2].map(|secret| {
            let sim = Sim::new(two_wings(seed, secret), seed);
            (Fog::team(&sim), sim)
        });
        assert_ne!(worlds[0].1.hash(), worlds[1].1.hash());
        assert_eq!(worlds[0].0.known().whole(), worlds[1].0.known().whole(), "seed {seed}");
        let mut mashers = Mashers::new(seed);
        let mut events = 0;
        for tick in 1..=LENGTH.0 {
            let orders = mashers.orders();
            let [a, b] = worlds.each_mut().map(|(fog, sim)| {
                sim.step(&orders);
                (fog.update(sim).clone(), fog.view())
            });
            assert_eq!(a, b, "seed {seed}, tick {tick}");
            events += a.0.events.len();
        }
        let met: Vec<_> = worlds[0].0.known().npcs.keys().map(|id| id.index()).collect();
        assert!(met.iter().copied().eq(0..met.len()), "seed {seed}: gaps in {met:?} tell of NPCs not yet met");
        events
    });
    assert!(events > 5000, "only {events} events were compared");
}

#[test]
fn an_inspector_s_ray_is_shown_only_to_evidence_in_the_team_s_sight() {
    let level =
        "goal = 'evade'\nmap = 'P...e.##e'\nnpc = [{ kind = 'inspector', at = [2, 0], facing = 0, route = [[2, 0]] }]";
    let mut sim = skulk_tests::sim(level, 0);
    sim.step(&[Order::Join { thief: ThiefId(0), name: String::new() }]);
    let end_of_ray = |event: &Event| match event {
        Event::InspectorLooked { at, .. } => Some(at.tile().x),
        _ => None,
    };
    let mut team = Fog::team(&sim);
    let mut cast = Vec::new();
    let mut shown = Vec::new();
    while sim.tick().elapsed() < Ticks::seconds(10) {
        cast.extend(sim.step(&[]).iter().filter_map(end_of_ray));
        shown.extend(team.update(&sim).events.iter().filter_map(end_of_ray));
    }
    assert_eq!((cast, shown), (vec![4, 6], vec![4]));
}

#[test]
fn the_team_is_shown_all_in_its_sight_and_nothing_far_round_a_corner() {
    let hidden_nearby = over_seeds(20, |seed| {
        let mut sim = Sim::new(chaos::level(seed), seed);
        let mut mashers = Mashers::new(seed);
        let mut team = Fog::team(&sim);
        let mut whole = Fog::omniscient(&sim, VIEW_PERIOD);
        let mut client = team.known().clone();
        let mut flood = Flood::default();
        let mut hidden_nearby = 0;
        let mut watched = Vec::new();
        while sim.outcome().is_none() && sim.tick().elapsed() < LENGTH {
            sim.step(&mashers.orders());
            team.update(&sim).changes.iter().for_each(|change| client.apply(change));
            whole.update(&sim);
            let (view, Known { map, hulls, .. }, now) = (whole.view(), whole.known(), sim.tick());
            if !now.every(Ticks(10)) {
                watched = view.npcs.iter().filter(|npc| npc.senses.is_some()).map(|npc| npc.id).collect();
                continue;
            }
            let eyes = || view.thieves.iter().map(|thief| thief.motion.at);
            for npc in view.npcs.iter().filter(|npc| !hulls.contains_key(&npc.id)) {
                let is_shown = team.view().npcs.iter().any(|shown| shown.at == npc.at);
                let in_range = || eyes().filter(|eye| eye.within(map.tuning().team_sight, npc.at));
                assert!(
                    is_shown || !in_range().any(|eye| map.in_sight(&view.smoke, eye, npc.at)),
                    "seed {seed}, tick {now}"
                );
                hidden_nearby += usize::from(!is_shown && in_range().next().is_some());

                if is_shown && npc.senses.is_none() && !watched.contains(&npc.id) && npc.meter.0 == 0 {
                    // Light could get from it to an eye by a way that is nearly straight.
                    let toll = |tile| (!map.blocks(Barrier::Sight, tile)).then_some(Metres::ZERO);
                    flood.spread(map.plan().terrain.area(), npc.at.tile(), Metres::whole(24), toll);
                    let is_nearly_straight = |eye: Point| {
                        let distance = eye.distance(npc.at);
                        let way = flood.cost(eye.tile()).filter(|_| distance < map.tuning().team_sight + Metres::ONE);
                        way.is_some_and(|way| way < distance * 3 / 2 + Metres::whole(3))
                    };
                    assert!(eyes().any(is_nearly_straight), "seed {seed}, tick {now}: {npc:?}");
                }
            }
            // Prediction meets no surprise.
            for tile in eyes().flat_map(|eye| eye.tile().neighbours()) {
                assert_eq!(client.map.state(tile), map.state(tile), "seed {seed}, tick {now}: {tile}");
            }
        }
        assert_eq!(client.whole(), team.known().whole(), "seed {seed}: the changes add up to what is known");
        hidden_nearby
    });
    assert!(hidden_nearby > 1000, "only {hidden_nearby} times was an NPC near and hidden");
}
