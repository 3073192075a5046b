//! The shortest path between two tiles.

use super::Passable;
use super::jump::Jumps;
use crate::Tile;

/// 1393 / 985 is √2 to within four parts in ten million.
pub(super) const STRAIGHT: u32 = 985;
pub(super) const DIAGONAL: u32 = 1393;
pub(super) const UNREACHED: u32 = u32::MAX;

/// The cost of a path if nothing is in the way.
#[inline(always)]
pub(super) fn octile(from: Tile, to: Tile) -> u32 {
    let (x, y) = (from.x.wrapping_sub(to.x).unsigned_abs(), from.y.wrapping_sub(to.y).unsigned_abs());
    x.wrapping_add(y).wrapping_mul(STRAIGHT).wrapping_sub(x.min(y).wrapping_mul(2 * STRAIGHT - DIAGONAL))
}

/// Scratch space for searches. Keep one and reuse it; no result depends on an earlier search.
#[derive(Clone, Default)]
pub struct Pathfinder {
    /// Of the best way so far to each tile, and to the wall round the map. Each search leaves them unreached.
    costs: Vec<u32>,
    jumps: Jumps,
    visited: usize,
}

impl Pathfinder {
    /// How many tiles the last search queued: a measure of its work that is the same on every machine.
    pub fn visited(&self) -> usize {
        self.visited
    }

    /// The corners of a shortest path, both ends included. Each run between two is straight or diagonal.
    pub fn find(&mut self, grid: &Passable, from: Tile, to: Tile) -> Option<Vec<Tile>> {
        self.visited = 0;
        if !grid.is_open(from) || !grid.is_open(to) {
            return None;
        }
        if from == to {
            return Some(vec![to]);
        }
        self.costs.resize(self.costs.len().max(((grid.width + 2) * (grid.height + 2)) as usize), UNREACHED);
        let (corners, visited) = self.jumps.search(grid, &mut self.costs, from, to);
        self.visited = visited;
        corners
    }
}
