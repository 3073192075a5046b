//! Shortest paths through a [`Thicket`], where no jump is long and no branch can be guessed.
//!
//! It is A* with no queue. All steps whose estimate is under a limit are taken, a wave at a time, and then the limit
//! rises. Each wave passes through three short loops with no branch, so a processor works on many steps at once.
//! No sum can overflow on a map of the largest size; they are written as wrapping to spare the checks.

use std::hint::select_unpredictable;

use super::finder::{DIAGONAL, STRAIGHT, UNREACHED, octile};
use super::thicket::{ONWARD, Thicket, WAYS};
use crate::{Area, Tile};

/// How far the limit rises each time. A larger rise makes wider waves, but more tiles are reached twice.
const RISE: u32 = DIAGONAL;
/// The most steps that lead on from one.
const FAN: usize = 5;

const fn cost_of(way: usize) -> u32 {
    if way < Tile::SIDES.len() { STRAIGHT } else { DIAGONAL }
}

/// A step onto a tile: from the low end, its x, its y, the way that it was taken, and the cost so far.
/// In one word, so that a single sum makes the next.
#[derive(Clone, Copy, Default)]
struct Step(u64);

impl Step {
    const WAY: u32 = 29;

    fn start(tile: Tile) -> Self {
        Self((tile.y << 16 | tile.x) as u64)
    }

    const fn along(way: usize) -> Self {
        let Tile { x, y } = WAYS[way];
        Self(((cost_of(way) as u64) << 32 | (way as u64) << Self::WAY).wrapping_add_signed(((y << 16) + x) as i64))
    }

    #[inline(always)]
    fn then(self, next: Self) -> Self {
        Self((self.0 & !(7 << Self::WAY)).wrapping_add(next.0))
    }

    #[inline(always)]
    fn tile(self) -> Tile {
        Tile::new((self.0 as u16).into(), (self.0 as i32 >> 16) & ((1 << (Self::WAY - 16)) - 1))
    }

    #[inline(always)]
    fn way(self) -> usize {
        (self.0 as u32 >> Self::WAY) as usize
    }

    #[inline(always)]
    fn cost(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// For each set of ways, their steps and how many there are.
static FANS: [([Step; FAN], usize); 256] = {
    let (mut fans, mut entry) = ([([Step(0); FAN], 0); 256], 0);
    while entry < 256 * 8 {
        let (ways, way) = (entry / 8, entry % 8);
        let (steps, count) = &mut fans[ways];
        if ways >> way & 1 == 1 && *count < FAN {
            steps[*count] = Step::along(way);
            *count += 1;
        }
        entry += 1;
    }
    fans
};

/// A list with room past its end, so that a step can be written before it is known whether to keep it.
#[derive(Clone, Default)]
struct Steps {
    room: Vec<Step>,
    count: usize,
}

impl Steps {
    fn all(&mut self) -> &mut [Step] {
        &mut self.room[..self.count]
    }

    fn spare(&mut self, wanted: usize) -> &mut [Step] {
        self.room.resize(self.room.len().max(self.count + wanted), Step::default());
        &mut self.room[self.count..]
    }

    #[inline(never)]
    fn retain(&mut self, mut keep: impl FnMut(Step) -> bool) {
        let (steps, mut kept) = (self.all(), 0_usize);
        for index in 0..steps.len() {
            let step = steps[index];
            steps[kept] = step;
            kept = kept.wrapping_add(keep(step).into());
        }
        self.count = kept;
    }

    /// Moves those whose estimate is not under the limit to `later`.
    #[inline(never)]
    fn put_off(&mut self, later: &mut Self, goal: Tile, limit: u32) {
        let spare = &mut later.spare(self.count)[..self.count];
        let (steps, mut kept) = (self.all(), 0_usize);
        for index in 0..steps.len() {
            let step = steps[index];
            let is_due = step.cost().wrapping_add(octile(step.tile(), goal)) < limit;
            (steps[kept], spare[index.wrapping_sub(kept)]) = (step, step);
            kept = kept.wrapping_add(is_due.into());
        }
        (self.count, later.count) = (kept, later.count + self.count - kept);
    }

    /// Becomes the steps that lead on from these.
    #[inline(never)]
    fn follow(&mut self, steps: &[Step], ways: impl Fn(Step) -> u8) {
        self.count = 0;
        let (spare, mut count) = (self.spare(steps.len() * FAN), 0_usize);
        for step in steps {
            let (fan, width) = &FANS[usize::from(ONWARD[step.way()][usize::from(ways(*step))])];
            spare[count..][..FAN].copy_from_slice(&fan.map(|next| step.then(next)));
            count = count.wrapping_add(*width);
        }
        self.count = count;
    }
}

#[derive(Clone, Default)]
pub(super) struct Waves {
    wave: Steps,
    next: Steps,
    later: Steps,
}

impl Waves {
    /// The corners of the path, and how many steps it queued.
    pub fn search(&mut self, grid: &Thicket, costs: &mut [u32], from: Tile, to: Tile) -> (Option<Vec<Tile>>, usize) {
        let (Self { wave, next, later }, ways, width) = (self, grid.ways.cells(), grid.ways.width());
        let cell = move |tile: Tile| tile.y.wrapping_mul(width).wrapping_add(tile.x) as u32 as usize;
        let (mut limit, mut queued) = (octile(from, to) + RISE, 0);

        costs[cell(from)] = 0;
        wave.room = ways_out(grid, from).map(|way| Step::start(from).then(Step::along(way))).collect();
        (wave.count, later.count) = (wave.room.len(), 0);
        loop {
            if wave.count > 0 {
                let costs = &mut *costs;
                wave.retain(move |step| {
                    let known = &mut costs[cell(step.tile())];
                    let is_better = step.cost() < *known;
                    *known = select_unpredictable(is_better, step.cost(), *known);
                    is_better
                });
                queued += wave.count;
            } else if later.count > 0 && limit < costs[cell(to)] {
                limit += RISE;
                std::mem::swap(wave, later);
                wave.retain(|step| step.cost() == costs[cell(step.tile())]);
            } else {
                break;
            }
            wave.put_off(later, to, limit.min(costs[cell(to)]));
            next.follow(wave.all(), move |step| ways[cell(step.tile())]);
            std::mem::swap(wave, next);
        }

        let corners = (costs[cell(to)] < UNREACHED).then(|| trace(grid, |tile| costs[cell(tile)], from, to));
        // Each tile that a path strays beyond the box of its ends adds at least this to its estimate.
        let strayed = ((limit - octile(from, to)) / (2 * (DIAGONAL - STRAIGHT)) + 1) as i32;
        let [start, end] = [from, to].map(|tile| Area::around(tile, strayed));
        let Area { min, max } = start.including(end.min).including(end.max).overlap(grid.ways.area());
        (min.y..=max.y).for_each(|y| costs[cell(Tile::new(min.x, y))..=cell(Tile::new(max.x, y))].fill(UNREACHED));
        (corners, queued)
    }
}

fn ways_out(grid: &Thicket, tile: Tile) -> impl Iterator<Item = usize> {
    let ways = grid.ways[tile];
    (0..WAYS.len()).filter(move |way| ways >> way & 1 == 1)
}

/// Goes downhill from the goal, and gives the corners.
fn trace(grid: &Thicket, cost: impl Fn(Tile) -> u32, from: Tile, to: Tile) -> Vec<Tile> {
    let (mut corners, mut tile, mut heading) = (Vec::new(), to, None);
    while tile != from {
        let leads_back = |way: &usize| cost(tile + WAYS[*way]).saturating_add(cost_of(*way)) <= cost(tile);
        let way = ways_out(grid, tile).find(leads_back).expect("each tile was reached from a neighbour");
        if heading.replace(way) != Some(way) {
            corners.push(tile);
        }
        tile = tile + WAYS[way];
    }
    corners.push(from);
    corners.reverse();
    corners
}
