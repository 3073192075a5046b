//! The building as it truly is.

pub mod damage;
pub mod items;

use bevy_ecs::prelude::*;
use skulk_shared::paths::Passable;
use skulk_shared::{Area, Barrier, Grid, Hp, Layout, Level, Map, Rooms, Terrain, Tile, TileState, Tuning};

use crate::device::Devices;
use crate::save::{self, Encode, Load, Reader};

#[derive(Resource)]
pub struct MapState {
    map: Map,
    pub rooms: Rooms,
    /// Where a body can stand without opening a door.
    open_tiles: Passable,
    /// The hit points of each brick and pane; [`Hp::GONE`] for every other tile.
    hp: Grid<Hp>,
    /// Every tile that has been broken through, in order.
    breaches: Vec<Tile>,
    pub devices: Devices,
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
            devices: Devices::default(),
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

impl Encode for MapState {
    fn encode(&self, to: &mut Vec<u8>) {
        let Self { map, breaches, devices, rooms: _, open_tiles: _, hp: _, edition: _ } = self;
        map.changed().encode(to);
        breaches.encode(to);
        devices.encode(to);
    }
}

impl Load for MapState {
    fn load(&mut self, from: &mut Reader) -> save::Result {
        from.each(&mut |from| {
            let (tile, state) = from.read()?;
            if let TileState::Cracked(left) = state {
                save::require(self.hp.get(tile).is_some_and(|whole| Hp::GONE < left && left <= *whole))?;
                self.hp[tile] = left;
            }
            self.set(tile, state);
            Ok(())
        })?;
        from.each(&mut |from| {
            let tile = from.read()?;
            // Only brick and glass have hit points, and each tile is broken through once.
            save::require(self.map.state(tile) == TileState::Broken && self.hp[tile] > Hp::GONE)?;
            self.hp[tile] = Hp::GONE;
            self.breaches.push(tile);
            Ok(())
        })?;
        from.bounds.breaches = self.breaches.len();
        self.devices.load(from)
    }
}
