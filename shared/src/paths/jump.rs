//! Shortest paths by jump point search (Harabor and Grastien), over lanes of bits.
//!
//! Of all equally short paths, only the one that takes its diagonals first is followed. Such a path bends only
//! beside the corner of a wall, so only those tiles are queued.
//!
//! Among many small obstacles a processor cannot guess a search's branches, so most choices here are made without
//! one. No sum can overflow on a map of the largest size; they are written as wrapping to spare the checks.

use std::hint::select_unpredictable;

use super::Passable;
use super::buckets::Buckets;
use super::finder::{DIAGONAL, STRAIGHT, UNREACHED, octile};
use super::passable::Heading;
use crate::Tile;

/// Estimates that differ by less than this may be taken in either order.
const BUCKET: u32 = 128;

#[inline(always)]
fn stepped(from: Tile, step: Tile, count: u32) -> Tile {
    let along = |start: i32, step: i32| start.wrapping_add(step.wrapping_mul(count as i32));
    Tile::new(along(from.x, step.x), along(from.y, step.y))
}

/// A way to a tile where a path may bend.
#[derive(Clone, Copy)]
struct Jump {
    place: [i16; 2],
    cost: u32,
    /// The number of the jump before it.
    parent: u32,
    heading: Heading,
}

impl Jump {
    #[inline(always)]
    fn to(tile: Tile, cost: u32, parent: u32, heading: Heading) -> Self {
        Self { place: [tile.x as i16, tile.y as i16], cost, parent, heading }
    }

    #[inline(always)]
    fn tile(self) -> Tile {
        self.place.map(i32::from).into()
    }
}

#[derive(Clone, Default)]
pub(super) struct Jumps {
    jumps: Vec<Jump>,
    /// The jumps, by how much the estimate of a path through them exceeds the first estimate.
    queue: Buckets,
}

impl Jumps {
    /// The corners of the path, and how many jumps it queued.
    pub fn search(&mut self, grid: &Passable, costs: &mut [u32], from: Tile, to: Tile) -> (Option<Vec<Tile>>, usize) {
        self.queue.clear();
        let mut search = Search {
            grid,
            costs,
            pitch: grid.width + 2,
            jumps: std::mem::take(&mut self.jumps),
            goal: Heading::ALL.map(|heading| grid.lanes(heading).bit(to)),
            parent: 0,
            best: UNREACHED,
            last: 0,
        };
        search.set_out(from);
        search.carry_on(&mut self.queue, octile(from, to), to);
        let corners = (search.best < UNREACHED).then(|| search.corners(to));
        self.jumps = search.tidy_up();
        (corners, self.queue.pushed())
    }
}

struct Search<'a> {
    grid: &'a Passable,
    costs: &'a mut [u32],
    pitch: i32,
    jumps: Vec<Jump>,
    /// Its bit in the lanes of each heading.
    goal: [u32; 4],
    /// The jump that is being followed up.
    parent: u32,
    /// The cost of the best path so far, and its last jump.
    best: u32,
    last: u32,
}

impl Search<'_> {
    #[inline(always)]
    fn set_out(&mut self, from: Tile) {
        use Heading::{East, North, South, West};
        self.jumps.push(Jump::to(from, 0, 0, East));
        *self.cost(from) = 0;
        Heading::ALL.into_iter().for_each(|heading| self.straight(from, heading, 0));
        for (across, down) in [(East, South), (West, South), (West, North), (East, North)] {
            self.diagonal(from, across, down, 0);
        }
    }

    /// `least` is the cost if nothing were in the way.
    #[inline(always)]
    fn carry_on(&mut self, queue: &mut Buckets, least: u32, goal: Tile) {
        let estimate = |jump: &Jump| jump.cost.wrapping_add(octile(jump.tile(), goal));
        // The start has been followed up already.
        queue.push(0);
        queue.pop();
        loop {
            for jump in &self.jumps[queue.pushed()..] {
                queue.push((estimate(jump).wrapping_sub(least) / BUCKET) as usize);
            }
            // A bucket is in no order, so the goal's cost is sure only when no bucket below it is left.
            let Some((_, number)) = queue.pop().filter(|(bucket, _)| least + *bucket as u32 * BUCKET < self.best)
            else {
                return;
            };
            let jump = self.jumps[number as usize];
            if *self.cost(jump.tile()) == jump.cost && (self.best == UNREACHED || estimate(&jump) < self.best) {
                self.parent = number;
                self.follow_up(jump);
            }
        }
    }

    #[inline(always)]
    fn follow_up(&mut self, jump: Jump) {
        let tile = jump.tile();
        let ahead = jump.heading;
        let lanes = self.grid.lanes(jump.heading);
        self.straight(tile, ahead, jump.cost);
        let is_forced = |side: Heading| lanes.is_past_a_wall(lanes.bit(stepped(tile, side.step(), 1)));
        let [first, second] = ahead.sides();
        let mut sides = u8::from(is_forced(first)) | u8::from(is_forced(second)) << 1;
        while sides != 0 {
            let side = select_unpredictable(sides & 1 == 1, first, second);
            sides &= sides - 1;
            self.straight(tile, side, jump.cost);
            let (across, down) = select_unpredictable(ahead.is_across(), (ahead, side), (side, ahead));
            self.diagonal(tile, across, down, jump.cost);
        }
    }

    #[inline(always)]
    fn straight(&mut self, from: Tile, heading: Heading, cost: u32) {
        let (distance, open) = self.run(self.grid.lanes(heading).bit(from), heading, cost);
        self.offer(from, heading, distance, cost, open);
    }

    #[inline(always)]
    fn diagonal(&mut self, mut tile: Tile, across: Heading, down: Heading, mut cost: u32) {
        let rows = self.grid.lanes(across);
        let columns = self.grid.lanes(down);
        let step = stepped(across.step(), down.step(), 1);
        let mut row = rows.bit(tile);
        let mut column = columns.bit(tile);
        loop {
            tile = stepped(tile, step, 1);
            cost = cost.wrapping_add(DIAGONAL);
            row = row.wrapping_add(rows.bits(step));
            column = column.wrapping_add(columns.bits(step));
            if !(rows.is_open(row) & rows.is_open(row.wrapping_sub(1)) & columns.is_open(column.wrapping_sub(1))) {
                return;
            }
            if row == self.goal[across as usize] {
                return self.arrive(cost);
            }
            // Across a room, nearly all of these end at a wall.
            if let (distance, true) = self.run(row, across, cost) {
                self.offer(tile, across, distance, cost, true);
            }
            if let (distance, true) = self.run(column, down, cost) {
                self.offer(tile, down, distance, cost, true);
            }
        }
    }

    /// How far a straight run goes, and whether a path may go on from there.
    #[inline(always)]
    fn run(&mut self, from: u32, heading: Heading, cost: u32) -> (u32, bool) {
        let (distance, open) = self.grid.lanes(heading).run(from);
        let to_goal = self.goal[heading as usize].wrapping_sub(from);
        if to_goal <= distance {
            self.arrive(cost + to_goal * STRAIGHT);
            return (distance, false);
        }
        (distance, open)
    }

    /// Keeps the end of a run, if it is `open` and no way there is as cheap.
    #[inline(always)]
    fn offer(&mut self, from: Tile, heading: Heading, distance: u32, cost: u32, open: bool) {
        let tile = stepped(from, heading.step(), distance);
        let cost = cost.wrapping_add(distance.wrapping_mul(STRAIGHT));
        let count = self.jumps.len();
        let known = self.cost(tile);
        let is_better = open & (cost < *known);
        *known = select_unpredictable(is_better, cost, *known);
        self.jumps.push(Jump::to(tile, cost, self.parent, heading));
        self.jumps.truncate(count + usize::from(is_better));
    }

    #[inline(always)]
    fn arrive(&mut self, cost: u32) {
        std::hint::cold_path();
        if cost < self.best {
            self.best = cost;
            self.last = self.parent;
        }
    }

    #[inline(always)]
    fn cost(&mut self, tile: Tile) -> &mut u32 {
        let row = tile.y.wrapping_add(1).wrapping_mul(self.pitch);
        &mut self.costs[row.wrapping_add(tile.x).wrapping_add(1) as u32 as usize]
    }

    #[inline(always)]
    fn corners(&self, goal: Tile) -> Vec<Tile> {
        let (mut corners, mut tile) = (vec![goal], goal);
        let back = |number: &u32| (*number > 0).then(|| self.jumps[*number as usize].parent);
        for number in std::iter::successors(Some(self.last), back) {
            let before = self.jumps[number as usize].tile();
            let offset = tile - before;
            let bend = before + Tile::new(offset.x.signum(), offset.y.signum()) * offset.x.abs().min(offset.y.abs());
            corners.extend([bend, before]);
            tile = before;
        }
        corners.dedup();
        corners.reverse();
        corners
    }

    /// Gives back the empty list.
    #[inline(always)]
    fn tidy_up(mut self) -> Vec<Jump> {
        let mut jumps = std::mem::take(&mut self.jumps);
        jumps.drain(..).for_each(|jump| *self.cost(jump.tile()) = UNREACHED);
        jumps
    }
}
