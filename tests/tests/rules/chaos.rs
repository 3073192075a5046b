//! Random levels, and thieves who mash keys.

use std::sync::Arc;

use rayon::prelude::*;
use skulk_shared::{Angle, Buttons, Dice, FloorPlan, Fraction, Gait, Goal, Grid, Input, ItemKind, Kind, KindId, Level};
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
pub fn terrain(width: i32, height: i32, dice: &mut Dice) -> Grid<Terrain> {
    use Terrain::*;
    let (pitch, clutter) = (dice.range(4..=9), Fraction(dice.fraction().0 / 4));
    let in_walls = [Wall, Wall, Wall, Wall, Wall, Wall, Brick, Glass, Door, Door, LockedDoor, Archway, Floor];
    let strewn = [Wall, Wall, Wall, Brick, Glass, Door, LoudFloor, Foliage, Locker, Lamp, Equipment, RestingPlace];
    Grid::from_fn(width, height, |tile| {
        let choices: &[Terrain] = match (tile.x % pitch == pitch - 1) || (tile.y % pitch == pitch - 1) {
            true => &in_walls,
            false if dice.chance(clutter) => &strewn,
            false => &[Floor],
        };
        *dice.pick(choices).unwrap()
    })
}

pub fn floor(level: &Level, wanted: impl Fn(Tile) -> bool) -> Vec<Tile> {
    level.plan.tiles_of(Terrain::Floor).filter(|tile| wanted(*tile)).collect()
}

/// A level with no NPC or item yet. Its thieves are hard to down, so that matches last.
pub fn bare_level(terrain: Grid<Terrain>, dice: &mut Dice) -> Level {
    let mut plan = FloorPlan::new(terrain);
    plan.goal = Goal::Evade;
    (plan.tuning.health, plan.tuning.bolts, plan.tuning.coins, plan.tuning.smoke_bombs) = (7, 60, 20, 2);
    plan.tuning.ambient_light = dice.fraction();
    let (spawns, items, npcs) = Default::default();
    Level { plan: Arc::new(plan), spawns, items, kinds: SPECIES.map(Kind::from).into(), npcs }
}

/// Adds NPCs of any kind but the inspector, with posts, routes or neither.
pub fn staff(level: &mut Level, count: usize, floor: &[Tile], dice: &mut Dice) {
    let wanted = level.npcs.len() + count;
    while level.npcs.len() < wanted {
        let kind = KindId(dice.below(6) as u16);
        let body = (SPECIES[kind.index()] == Species::Construct)
            .then(|| Grid::filled(dice.range(1..=7), dice.range(1..=7), Part::Solid));
        let route = (0..dice.below(4)).map(|_| *dice.pick(floor).unwrap()).collect();
        level.npcs.push(NpcSpawn { kind, at: *dice.pick(floor).unwrap(), route, body, ..NpcSpawn::default() });
        if level.check().is_err() {
            level.npcs.pop();
        }
    }
}

pub fn level(seed: Seed) -> Arc<Level> {
    let dice = &mut Dice::new(seed, "level", 0);
    let mut level = bare_level(terrain(dice.range(16..=36), dice.range(16..=36), dice), dice);
    let floor = floor(&level, |_| true);
    level.spawns = (0..THIEVES).map(|_| *dice.pick(&floor).unwrap()).collect();
    level.items = [ItemKind::Key, ItemKind::Evidence].map(|kind| (kind, *dice.pick(&floor).unwrap())).into();
    staff(&mut level, 12, &floor, dice);
    if dice.below(3) == 0 {
        level.npcs.push(NpcSpawn { kind: KindId(6), at: *dice.pick(&floor).unwrap(), ..NpcSpawn::default() });
    }
    Arc::new(level)
}

/// Each thief holds some keys for a while, and now and then taps another, or leaves and comes back.
#[derive(Clone)]
pub struct Mashers {
    dice: Dice,
    held: [Input; THIEVES as usize],
}

impl Mashers {
    pub fn new(seed: Seed) -> Self {
        Self { dice: Dice::new(seed, "keys", 0), held: Default::default() }
    }

    pub fn orders(&mut self) -> Vec<Order> {
        let (dice, mut orders) = (&mut self.dice, Vec::new());
        for (thief, held) in (0..).map(ThiefId).zip(&mut self.held) {
            if dice.below(30) == 0 {
                held.heading =
                    (dice.below(4) > 0).then(|| Angle(dice.below(65_536) as u16).rounded([3, 16][thief.index() % 2]));
                held.gait = *dice.pick(&[Gait::Sneak, Gait::Sneak, Gait::Walk, Gait::Run]).unwrap();
                held.aim = Angle(dice.below(65_536) as u16);
            }
            let buttons = match dice.below(400) {
                0..12 => Buttons::USE,
                12..15 => Buttons(dice.below(256) as u8),
                _ => Buttons::NONE,
            };
            let (range, delay) = (Metres(dice.range(-9000..=90_000)), Ticks(dice.below(20)));
            if dice.below(900) == 0 {
                orders.push(Order::Leave { thief });
            }
            // A thief who is on the map stays as they are.
            orders.push(Order::Join { thief, name: String::new() });
            orders.push(Order::Play { thief, input: Input { buttons, range, delay, ..*held } });
        }
        orders
    }
}
