//! The building as it truly is.

pub mod damage;
pub mod doors;
pub mod items;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};

use bevy_ecs::prelude::*;
use skulk_shared::paths::Passable;
use skulk_shared::{Area, Barrier, Grid, Hp, ItemId, Layout, Level, Map, NpcId, Rooms, Terrain, ThiefId};
use skulk_shared::{Tick, Tile, TileState, Tuning, limits};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Occupant {
    Thief(ThiefId),
    Item(ItemId),
}

#[derive(Resource)]
pub struct MapState {
    map: Map,
    pub rooms: Rooms,
    /// Where a body can stand without opening a door.
    open_tiles: Passable,
    /// Of bricks and glass; [`Hp::GONE`] for all else.
    hp: Grid<Hp>,
    /// Every tile that has been broken through, in order.
    breaches: Vec<Tile>,
    unlocked: BTreeSet<Tile>,
    /// Doors that an NPC has opened, and means to shut.
    ajar: Vec<(Tile, NpcId)>,
    /// Doors and lamps that a thief has only just worked.
    worked: Vec<(Tile, ThiefId, Tick)>,
    /// The lockers that are not empty.
    pub lockers: BTreeMap<Tile, Occupant>,
    /// Counts changes to the map, so that a fog knows when to look again.
    edition: u64,
}

impl MapState {
    pub fn new(level: &Level) -> Self {
        let plan = &level.plan;
        let hp = plan.terrain.map(|terrain| match terrain {
            Terrain::Brick => plan.tuning.brick_hp,
            Terrain::Glass => plan.tuning.glass_hp,
            _ => Hp::GONE,
        });
        Self {
            map: Map::new(plan.clone()),
            rooms: Rooms::of(plan),
            open_tiles: Passable::new(&plan.terrain.map(|terrain| !terrain.is_solid() && !terrain.is_door())),
            hp,
            breaches: Vec::new(),
            unlocked: BTreeSet::new(),
            ajar: Vec::new(),
            worked: Vec::new(),
            lockers: BTreeMap::new(),
            edition: 0,
        }
    }

    #[inline]
    pub fn map(&self) -> &Map {
        &self.map
    }

    #[inline]
    pub fn tuning(&self) -> &Tuning {
        self.map.tuning()
    }

    pub fn bounds(&self) -> Area {
        self.hp.area()
    }

    pub fn open_tiles(&self) -> &Passable {
        &self.open_tiles
    }

    pub fn breaches(&self) -> &[Tile] {
        &self.breaches
    }

    pub fn edition(&self) -> u64 {
        self.edition
    }

    pub fn set(&mut self, tile: Tile, state: TileState) {
        self.map.set(tile, state);
        self.open_tiles.set(tile, !self.map.blocks(Barrier::Body, tile));
        self.edition += 1;
    }

    /// Whether a thief may work a door or a lamp now. Two who reach for it together both mean the same, and the second
    /// cannot yet have seen the first, so would undo it.
    pub fn claim_switch(&mut self, tile: Tile, thief: ThiefId, now: Tick) -> bool {
        self.worked.retain(|(.., when)| now - *when <= limits::REWIND);
        let is_free = self.worked.iter().all(|(there, by, _)| *there != tile || *by == thief);
        self.worked.extend(is_free.then_some((tile, thief, now)));
        is_free
    }
}

impl Layout for MapState {
    #[inline]
    fn map(&self) -> &Map {
        &self.map
    }

    #[inline]
    fn rooms(&self) -> &Rooms {
        &self.rooms
    }
}

impl Hash for MapState {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.map.changed(), &self.unlocked, &self.ajar, &self.worked, &self.lockers).hash(state);
    }
}
