//! Ten times the NPCs make about ten times the work, and none of them is left out. Work is counted, never timed.

use std::collections::BTreeSet;
use std::sync::Arc;

use skulk_shared::{Angle, Area, Event, FloorPlan, Gait, Grid, Input, ItemKind, Kind, Level, Metres, NpcSpawn};
use skulk_shared::{Order, Seed, Species, Terrain, ThiefId, Ticks, Tile, Traits};
use skulk_sim::{Fog, Sim};

const SIDE: i32 = 44;
const MIDDLE: Tile = Tile::new(SIDE / 2, SIDE / 2);
const THIEF: ThiefId = ThiefId(0);

/// A hall, with the thief's cage in the middle and so many NPCs strewn round it.
pub fn hall(cage: Terrain, species: Species, count: usize, change: fn(&mut Traits)) -> Level {
    let is_bar = |tile| Area::around(MIDDLE, 2).contains(tile) && !Area::around(MIDDLE, 1).contains(tile);
    let terrain = Grid::from_fn(SIDE, SIDE, |tile| if is_bar(tile) { cage } else { Terrain::Floor });
    let outside: Vec<_> = terrain.area().tiles().filter(|tile| !Area::around(MIDDLE, 4).contains(*tile)).collect();
    let places = (0..count).map(|number| outside[number * 701 % outside.len()]);
    let npcs = places.map(|at| NpcSpawn { at, route: vec![at], ..NpcSpawn::default() }).collect();
    let mut kind = Kind::from(species);
    change(&mut kind.traits);
    Level { plan: Arc::new(FloorPlan::new(terrain)), spawns: vec![MIDDLE], items: Vec::new(), kinds: vec![kind], npcs }
}

pub fn all_seeing(traits: &mut Traits) {
    traits.view = Metres::whole(64);
    traits.howl = Metres::whole(64);
    traits.fov = 360;
}

fn start(level: Level) -> Sim {
    level.check().unwrap();
    let mut sim = Sim::new(level.into(), Seed(1));
    sim.step(&[Order::Join { thief: THIEF, name: String::new() }]);
    sim
}

/// Sums a measure over all the events of so many seconds.
fn total(level: Level, seconds: u32, measure: impl Fn(&Event) -> usize) -> usize {
    let mut sim = start(level);
    let mut total = 0;
    while sim.tick().elapsed() <= Ticks::seconds(seconds) {
        total += sim.events().iter().map(&measure).sum::<usize>();
        sim.step(&[]);
    }
    total
}

#[test]
fn howls_name_hearers_in_step_with_the_crowd() {
    let named = |guards| {
        total(hall(Terrain::Glass, Species::Guard, guards, all_seeing), 2, |event| match event {
            Event::Howled { heard_by, .. } => heard_by.len(),
            _ => 0,
        })
    };
    let (few, many) = (named(150), named(1500));
    assert!(few > 150 && many < few * 12, "{few} hearers were named, and then {many}");
}

/// The budget is spent long before the last howl, which alone reaches the blind guard behind the wall.
#[test]
fn no_howl_is_lost_in_a_crowd() {
    let crowd = "{ kind = 'guard', at = [2, 0], facing = 180 },".repeat(400);
    let level = format!(
        "map = 'P=.=.......'\nrules = {{ vary = 0 }}\n\
         kinds.guard = {{ confirm = 0 }}\nkinds.blind = {{ like = 'guard', view = 0 }}\n\
         npc = [{crowd} {{ kind = 'guard', at = [4, 0], facing = 180 }}, {{ kind = 'blind', at = [10, 0] }}]"
    );
    let told = total(skulk_levels::parse("level.toml", &level).unwrap(), 1, |event| {
        matches!(event, Event::Howled { npc, heard_by, .. } if npc.0 == 400 && heard_by.iter().any(|id| id.0 == 401))
            .into()
    });
    assert_eq!(told, 1);
}

#[test]
fn inspectors_cast_rays_in_step_with_the_level() {
    let rays = |count| {
        let mut level = hall(Terrain::Wall, Species::Inspector, count, |_| ());
        level.items = vec![(ItemKind::Evidence, MIDDLE); count];
        let tuning = &mut Arc::make_mut(&mut level.plan).tuning;
        tuning.inspector_walk_min = Ticks::SECOND / 2;
        tuning.inspector_walk_max = Ticks::SECOND / 2;
        total(level, 1, |event| matches!(event, Event::InspectorLooked { .. }).into())
    };
    let (few, many) = (rays(150), rays(1500));
    assert!(few > 150 && many < few * 12, "{few} rays were cast, and then {many}");
}

/// Each guard can glance at only a few of the pieces in the cage at a time, and must still get to the one outside it.
#[test]
fn a_guard_among_much_evidence_comes_to_the_piece_that_it_can_see() {
    let noticed = |hidden| {
        let mut level = hall(Terrain::Wall, Species::Guard, 800, all_seeing);
        level.items = vec![(ItemKind::Evidence, MIDDLE); hidden];
        level.items.push((ItemKind::Evidence, Tile::new(0, SIDE - 1)));
        total(level, 1, |event| matches!(event, Event::EvidenceNoticed { .. }).into())
    };
    let (alone, among_others) = (noticed(0), noticed(200));
    assert!(alone > 400 && among_others == alone, "{alone} guards noticed it alone, and {among_others} among others");
}

/// The thief never stands still, so every chaser wants a new path all the time.
#[test]
fn every_chaser_in_a_crowd_has_its_turn_to_find_a_path() {
    let guards = 600;
    let mut sim = start(hall(Terrain::Glass, Species::Guard, guards, all_seeing));
    let posts = Fog::omniscient(&sim, Ticks::ONE).view().npcs.clone();
    for tick in 0..Ticks::seconds(4).0 {
        let heading = Some(Angle::degrees(tick as i32 * 6));
        sim.step(&[Order::Play { thief: THIEF, input: Input { heading, gait: Gait::Sneak, ..Input::default() } }]);
    }
    let world = Fog::omniscient(&sim, Ticks::ONE);
    let has_set_out = |index: &usize| !world.view().npcs[*index].at.within(Metres::ONE, posts[*index].at);
    let left_behind: BTreeSet<_> = (0..guards).filter(|index| !has_set_out(index)).collect();
    assert!(left_behind.is_empty(), "{} guards never moved, from {:?} on", left_behind.len(), left_behind.first());
}
