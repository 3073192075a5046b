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
        wanted: impl FnMut(Tile) -> bool,
    ) -> Option<Tile> {
        self.reset(within_range(from, range).overlap(bounds));
        self.offer(from, Metres::ZERO, Tile::default());
        self.run(range, toll, wanted)
    }

    /// Spreads from many tiles at once, each with its own range, and visits no tile twice.
    ///
    /// A tile is reached from the start that has the most range left there. Its cost is what that falls short of the
    /// longest range.
    pub fn spread_from_all(&mut self, bounds: Area, starts: &[(Tile, Metres)], toll: impl Fn(Tile) -> Option<Metres>) {
        let areas = starts.iter().map(|(tile, range)| within_range(*tile, *range));
        let window = areas.reduce(|all, area| all.including(area.min).including(area.max));
        self.reset(window.unwrap_or(bounds).overlap(bounds));
        let longest = starts.iter().map(|(_, range)| *range).max().unwrap_or_default();
        for (tile, range) in starts {
            self.offer(*tile, longest - *range, Tile::default());
        }
        self.run(longest, toll, |_| false);
    }

    fn run(
        &mut self,
        range: Metres,
        toll: impl Fn(Tile) -> Option<Metres>,
        mut wanted: impl FnMut(Tile) -> bool,
    ) -> Option<Tile> {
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
        let mut trail: Vec<_> = self.way_back(to).collect();
        trail.reverse();
        trail
    }

    /// The start from which a tile was reached, if it was.
    pub fn start_of(&self, tile: Tile) -> Option<Tile> {
        self.way_back(tile).last()
    }

    fn way_back(&self, from: Tile) -> impl Iterator<Item = Tile> {
        let back = |tile: &Tile| {
            let [x, y] = self.steps[self.index(*tile)?];
            ([x, y] != [0, 0]).then(|| *tile - Tile::new(x.into(), y.into()))
        };
        std::iter::successors(self.cost(from).map(|_| from), back)
    }

    fn reset(&mut self, window: Area) {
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

/// The tiles that a flood could reach at best.
fn within_range(from: Tile, range: Metres) -> Area {
    Area::around(from, range.0.max(0) >> Metres::SHIFT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tile_is_reached_from_the_start_with_the_most_range_left() {
        let bounds = Area { min: Tile::new(0, 0), max: Tile::new(11, 0) };
        let mut flood = Flood::default();
        let starts = [(0, 6), (1, 1), (7, 2)].map(|(x, range)| (Tile::new(x, 0), Metres::whole(range)));
        flood.spread_from_all(bounds, &starts, |_| Some(Metres::ZERO));
        let reached_from: Vec<_> = bounds.tiles().filter_map(|tile| Some(flood.start_of(tile)?.x)).collect();
        assert_eq!(reached_from, [0, 0, 0, 0, 0, 0, 7, 7, 7, 7]);
    }
}
