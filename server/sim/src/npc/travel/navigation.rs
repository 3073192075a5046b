//! Finding a way, for each sort of body.

use bevy_ecs::prelude::*;
use skulk_shared::paths::{self, Flood, Passable, Pathfinder};
use skulk_shared::{Ground, Level, Metres, Point, Tile};

use super::clearance::Clearances;
use crate::budget::Budget;
use crate::map_state::MapState;
use crate::save::record;

/// The steps for finding paths in one tick. An NPC that finds them spent keeps to its last path until its turn.
const PATH_BUDGET: usize = 12_000;
/// The steps in one tick for choosing where to go: a hiding place, a refuge, a place to idle, or company.
const FLOOD_BUDGET: usize = 6_000;
/// With no way to a place, an NPC walks this far to get as near as it can.
const DETOUR: Metres = Metres::whole(16);

/// The corners of a way, without its start.
pub struct Way {
    pub corners: Vec<Point>,
    /// False if it only gets as near as it can.
    pub arrives: bool,
}

#[derive(Resource)]
pub struct Navigation {
    pub flood: Flood,
    finder: Pathfinder,
    /// The floor of every room. No two rooms touch, so a path on it keeps to one.
    floors: Passable,
    clearances: Clearances,
    /// For [`Self::find`] and [`Self::is_open_way`].
    pub path_budget: Budget,
    /// For [`Self::seek`].
    pub flood_budget: Budget,
}

// A budget is spent by the steps of a search, which do not depend on what scratch space or clearances hold.
record!(Navigation { path_budget, flood_budget } skip { flood, finder, floors, clearances });

impl Navigation {
    pub fn new(level: &Level, map_state: &MapState) -> Self {
        let floors = Passable::new(&level.plan.terrain.map(|terrain| terrain.is_room()));
        Self {
            flood: Flood::default(),
            finder: Pathfinder::default(),
            floors,
            clearances: Clearances::new(level, map_state),
            path_budget: Budget::new(PATH_BUDGET),
            flood_budget: Budget::new(FLOOD_BUDGET),
        }
    }

    pub fn renew_budgets(&mut self) {
        self.path_budget.renew();
        self.flood_budget.renew();
    }

    /// Floods the ground from a place until a tile is `wanted`. The tiles that it passed stay in `self.flood`.
    pub fn seek(
        &mut self,
        ground: Ground,
        map_state: &MapState,
        from: Point,
        range: Metres,
        toll: impl Fn(Tile) -> Metres,
        wanted: impl FnMut(Tile) -> bool,
    ) -> Option<Tile> {
        let found = self.flood_ground(ground, map_state, from, range, toll, wanted);
        self.flood_budget.spend(self.flood.reached().len());
        found
    }

    fn flood_ground(
        &mut self,
        ground: Ground,
        map_state: &MapState,
        from: Point,
        range: Metres,
        toll: impl Fn(Tile) -> Metres,
        wanted: impl FnMut(Tile) -> bool,
    ) -> Option<Tile> {
        let clearance = self.clearances.of(ground, map_state);
        let holds = |tile| clearance.map_or_else(|| !ground.blocks(map_state, tile), |fits| fits.is_open(tile));
        self.flood.seek(map_state.bounds(), from.tile(), range, |tile| holds(tile).then(|| toll(tile)), wanted)
    }

    /// Whether any way leads from one place to another with no door to open.
    pub fn is_open_way(&mut self, map_state: &MapState, from: Point, to: Point) -> bool {
        let path = self.finder.find(map_state.open_tiles(), from.tile(), to.tile());
        self.path_budget.spend(self.finder.visited());
        path.is_some()
    }

    /// The shortest way, smoothed; or with none, the way to the nearest place that can be reached.
    pub fn find(&mut self, ground: Ground, map_state: &MapState, from: Point, to: Point) -> Way {
        let grid = match ground {
            Ground::Room(_) => &self.floors,
            _ => self.clearances.of(ground, map_state).unwrap_or(map_state.map().passable()),
        };
        let mut whole = None;
        if ground.holds(map_state, to.tile()) {
            whole = self.finder.find(grid, from.tile(), to.tile());
            // Smoothing costs about as much for each tile of the path as searching does for each that it visits.
            let length = whole.as_deref().map_or(0, |corners| paths::tiles_along(corners).count());
            self.path_budget.spend(self.finder.visited() + length);
        }
        let arrives = whole.is_some();
        let tiles = whole.unwrap_or_else(|| {
            self.flood_ground(ground, map_state, from, DETOUR, |_| Metres::ZERO, |_| false);
            self.path_budget.spend(self.flood.reached().len());
            let nearest = self.flood.reached().iter().min_by_key(|tile| tile.centre().distance_squared(to));
            self.flood.trail(nearest.copied().unwrap_or(from.tile()))
        });

        let mut corners = match ground {
            // A box is safe between the centres of tiles, so it goes by those, and back to one only if it must.
            Ground::Box(_) => {
                let centres: Vec<_> = paths::tiles_along(&tiles).map(Tile::centre).collect();
                let skips_first = centres.get(1).is_some_and(|next| ground.is_straight(map_state, from, *next));
                centres[usize::from(skips_first)..].to_vec()
            }
            _ => paths::smooth(from, &tiles, |tile| ground.blocks(map_state, tile)),
        };
        if arrives && corners.last() != Some(&to) {
            corners.push(to);
        }
        Way { corners, arrives }
    }
}
