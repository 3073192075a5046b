//! Where constructs fit.

use std::collections::BTreeMap;

use skulk_shared::paths::Passable;
use skulk_shared::{Area, Ground, Hull, Level, Point, Tile};

use crate::site::Site;

/// For each footprint among the level's constructs, the tiles at whose centre it fits.
pub struct Clearances {
    fits: BTreeMap<Tile, (Point, Passable)>,
    /// How many breaches that takes in.
    breaches: usize,
}

impl Clearances {
    pub fn new(level: &Level, site: &Site) -> Self {
        let mut fits = BTreeMap::new();
        for half_size in level.npcs.iter().filter_map(|npc| npc.body.as_ref()).map(Hull::half_size_of) {
            let ground = Ground::Box(half_size);
            fits.entry(ground.footprint()).or_insert_with(|| (half_size, Passable::new(&ground.clearance(site))));
        }
        Self { fits, breaches: 0 }
    }

    /// Brought up to date; none for a body that is not a box.
    pub fn of(&mut self, ground: Ground, site: &Site) -> Option<&Passable> {
        let Ground::Box(_) = ground else { return None };
        for breach in &site.breaches()[std::mem::replace(&mut self.breaches, site.breaches().len())..] {
            for (reach, (half_size, fits)) in &mut self.fits {
                for tile in (Area { min: *breach - *reach, max: *breach + *reach }).tiles() {
                    fits.set(tile, Ground::Box(*half_size).holds(site, tile));
                }
            }
        }
        self.fits.get(&ground.footprint()).map(|(_, fits)| fits)
    }
}
