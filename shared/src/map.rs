//! A floor plan and what has become of its tiles. The sim keeps the true one, and each client the one last seen.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::light::Lamps;
use crate::paths::Passable;
use crate::ray::{self, Hit};
use crate::{FloorPlan, Fraction, Grid, Point, Terrain, Tile, TileState, Tuning};

/// What a tile may stand in the way of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Barrier {
    /// Bodies and bolts: solid tiles and shut doors.
    Body = 1,
    /// Sight and light: the same, but for glass.
    Sight = 2,
    /// The way of someone who opens doors: solid tiles alone.
    Way = 4,
}

const EVERYTHING: u8 = Barrier::Body as u8 | Barrier::Sight as u8 | Barrier::Way as u8;

fn barriers(terrain: Terrain, state: TileState) -> u8 {
    match (terrain, state) {
        (Terrain::Wall, _) => EVERYTHING,
        (_, TileState::Broken | TileState::Open) => 0,
        (Terrain::Brick, _) => EVERYTHING,
        (Terrain::Glass, _) => Barrier::Body as u8 | Barrier::Way as u8,
        (Terrain::Door | Terrain::LockedDoor, _) => Barrier::Body as u8 | Barrier::Sight as u8,
        _ => 0,
    }
}

#[derive(Clone, Debug)]
pub struct Map {
    plan: Arc<FloorPlan>,
    changed: BTreeMap<Tile, TileState>,
    barriers: Grid<u8>,
    passable: Passable,
    lamps: Lamps,
}

impl Map {
    pub fn new(plan: Arc<FloorPlan>) -> Self {
        Self {
            changed: BTreeMap::new(),
            barriers: plan.terrain.map(|terrain| barriers(*terrain, TileState::Intact)),
            passable: Passable::new(&plan.terrain.map(|terrain| !terrain.is_solid())),
            lamps: Lamps::of(&plan),
            plan,
        }
    }

    pub fn plan(&self) -> &Arc<FloorPlan> {
        &self.plan
    }

    #[inline]
    pub fn tuning(&self) -> &Tuning {
        &self.plan.tuning
    }

    #[inline]
    pub fn terrain(&self, tile: Tile) -> Terrain {
        self.plan.at(tile)
    }

    pub fn state(&self, tile: Tile) -> TileState {
        self.changed.get(&tile).copied().unwrap_or_default()
    }

    /// Every tile that is not as on the plan, in reading order.
    pub fn changed(&self) -> &BTreeMap<Tile, TileState> {
        &self.changed
    }

    /// Sight, light, movement and paths all follow at once. A tile off the map is ignored.
    pub fn set(&mut self, tile: Tile, state: TileState) {
        let Some(cell) = self.barriers.get_mut(tile) else { return };
        *cell = barriers(self.plan.at(tile), state);
        self.passable.set(tile, *cell & Barrier::Way as u8 == 0);
        match state {
            TileState::Intact => self.changed.remove(&tile),
            _ => self.changed.insert(tile, state),
        };
    }

    #[inline]
    pub fn blocks(&self, barrier: Barrier, tile: Tile) -> bool {
        self.barriers.get(tile).is_none_or(|cell| cell & barrier as u8 != 0)
    }

    #[inline]
    pub fn is_shut_door(&self, tile: Tile) -> bool {
        self.blocks(Barrier::Body, tile) && !self.blocks(Barrier::Way, tile)
    }

    pub fn is_locked(&self, tile: Tile) -> bool {
        self.terrain(tile) == Terrain::LockedDoor && self.state(tile) == TileState::Intact
    }

    /// The tiles that [`Barrier::Way`] leaves open, for a [`crate::paths::Pathfinder`].
    pub fn passable(&self) -> &Passable {
        &self.passable
    }

    pub fn cast(&self, barrier: Barrier, from: Point, to: Point) -> Option<Hit> {
        ray::cast(from, to, |tile| self.blocks(barrier, tile))
    }

    pub fn clear(&self, barrier: Barrier, from: Point, to: Point) -> bool {
        ray::clear(from, to, |tile| self.blocks(barrier, tile))
    }

    /// Where a missile that flies from one place to another stops, and the tile that stops it, if any.
    pub fn flight(&self, from: Point, to: Point) -> (Point, Option<Hit>) {
        let wall = self.cast(Barrier::Body, from, to);
        (wall.map_or(to, Hit::outside), wall)
    }

    /// The one light map: the sim senses by it, and the screen is shaded by it.
    pub fn light(&self, at: Point) -> Fraction {
        self.lamps.light(self, at)
    }
}
