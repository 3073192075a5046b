//! Walking distance from one tile to all those near it, by Dijkstra's search: for sound, hiding places and flight.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::{Area, Metres, Tile};

const DIAGONAL: Metres = Tile::new(1, 1).corner().length();
const UNREACHED: Metres = Metres(i32::MAX);

/// Scratch space for a flood, which then holds its result. Its work and memory follow the range, not the map.
#[derive(Clone, Default)]
pub struct Flood {
    /// The tiles that the last flood could reach at best.
    window: Option<Area>,
    costs: Vec<Metres>,
    /// The step by which each tile was reached.
    steps: Vec<[i8; 2]>,
    queue: BinaryHeap<Reverse<(Metres, Tile)>>,
    reached: Vec<Tile>,
}

impl Flood {
    /// Spreads from a tile, within `bounds`, to all that cost no more than `range`.
    ///
    /// `toll` gives what entering a tile costs on top of the distance, or none where there is no way.
    pub fn spread(&mut self, bounds: Area, from: Tile, range: Metres, toll: impl Fn(Tile) -> Option<Metres>) {
        self.seek(bounds, from, range, toll, |_| false);
    }

    /// Spreads until it reaches a tile that is `wanted`, and gives that tile: the cheapest such.
    pub fn seek(
        &mut self,
        bounds: Area,
        from: Tile,
        range: Metres,
        toll: impl Fn(Tile) -> Option<Metres>,
        mut wanted: impl FnMut(Tile) -> bool,
    ) -> Option<Tile> {
        self.reset(bounds, from, range);
        self.offer(from, Metres::ZERO, Tile::default());
        while let Some(Reverse((cost, tile))) = self.queue.pop() {
            if self.cost(tile) != Some(cost) {
                continue;
            }
            self.reached.push(tile);
            if wanted(tile) {
                return Some(tile);
            }
            let mut try_step = |step: Tile, length: Metres| {
                let Some(total) = toll(tile + step).map(|toll| cost + length + toll) else { return false };
                if total <= range {
                    self.offer(tile + step, total, step);
                }
                true
            };
            let open = Tile::SIDES.map(|step| try_step(step, Metres::ONE));
            for (side, step) in Tile::DIAGONALS.into_iter().enumerate() {
                if open[side] && open[(side + 1) % 4] {
                    try_step(step, DIAGONAL);
                }
            }
        }
        None
    }

    pub fn cost(&self, tile: Tile) -> Option<Metres> {
        self.index(tile).map(|index| self.costs[index]).filter(|cost| *cost != UNREACHED)
    }

    /// The tiles reached, cheapest first.
    pub fn reached(&self) -> &[Tile] {
        &self.reached
    }

    /// The tiles from the start to `to`, both included; none if it was not reached.
    pub fn trail(&self, to: Tile) -> Vec<Tile> {
        let back = |tile: &Tile| {
            let [x, y] = self.steps[self.index(*tile)?];
            ([x, y] != [0, 0]).then(|| *tile - Tile::new(x.into(), y.into()))
        };
        let mut trail: Vec<_> = std::iter::successors(self.cost(to).map(|_| to), back).collect();
        trail.reverse();
        trail
    }

    fn reset(&mut self, bounds: Area, from: Tile, range: Metres) {
        let window = Area::around(from, range.0.max(0) >> Metres::SHIFT).overlap(bounds);
        let tiles = (window.width().max(0) * window.height().max(0)) as usize;
        self.window = Some(window);
        self.costs.clear();
        self.costs.resize(tiles, UNREACHED);
        self.steps.resize(tiles, [0, 0]);
        self.queue.clear();
        self.reached.clear();
    }

    #[inline]
    fn index(&self, tile: Tile) -> Option<usize> {
        let window = self.window.filter(|window| window.contains(tile))?;
        Some(((tile.y - window.min.y) * window.width() + tile.x - window.min.x) as usize)
    }

    #[inline]
    fn offer(&mut self, tile: Tile, cost: Metres, step: Tile) {
        if let Some(index) = self.index(tile).filter(|index| cost < self.costs[*index]) {
            self.costs[index] = cost;
            self.steps[index] = [step.x as i8, step.y as i8];
            self.queue.push(Reverse((cost, tile)));
        }
    }
}
