//! Who is in a match, and how they are put on the map and taken off it.
//!
//! The [`SpawnTable`] gives out ids: first to the level's NPCs, and then to each [`Arrival`]. The [`Spawner`] puts any
//! of them on the map at any tick, and may do so again after they have left.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use skulk_shared::{Event, ItemKind, Kind, KindId, Level, NpcId, NpcSpawn, Seed, Species, ThiefId, Tile, limits};

use super::factory::{self, Recipe};
use super::spatial_index::SpatialIndex;
use crate::events::Events;
use crate::map_state::items::Items;
use crate::roster::Roster;
use crate::save::{self, Encode, Load, Reader, record};

/// An NPC that the level does not list.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub kind: KindId,
    pub at: Tile,
    /// See [`Recipe::stream`]. It should follow from why the NPC comes.
    pub stream: u64,
}

record!(Arrival { kind, at, stream });

/// Every NPC that the match has had so far, on the map or not.
#[derive(Resource)]
pub struct SpawnTable {
    level: Arc<Level>,
    seed: Seed,
    /// The level's kinds, and then the built-in ones.
    kinds: Vec<Kind>,
    /// The stream of each of the level's NPCs.
    streams: Vec<u64>,
    arrivals: Vec<Arrival>,
}

impl SpawnTable {
    pub fn new(level: Arc<Level>, seed: Seed) -> Self {
        let kinds = level.kinds.iter().cloned().chain(Species::all().map(Kind::from)).collect();
        let mut placed_on = BTreeMap::new();
        let mut streams = Vec::new();
        for NpcSpawn { at, .. } in &level.npcs {
            let earlier = placed_on.entry(*at).or_insert(0);
            streams.push(*earlier << 32 | (at.y as u64) << 16 | at.x as u64);
            *earlier += 1;
        }
        Self { level, seed, kinds, streams, arrivals: Vec::new() }
    }

    /// How many ids have been given out.
    pub fn len(&self) -> usize {
        self.level.npcs.len() + self.arrivals.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = NpcId> + use<> {
        (0..self.len() as u16).map(NpcId)
    }

    /// A built-in kind, with any changes that the level makes to it.
    pub fn built_in(&self, species: Species) -> KindId {
        let name: &str = species.into();
        let place = self.kinds.iter().position(|kind| kind.name == name && kind.species == species);
        KindId(place.expect("every built-in kind is listed") as u16)
    }

    /// Gives an arrival the next id. It gets none past [`limits::ARRIVALS`], or if its tile is not open.
    ///
    /// Only a level can describe a hull, so no arrival is of a kind that has one.
    pub fn add(&mut self, arrival: Arrival) -> Option<NpcId> {
        let kind = self.kinds.get(arrival.kind.index())?;
        if self.arrivals.len() >= limits::ARRIVALS || kind.abilities().has_hull || !self.level.is_open(arrival.at) {
            return None;
        }
        let id = NpcId(self.len() as u16);
        self.arrivals.push(arrival);
        Some(id)
    }

    pub fn recipe(&self, id: NpcId) -> Recipe {
        let (spawn, stream) = match id.index().checked_sub(self.level.npcs.len()) {
            None => (self.level.npcs[id.index()].clone(), self.streams[id.index()]),
            Some(place) => {
                let Arrival { kind, at, stream } = self.arrivals[place];
                (NpcSpawn { kind, at, ..NpcSpawn::default() }, stream)
            }
        };
        let kind = self.kinds[spawn.kind.index()].clone();
        Recipe { kind, spawn, plan: self.level.plan.clone(), seed: self.seed, stream }
    }
}

impl Encode for SpawnTable {
    fn encode(&self, to: &mut Vec<u8>) {
        let Self { arrivals, level: _, seed: _, kinds: _, streams: _ } = self;
        arrivals.encode(to);
    }
}

impl Load for SpawnTable {
    fn load(&mut self, from: &mut Reader) -> save::Result {
        from.each(&mut |from| save::require(self.add(from.read()?).is_some()))?;
        from.bounds.npcs = self.len();
        Ok(())
    }
}

/// Puts an NPC of the table on the map at once, from outside a tick.
pub fn spawn_now(world: &mut World, id: NpcId) -> EntityWorldMut<'_> {
    let entity = world.spawn_empty().id();
    world.resource_mut::<Roster<NpcId>>().insert(id, entity);
    let mut npc = world.entity_mut(entity);
    factory::build(&mut npc, id);
    npc
}

/// Puts NPCs on the map, and takes them off it, from inside a tick.
#[derive(SystemParam)]
pub struct Spawner<'w, 's> {
    pub roster: ResMut<'w, Roster<NpcId>>,
    pub spatial_index: ResMut<'w, SpatialIndex>,
    commands: Commands<'w, 's>,
}

impl Spawner<'_, '_> {
    /// Puts an NPC of the table on the map, unless it is there. It first acts in the next tick.
    pub fn spawn(&mut self, id: NpcId) {
        if self.roster.get(id).is_none() {
            let mut npc = self.commands.spawn_empty();
            npc.queue(move |mut npc: EntityWorldMut| factory::build(&mut npc, id));
            self.roster.insert(id, npc.id());
        }
    }

    pub fn dismiss(&mut self, id: NpcId) {
        self.spatial_index.remove(id);
        if let Some(entity) = self.roster.remove(id) {
            self.commands.entity(entity).despawn();
        }
    }

    /// Turns an NPC into a body.
    pub fn fell(&mut self, id: NpcId, thief: ThiefId, takedown: bool, items: &mut Items, events: &mut Events) {
        let Some(npc) = self.spatial_index.get(id) else { return };
        items.add(ItemKind::Body(npc.species), npc.at);
        events.publish(Event::NpcDowned { npc: id, thief, takedown });
        self.dismiss(id);
    }
}
