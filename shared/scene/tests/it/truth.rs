//! The picture tells the truth: light, fog, cones and rings agree with the rules, on random maps.

use glam::Vec2;
use skulk_scene::picture::Picture;
use skulk_scene::{Form, place, point};
use skulk_shared::paths::Flood;
use skulk_shared::{
    Angle, Barrier, Cloud, Earshot, Event, FloorPlan, Fraction, Grid, Metres, NpcId, NpcView, Point, Rng, Seed, Sound,
    Species, State, Terrain, Tick, Tile, TileState,
};

use crate::{Set, guard, thief};

const SEEDS: u64 = 12;
/// Edges are soft, so the picture is judged only this far from any.
const SOFTNESS: f32 = 0.2;
const MIDDLE: Tile = Tile::new(12, 8);

fn random(seed: u64) -> Set {
    use Terrain::{Brick, Door, Floor, Glass, Lamp, Wall};
    let mut rng = Rng::new(Seed(seed), "scene", 0);
    let mut roll = || [Wall, Wall, Wall, Brick, Brick, Glass, Door, Lamp].get(rng.below(90) as usize).copied();
    let mut plan = FloorPlan::new(Grid::from_fn(24, 16, |tile| roll().filter(|_| tile != MIDDLE).unwrap_or(Floor)));
    plan.tuning.ambient_light = Fraction::new(0.1);
    Set::of(plan)
}

/// Places on open ground, each with what the rules say there, but for those near a change in that.
fn clear_cases<T: PartialEq>(set: &Set, rule: impl Fn(Point) -> T) -> Vec<(Vec2, T)> {
    let map = &set.known.map;
    let case = |at: Vec2| {
        let ring = (0..48_u8).map(|step| Vec2::from_angle(f32::from(step) * 2.4) * f32::from(step + 1) / 48.0);
        let mut near = ring.map(|step| point(at + step * SOFTNESS));
        let said = rule(point(at));
        near.all(|near| !map.blocks(Barrier::Sight, near.tile()) && rule(near) == said).then_some((at, said))
    };
    map.plan().terrain.area().tiles().filter_map(|tile| case(place(tile.corner()) + Vec2::new(0.37, 0.59))).collect()
}

#[test]
fn the_fog_mask_has_the_light_of_the_rules() {
    for seed in 0..SEEDS {
        let mut set = random(seed).omniscient();
        set.step();
        for (at, light) in clear_cases(&set, |at| set.known.map.light(at)) {
            let [drawn, ..] = set.scene.frame().fog_mask.light(at);
            assert!((drawn - light.to_f32()).abs() < 0.1, "seed {seed} at {at}: {drawn} for {light:?}");
        }
    }
}

#[test]
fn every_dark_floor_looks_darker_than_every_lit_one() {
    let rows = ["..#..#..#..#..#..#..#..#..#.."; 3];
    let brightness = |ambient_light| {
        let mut set = Set::new(&rows, ambient_light).omniscient();
        let picture = set.step().picture();
        let sum =
            |x: u8| set.pixel(&picture, Vec2::new(f32::from(x) * 3.0 + 0.9, 1.4)).map(u32::from).iter().sum::<u32>();
        (0..10).map(sum).collect::<Vec<_>>()
    };
    let dark = brightness(0.1);
    let lit = brightness(1.0);
    assert!(dark.iter().max().unwrap() * 5 < lit.iter().min().unwrap() * 4, "{dark:?} and {lit:?}");
}

#[test]
fn light_that_is_kept_stays_right_as_tiles_change_and_the_camera_moves() {
    for seed in 0..SEEDS {
        let mut set = random(seed).omniscient();
        let mut rng = Rng::new(Seed(seed), "changes", 0);
        set.viewport.size /= 2;
        let plan = set.known.map.plan().clone();
        let changes =
            [(Terrain::Door, TileState::Open), (Terrain::Lamp, TileState::Off), (Terrain::Brick, TileState::Broken)];
        for (terrain, state) in changes.into_iter().cycle().take(9) {
            if let Some(&tile) = rng.pick(&plan.tiles_of(terrain).collect::<Vec<_>>()) {
                set.known.map.set(tile, if set.known.map.state(tile) == state { TileState::Intact } else { state });
            }
            set.viewport.centre += Vec2::new(rng.range(-2..=2) as f32, rng.range(-2..=2) as f32);
            let mut fresh = Set { viewport: set.viewport, known: set.known.clone(), ..random(seed).omniscient() };
            let [kept, fresh] = [&mut set, &mut fresh].map(|set| set.step().scene.frame().fog_mask.tints());
            assert!(kept == fresh, "seed {seed}: after a change of a {terrain}");
        }
    }
}

#[test]
fn the_team_sees_in_colour_just_what_is_in_its_sight() {
    let mut counts = [0, 0];
    for seed in 0..SEEDS {
        let mut set = random(seed);
        set.view.thieves.push(thief(12.3, 8.6));
        set.view.smoke.push(Cloud { at: Tile::new(17, 6).centre(), until: Tick::NEVER });
        set.step();
        let eye = set.view.thieves[0].motion.at;
        let cases = clear_cases(&set, |at| set.known.map.in_sight(&set.view.smoke, eye, at));
        for (at, in_sight) in cases.into_iter().filter(|(at, _)| at.distance(place(eye)) < 12.0) {
            let (_, seen) = set.scene.frame().fog_mask.tint(at);
            assert_eq!(seen > 0.5, in_sight, "seed {seed} at {at}");
            counts[usize::from(in_sight)] += 1;
        }
    }
    assert!(counts.iter().all(|count| *count > 500), "{counts:?}");
}

#[test]
fn a_cone_covers_just_where_a_thief_would_be_seen() {
    let mut counts = [0, 0];
    for seed in 0..SEEDS {
        let mut set = random(seed).omniscient();
        let bare = set.step().picture();
        let npc = NpcView {
            facing: Angle::degrees(seed as i32 * 47),
            fov: [70, 140, 270, 360][seed as usize % 4],
            ..guard(12.4, 8.5)
        };
        set.view.npcs.push(npc);
        let watched = set.wait(1).picture();

        let map = &set.known.map;
        let sees = |at: Point| {
            at.within(map.tuning().sight_range(npc.view, map.light(at)), npc.at)
                && npc.facing.covers(npc.at.angle_to(at), npc.fov)
                && map.in_sight(&[], npc.at, at)
        };
        let unobscured = |at: Vec2| at.distance(place(npc.at)) > 1.2 && map.terrain(point(at).tile()) != Terrain::Lamp;
        for (at, seen) in clear_cases(&set, sees).into_iter().filter(|(at, _)| unobscured(*at)) {
            assert_eq!(set.pixel(&watched, at) != set.pixel(&bare, at), seen, "seed {seed} at {at}");
            counts[usize::from(seen)] += 1;
        }
    }
    assert!(counts.iter().all(|count| *count > 300), "{counts:?}");
}

#[test]
fn a_confined_npc_has_no_cone_beyond_its_room() {
    let reach = |confined| {
        let mut set = Set::new(&["....#....", "....:....", "....#...."], 1.0).omniscient();
        set.view.npcs.push(NpcView { confined, ..guard(2.5, 1.5) });
        set.step().scene.frame().cones[0].rim.iter().map(|end| end.x).fold(0.0, f32::max).round()
    };
    assert_eq!((reach(true), reach(false)), (4.0, 9.0));
}

#[test]
fn a_ring_goes_out_to_the_range_of_its_noise_and_not_through_walls() {
    let mut set = Set::new(&["..#............."; 14], 1.0).omniscient();
    let at = Tile::new(4, 7).centre();
    set.step().happen(Event::Noise { sound: Sound::Footstep, at, range: Metres::whole(6), thief: None });
    let mut points = Vec::new();
    for _ in 0..30 {
        for shape in &set.step().scene.frame().shapes {
            if let Form::Line { points: ring, .. } = &shape.form {
                points.extend(ring);
            }
        }
    }
    let farthest = points.iter().map(|point: &Vec2| point.distance(place(at))).fold(0.0, f32::max);
    assert!((farthest - 6.0).abs() < 0.05, "{farthest}");
    assert!(points.iter().all(|point| point.x >= 3.0));
    assert!(set.scene.frame().shapes.is_empty());
}

#[test]
fn a_ring_passes_only_where_its_noise_is_heard() {
    let mut drawn = 0;
    for seed in 0..SEEDS {
        let mut set = random(seed).omniscient();
        let earshot = Earshot { at: MIDDLE.centre(), range: Metres::whole(7) };
        let mut flood = Flood::default();
        let map = set.known.map.clone();
        earshot.spread(&map, &mut flood);
        let is_heard = |at: Vec2| earshot.distance_to(&map, point(at), |tile| flood.cost(tile)).is_some();
        let is_nearly_heard = |at: Vec2| is_heard(at.move_towards(place(earshot.at), 0.002));

        let fittings = set.step().scene.frame().shapes.len();
        set.happen(Event::Noise { sound: Sound::Footstep, at: earshot.at, range: earshot.range, thief: None });
        for _ in 0..30 {
            for shape in &set.step().scene.frame().shapes[fittings..] {
                let Form::Line { points, .. } = &shape.form else { continue };
                assert_eq!(points.iter().find(|at| !is_nearly_heard(**at)), None, "seed {seed}");
                drawn += points.len();
            }
        }
    }
    assert!(drawn > 10_000, "{drawn}");
}

#[test]
fn a_confined_npc_sees_its_own_room_through_glass() {
    let mut set = Set::new(&["..........", "....=.....", ".........."], 1.0).omniscient();
    let bare = set.step().picture();
    set.view.npcs.push(NpcView { confined: true, ..guard(1.5, 1.5) });
    let watched = set.wait(1).picture();
    let behind = Vec2::new(7.5, 1.5);
    assert_ne!(set.pixel(&watched, behind), set.pixel(&bare, behind));
}

#[test]
fn an_inspector_s_cone_is_not_cut_short_by_its_view_or_its_room() {
    let mut set = Set::new(&["....:..............."], 1.0).omniscient();
    let inspector = NpcView { species: Species::Inspector, state: State::Inspect, confined: true, ..guard(0.5, 0.5) };
    set.view.npcs.push(NpcView { fov: 2, ..inspector });
    assert_eq!(set.step().scene.frame().cones[0].rim.iter().map(|end| end.x).fold(0.0, f32::max).round(), 20.0);
}

/// The pixels of a wide hall with a crowd that looks all round it from one corner, and a lone guard in a side room.
fn crowded(crowd: u16) -> (Set, Picture, Picture) {
    let mut set = Set::new(&["................#....."; 12], 1.0).omniscient();
    let bare = set.step().picture();
    let one = |id| NpcView { id: NpcId(id), view: Metres::whole(64), fov: 360, ..guard(0.5, 0.5) };
    set.view.npcs.extend((0..crowd).map(one));
    set.view.npcs.push(NpcView { id: NpcId(crowd), ..guard(17.5, 6.5) });
    let watched = set.step().step().step().step().step().picture();
    (set, bare, watched)
}

#[test]
fn a_crowd_s_cones_are_drawn_a_few_deep_and_hide_no_other() {
    let [(set, bare, hundred), (.., thousand)] = [100, 1000].map(crowded);
    for at in [Vec2::new(8.5, 6.5), Vec2::new(14.3, 10.2), Vec2::new(20.5, 6.5)] {
        assert_ne!(set.pixel(&thousand, at), set.pixel(&bare, at), "at {at}");
        assert_eq!(set.pixel(&thousand, at), set.pixel(&hundred, at), "at {at}");
    }
    let (.., four) = crowded(4);
    assert_eq!(set.pixel(&thousand, Vec2::new(8.5, 6.5)), set.pixel(&four, Vec2::new(8.5, 6.5)));
    assert_eq!(set.pixel(&thousand, Vec2::new(17.5, 1.5)), set.pixel(&bare, Vec2::new(17.5, 1.5)));
}

#[test]
fn a_far_sighted_crowd_casts_no_ray_for_each_corner() {
    let rays = |row: &str, crowd: u16| {
        let mut set = Set::new(&[&".".repeat(row.len()), row].repeat(20), 1.0).omniscient();
        let one = |id| NpcView { id: NpcId(id), view: Metres::whole(64), fov: 360, ..guard(20.5, 20.5) };
        set.view.npcs.extend((0..crowd).map(one));
        set.step().scene.frame().cones[0].rim.len()
    };
    let bare = "..".repeat(20);
    let pillars = ".#".repeat(20);
    assert!(rays(&pillars, 1) > 4 * rays(&bare, 1));
    assert_eq!(rays(&pillars, 100), rays(&bare, 100));
}
