//! Random levels, and thieves who mash keys.

use std::sync::Arc;

use rayon::prelude::*;
use skulk_shared::{Angle, Buttons, FloorPlan, Fraction, Gait, Goal, Grid, Input, ItemKind, Kind, KindId, Level, Rng};
use skulk_shared::{Metres, NpcSpawn, Order, Part, Seed, Species, Terrain, ThiefId, Ticks, Tile};

pub const THIEVES: u8 = 3;
const SPECIES: [Species; 7] = {
    use Species::*;
    [Sentry, Guard, Aggressive, Coward, Hound, Construct, Inspector]
};

/// Rare cases: a construct grazes a wall, a door shuts on a hound's target, one thief after another goes down.
const HARD_SEEDS: [u64; 7] = [91, 303, 368, 464, 1027, 1675, 1861];

/// Sums a check over this many seeds, or as many as `SKULK_SEEDS` says, and the hard ones.
pub fn over_seeds(count: u64, check: impl Fn(Seed) -> usize + Sync) -> usize {
    let count = std::env::var("SKULK_SEEDS").map_or(count, |count| count.parse().expect("SKULK_SEEDS is a number"));
    (0..count).into_par_iter().chain(HARD_SEEDS).map(|seed| check(Seed(seed))).sum()
}

/// Walls with gaps and doors, and every other terrain strewn over them. Nothing makes it connected, or fair.
pub fn terrain(width: i32, height: i32, rng: &mut Rng) -> Grid<Terrain> {
    use Terrain::*;
    let pitch = rng.range(4..=9);
    let clutter = Fraction(rng.fraction().0 / 4);
    let in_walls = [Wall, Wall, Wall, Wall, Wall, Wall, Brick, Glass, Door, Door, LockedDoor, Archway, Floor];
    let strewn = [Wall, Wall, Wall, Brick, Glass, Door, LoudFloor, Foliage, Locker, Lamp, Equipment, RestingPlace];
    Grid::from_fn(width, height, |tile| {
        let choices: &[Terrain] = match (tile.x % pitch == pitch - 1) || (tile.y % pitch == pitch - 1) {
            true => &in_walls,
            false if rng.chance(clutter) => &strewn,
            false => &[Floor],
        };
        *rng.pick(choices).unwrap()
    })
}

pub fn floor(level: &Level, wanted: impl Fn(Tile) -> bool) -> Vec<Tile> {
    level.plan.tiles_of(Terrain::Floor).filter(|tile| wanted(*tile)).collect()
}

/// A level with no NPC or item yet. Its thieves are hard to down, so that matches last.
pub fn bare_level(terrain: Grid<Terrain>, rng: &mut Rng) -> Level {
    let mut plan = FloorPlan::new(terrain);
    plan.goal = Goal::Evade;
    plan.tuning.health = 7;
    plan.tuning.bolts = 60;
    plan.tuning.coins = 20;
    plan.tuning.smoke_bombs = 2;
    plan.tuning.ambient_light = rng.fraction();
    Level {
        plan: Arc::new(plan),
        spawns: Vec::new(),
        items: Vec::new(),
        kinds: SPECIES.map(Kind::from).into(),
        npcs: Vec::new(),
    }
}

/// Adds NPCs of any kind but the inspector, with posts, routes or neither.
pub fn staff(level: &mut Level, count: usize, floor: &[Tile], rng: &mut Rng) {
    let wanted = level.npcs.len() + count;
    while level.npcs.len() < wanted {
        let kind = KindId(rng.below(6) as u16);
        let body = (SPECIES[kind.index()] == Species::Construct)
            .then(|| Grid::filled(rng.range(1..=7), rng.range(1..=7), Part::Solid));
        let route = (0..rng.below(4)).map(|_| *rng.pick(floor).unwrap()).collect();
        level.npcs.push(NpcSpawn { kind, at: *rng.pick(floor).unwrap(), route, body, ..NpcSpawn::default() });
        if level.check().is_err() {
            level.npcs.pop();
        }
    }
}

pub fn level(seed: Seed) -> Arc<Level> {
    let rng = &mut Rng::new(seed, "level", 0);
    let mut level = bare_level(terrain(rng.range(16..=36), rng.range(16..=36), rng), rng);
    let floor = floor(&level, |_| true);
    level.spawns = (0..THIEVES).map(|_| *rng.pick(&floor).unwrap()).collect();
    level.items = [ItemKind::Key, ItemKind::Evidence].map(|kind| (kind, *rng.pick(&floor).unwrap())).into();
    staff(&mut level, 12, &floor, rng);
    if rng.below(3) == 0 {
        level.npcs.push(NpcSpawn { kind: KindId(6), at: *rng.pick(&floor).unwrap(), ..NpcSpawn::default() });
    }
    Arc::new(level)
}

/// Each thief holds some keys for a while, and now and then taps another, or leaves and comes back.
#[derive(Clone)]
pub struct Mashers {
    rng: Rng,
    held: [Input; THIEVES as usize],
}

impl Mashers {
    pub fn new(seed: Seed) -> Self {
        Self { rng: Rng::new(seed, "keys", 0), held: Default::default() }
    }

    pub fn orders(&mut self) -> Vec<Order> {
        let (rng, mut orders) = (&mut self.rng, Vec::new());
        for (thief, held) in (0..).map(ThiefId).zip(&mut self.held) {
            if rng.below(30) == 0 {
                held.heading =
                    (rng.below(4) > 0).then(|| Angle(rng.below(65_536) as u16).rounded([3, 16][thief.index() % 2]));
                held.gait = *rng.pick(&[Gait::Sneak, Gait::Sneak, Gait::Walk, Gait::Run]).unwrap();
                held.aim = Angle(rng.below(65_536) as u16);
            }
            let buttons = match rng.below(400) {
                0..12 => Buttons::USE,
                12..15 => Buttons(rng.below(256) as u8),
                _ => Buttons::NONE,
            };
            let range = Metres(rng.range(-9000..=90_000));
            let delay = Ticks(rng.below(20));
            if rng.below(900) == 0 {
                orders.push(Order::Leave { thief });
            }
            // A thief who is on the map stays as they are.
            orders.push(Order::Join { thief, name: String::new() });
            orders.push(Order::Play { thief, input: Input { buttons, range, delay, ..*held } });
        }
        orders
    }
}
