//! Where constructs fit.

use std::collections::BTreeMap;

use skulk_shared::paths::Passable;
use skulk_shared::{Area, Grid, Hull, Level, Point, Tile};

use super::ways::Ground;
use crate::site::Site;

/// For each footprint among the level's constructs, the tiles at whose centre it fits.
pub struct Clearances {
    fits: BTreeMap<Tile, (Point, Passable)>,
    /// How many breaches that takes in.
    breaches: usize,
}

/// How many tiles a box at the centre of a tile reaches to each side of it.
fn footprint(half_size: Point) -> Tile {
    Area::under(Tile::default().centre(), half_size).max
}

impl Clearances {
    pub fn new(level: &Level, site: &Site) -> Self {
        let mut fits = BTreeMap::new();
        for half_size in level.npcs.iter().filter_map(|npc| npc.body.as_ref()).map(Hull::half_size_of) {
            fits.entry(footprint(half_size)).or_insert_with(|| {
                let Area { max, .. } = site.bounds();
                let open = Grid::from_fn(max.x + 1, max.y + 1, |tile| !Ground::Box(half_size).blocks(site, tile));
                let Tile { x, y } = footprint(half_size);
                (half_size, Passable::new(&erode(&erode(&open, Tile::new(1, 0), x), Tile::new(0, 1), y)))
            });
        }
        Self { fits, breaches: 0 }
    }

    /// Brought up to date; none for a body that is not a box.
    pub fn of(&mut self, ground: Ground, site: &Site) -> Option<&Passable> {
        let Ground::Box(half_size) = ground else { return None };
        for breach in &site.breaches()[std::mem::replace(&mut self.breaches, site.breaches().len())..] {
            for (reach, (half_size, fits)) in &mut self.fits {
                for tile in (Area { min: *breach - *reach, max: *breach + *reach }).tiles() {
                    fits.set(tile, Ground::Box(*half_size).holds(site, tile));
                }
            }
        }
        self.fits.get(&footprint(half_size)).map(|(_, fits)| fits)
    }
}

/// The tiles that have `reach` open tiles on both sides along an axis.
fn erode(open: &Grid<bool>, axis: Tile, reach: i32) -> Grid<bool> {
    let mut runs = open.map(|_| 0);
    for (tile, _) in open.iter().filter(|(_, open)| **open) {
        runs[tile] = 1 + runs.get(tile - axis).unwrap_or(&0);
    }
    Grid::from_fn(open.width(), open.height(), |tile| runs.get(tile + axis * reach).is_some_and(|run| *run > 2 * reach))
}
