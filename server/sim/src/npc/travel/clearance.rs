//! Where constructs fit.

use std::collections::BTreeMap;

use skulk_shared::paths::Passable;
use skulk_shared::{Area, Ground, Hull, Level, Point, Tile};

use crate::map_state::MapState;

/// For each footprint among the level's constructs, the tiles at whose centre it fits.
pub struct Clearances {
    fits: BTreeMap<Tile, (Point, Passable)>,
    /// How many of the map's breaches `fits` has been updated for.
    breaches: usize,
}

impl Clearances {
    pub fn new(level: &Level, map_state: &MapState) -> Self {
        let mut fits = BTreeMap::new();
        for half_size in level.npcs.iter().filter_map(|npc| npc.body.as_ref()).map(Hull::half_size_of) {
            let ground = Ground::Box(half_size);
            fits.entry(ground.footprint()).or_insert_with(|| (half_size, Passable::new(&ground.clearance(map_state))));
        }
        Self { fits, breaches: 0 }
    }

    /// The tiles where a box fits, after all breaches so far; none for any other ground.
    pub fn of(&mut self, ground: Ground, map_state: &MapState) -> Option<&Passable> {
        let Ground::Box(_) = ground else { return None };
        for breach in &map_state.breaches()[std::mem::replace(&mut self.breaches, map_state.breaches().len())..] {
            for (reach, (half_size, fits)) in &mut self.fits {
                for tile in (Area { min: *breach - *reach, max: *breach + *reach }).tiles() {
                    fits.set(tile, Ground::Box(*half_size).holds(map_state, tile));
                }
            }
        }
        self.fits.get(&ground.footprint()).map(|(_, fits)| fits)
    }
}
