//! A grid that is dense with small obstacles, kept as the steps that each tile allows.

use crate::{Area, Grid, Tile};

/// The four sides, then the diagonal that lies clockwise of each.
pub(super) const WAYS: [Tile; 8] = {
    let ([east, south, west, north], [south_east, south_west, north_west, north_east]) = (Tile::SIDES, Tile::DIAGONALS);
    [east, south, west, north, south_east, south_west, north_west, north_east]
};

/// A bit for each of the [`WAYS`].
pub(super) type Ways = u8;

#[derive(Clone, Debug)]
pub(super) struct Thicket {
    pub ways: Grid<Ways>,
}

impl Thicket {
    pub fn new(open: &Grid<bool>) -> Self {
        let is_open = |tile| open.get(tile) == Some(&true);
        Self { ways: Grid::from_fn(open.width(), open.height(), |tile| ways_from(tile, is_open)) }
    }

    /// After a tile has been opened or shut.
    pub fn mend(&mut self, changed: Tile, is_open: impl Fn(Tile) -> bool) {
        for tile in Area::around(changed, 1).overlap(self.ways.area()).tiles() {
            self.ways[tile] = ways_from(tile, &is_open);
        }
    }
}

fn ways_from(tile: Tile, is_open: impl Fn(Tile) -> bool) -> Ways {
    let allows =
        |step: Tile| [step, Tile::new(step.x, 0), Tile::new(0, step.y)].into_iter().all(|it| is_open(tile + it));
    WAYS.into_iter().rfold(0, |ways, step| ways << 1 | Ways::from(allows(step)))
}

/// For each way of coming to a tile and each set of ways out, those that a path may take if it takes its diagonals
/// first. These are the rules that [`super::jump`] follows.
pub(super) static ONWARD: [[Ways; 256]; 8] = {
    let (mut table, mut entry) = ([[0; 256]; 8], 0);
    while entry < 8 * 256 {
        table[entry / 256][entry % 256] = onward(entry / 256, entry as Ways);
        entry += 1;
    }
    table
};

const fn onward(came: usize, open: Ways) -> Ways {
    let (ahead, right, back, left) = (came % 4, (came + 1) % 4, (came + 2) % 4, (came + 3) % 4);
    if came >= 4 {
        return open & (1 << came | 1 << ahead | 1 << right);
    }
    // It turns only where the tile before could not have cut the corner.
    let to_right = if open & 16 << right == 0 { 1 << right | 16 << ahead } else { 0 };
    let to_left = if open & 16 << back == 0 { 1 << left | 16 << left } else { 0 };
    open & (1 << ahead | to_right | to_left)
}
