//! Finding a way, for each sort of body.

use bevy_ecs::prelude::*;
use skulk_shared::paths::{self, Flood, Passable, Pathfinder};
use skulk_shared::{Ground, Level, Metres, Point, Tile};

use super::clearance::Clearances;
use crate::site::Site;

/// The tiles that searches may visit in one tick. An NPC that finds them spent keeps to its last path for a tick more.
/// It counts steps and not time, and only an alarm among hundreds of NPCs reaches it.
const BUDGET: usize = 12_000;
/// With no way to a place, an NPC walks this far to get as near as it can.
const DETOUR: Metres = Metres::whole(16);

/// The corners of a way, without its start.
pub struct Way {
    pub corners: Vec<Point>,
    /// False if it only gets as near as it can.
    pub arrives: bool,
}

#[derive(Resource)]
pub struct Ways {
    pub flood: Flood,
    finder: Pathfinder,
    /// The floor of every room. No two rooms touch, so a path on it keeps to one.
    floors: Passable,
    clearances: Clearances,
    budget: usize,
}

impl Ways {
    pub fn new(level: &Level, site: &Site) -> Self {
        let floors = Passable::new(&level.plan.terrain.map(|terrain| terrain.is_room()));
        let (flood, finder) = Default::default();
        Self { flood, finder, floors, clearances: Clearances::new(level, site), budget: BUDGET }
    }

    pub fn renew_budget(&mut self) {
        self.budget = BUDGET;
    }

    /// Whether another search may start in this tick.
    pub fn has_budget(&self) -> bool {
        self.budget > 0
    }

    /// Floods the ground from a place until a tile is `wanted`. The tiles that it passed stay in `self.flood`.
    pub fn seek(
        &mut self,
        ground: Ground,
        site: &Site,
        from: Point,
        range: Metres,
        toll: impl Fn(Tile) -> Metres,
        wanted: impl FnMut(Tile) -> bool,
    ) -> Option<Tile> {
        let clearance = self.clearances.of(ground, site);
        let holds = |tile| clearance.map_or_else(|| !ground.blocks(site, tile), |fits| fits.is_open(tile));
        let found = self.flood.seek(site.bounds(), from.tile(), range, |tile| holds(tile).then(|| toll(tile)), wanted);
        self.budget = self.budget.saturating_sub(self.flood.reached().len());
        found
    }

    /// The shortest way, smoothed; or with none, the way to the nearest place that can be reached.
    pub fn find(&mut self, ground: Ground, site: &Site, from: Point, to: Point) -> Way {
        let grid = match ground {
            Ground::Room(_) => &self.floors,
            _ => self.clearances.of(ground, site).unwrap_or(site.map().passable()),
        };
        let mut whole = None;
        if ground.holds(site, to.tile()) {
            whole = self.finder.find(grid, from.tile(), to.tile());
            // Smoothing costs about as much for each tile of the path as searching does for each that it visits.
            let length = whole.as_deref().map_or(0, |corners| paths::tiles_along(corners).count());
            self.budget = self.budget.saturating_sub(self.finder.visited() + length);
        }
        let arrives = whole.is_some();
        let tiles = whole.unwrap_or_else(|| {
            self.seek(ground, site, from, DETOUR, |_| Metres::ZERO, |_| false);
            let nearest = self.flood.reached().iter().min_by_key(|tile| tile.centre().distance_squared(to));
            self.flood.trail(nearest.copied().unwrap_or(from.tile()))
        });

        let mut corners = match ground {
            // A box is safe between the centres of tiles, so it goes by those, and back to one only if it must.
            Ground::Box(_) => {
                let centres: Vec<_> = paths::tiles_along(&tiles).map(Tile::centre).collect();
                let skips_first = centres.get(1).is_some_and(|next| ground.is_straight(site, from, *next));
                centres[usize::from(skips_first)..].to_vec()
            }
            _ => paths::smooth(from, &tiles, |tile| ground.blocks(site, tile)),
        };
        if arrives && corners.last() != Some(&to) {
            corners.push(to);
        }
        Way { corners, arrives }
    }
}
