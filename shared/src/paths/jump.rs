//! Shortest paths by jump point search (Harabor and Grastien), over rows of bits.
//!
//! Of all equally short paths, only the one that takes its diagonals first is followed. Such a path bends only
//! beside the corner of a wall, so only those tiles are queued.

use super::Passable;
use super::buckets::Buckets;
use crate::Tile;

/// 1393 / 985 is √2 to within four parts in ten million.
const STRAIGHT: u32 = 985;
const DIAGONAL: u32 = 1393;
/// Estimates that differ by less than this may be taken in either order.
const BUCKET: u32 = 128;

fn octile(offset: Tile) -> u32 {
    let (x, y) = (offset.x.unsigned_abs(), offset.y.unsigned_abs());
    x.min(y) * DIAGONAL + x.abs_diff(y) * STRAIGHT
}

/// A tile in few bits: no side of a map needs more than ten.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Packed(u32);

impl Packed {
    fn new(tile: Tile) -> Self {
        Self((tile.y << 16 | tile.x) as u32)
    }

    fn tile(self) -> Tile {
        Tile::new(self.0 as i32 & 0xffff, self.0 as i32 >> 16)
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The search that last reached it, so that nothing needs clearing between searches.
    search: u32,
    cost: u32,
    parent: Packed,
}

/// Scratch space for searches. Keep one and reuse it; no result depends on an earlier search.
#[derive(Clone, Default)]
pub struct Pathfinder {
    nodes: Vec<Node>,
    /// Tiles with their costs, by how much the estimate of a path through them exceeds the first estimate.
    queue: Buckets<(Packed, u32)>,
    search: u32,
}

impl Pathfinder {
    /// How many tiles the last search queued: a measure of its work that is the same on every machine.
    pub fn visited(&self) -> usize {
        self.queue.pushed()
    }

    /// The corners of a shortest path, both ends included. Each run between two is straight or diagonal.
    pub fn find(&mut self, grid: &Passable, from: Tile, to: Tile) -> Option<Vec<Tile>> {
        self.queue.clear();
        if !grid.is_open(from) || !grid.is_open(to) {
            return None;
        }
        let tiles = (grid.width * grid.height) as usize;
        if self.nodes.len() < tiles || self.search == u32::MAX {
            (self.nodes, self.search) = (vec![Node::default(); tiles], 0);
        }
        self.search += 1;

        let least = octile(to - from);
        let mut search = Search { finder: self, grid, goal: to, parent: from, least, best: u32::MAX };
        search.reach(from, 0);
        // A bucket is in no order, so the goal's cost is sure only when no bucket below it is left.
        while let Some((bucket, (tile, cost))) = search.finder.queue.pop()
            && least + bucket as u32 * BUCKET < search.best
        {
            let node = *search.node(tile.tile());
            if node.cost == cost && cost + octile(to - tile.tile()) < search.best {
                search.expand(tile.tile(), node);
            }
        }
        (search.best < u32::MAX).then(|| search.corners(from))
    }
}

struct Search<'a> {
    finder: &'a mut Pathfinder,
    grid: &'a Passable,
    goal: Tile,
    /// The tile being expanded.
    parent: Tile,
    /// The cost if nothing were in the way, and that of the best path so far.
    least: u32,
    best: u32,
}

impl Search<'_> {
    #[inline]
    fn node(&mut self, tile: Tile) -> &mut Node {
        &mut self.finder.nodes[(tile.y * self.grid.width + tile.x) as usize]
    }

    #[inline]
    fn is_open(&self, tile: Tile) -> bool {
        self.grid.rows.is_open(tile.y, tile.x)
    }

    fn expand(&mut self, tile: Tile, node: Node) {
        self.parent = tile;
        let came = tile - node.parent.tile();
        if came == Tile::default() {
            Tile::SIDES.into_iter().for_each(|step| self.straight(tile, step, 0));
            Tile::DIAGONALS.into_iter().for_each(|step| self.diagonal(tile, step, 0));
            return;
        }
        // The straight run came last, along the longer side of the offset.
        let ahead =
            if came.x.abs() > came.y.abs() { Tile::new(came.x.signum(), 0) } else { Tile::new(0, came.y.signum()) };
        self.straight(tile, ahead, node.cost);
        for side in [Tile::new(ahead.y, ahead.x), Tile::new(-ahead.y, -ahead.x)] {
            if self.is_open(tile + side) && !self.is_open(tile + side - ahead) {
                self.straight(tile, side, node.cost);
                self.diagonal(tile, ahead + side, node.cost);
            }
        }
    }

    #[inline(always)]
    fn straight(&mut self, from: Tile, step: Tile, cost: u32) {
        let offset = self.goal - from;
        let ((distance, open), goal_aside, goal_ahead) = if step.y == 0 {
            (self.grid.rows.run(from.y, from.x, step.x), offset.y, offset.x * step.x)
        } else {
            (self.grid.columns.run(from.x, from.y, step.y), offset.x, offset.y * step.y)
        };
        if goal_aside == 0 && (1..=distance).contains(&goal_ahead) {
            self.reach(self.goal, cost + goal_ahead as u32 * STRAIGHT);
        } else if open {
            self.reach(from + step * distance, cost + distance as u32 * STRAIGHT);
        }
    }

    fn diagonal(&mut self, mut tile: Tile, step: Tile, mut cost: u32) {
        let (across, down) = (Tile::new(step.x, 0), Tile::new(0, step.y));
        while self.is_open(tile + across) && self.is_open(tile + down) && self.is_open(tile + step) {
            (tile, cost) = (tile + step, cost + DIAGONAL);
            if tile == self.goal {
                return self.reach(tile, cost);
            }
            self.straight(tile, across, cost);
            self.straight(tile, down, cost);
        }
    }

    #[inline(always)]
    fn reach(&mut self, tile: Tile, cost: u32) {
        let (search, parent) = (self.finder.search, Packed::new(self.parent));
        let node = self.node(tile);
        if node.search != search || cost < node.cost {
            *node = Node { search, cost, parent };
            if tile == self.goal {
                self.best = cost;
            } else {
                let excess = cost + octile(self.goal - tile) - self.least;
                self.finder.queue.push((excess / BUCKET) as usize, (Packed::new(tile), cost));
            }
        }
    }

    fn corners(&mut self, start: Tile) -> Vec<Tile> {
        let mut corners = vec![self.goal];
        let mut tile = self.goal;
        while tile != start {
            let parent = self.node(tile).parent.tile();
            let offset = tile - parent;
            let bend = parent + Tile::new(offset.x.signum(), offset.y.signum()) * offset.x.abs().min(offset.y.abs());
            corners.extend([bend, parent]);
            tile = parent;
        }
        corners.dedup();
        corners.reverse();
        corners
    }
}
