//! NPCs. Each tick one senses ([`senses`]), thinks ([`mind`], by the [`table`]), acts out its state ([`behaviour`])
//! and moves ([`travel`]). What sets some apart from the rest is in [`sorts`].

pub mod behaviour;
mod factory;
pub mod fight;
pub mod mind;
mod names;
pub mod senses;
mod situation;
pub mod sorts;
pub mod spatial_index;
pub mod spawner;
pub mod table;
pub mod travel;

use bevy_ecs::prelude::*;
use skulk_shared::{Abilities, Angle, Barrier, NpcId, Point, RoomId, Species, Tick, Ticks, Traits};

use self::mind::Mind;
use self::spatial_index::{IndexedNpc, SpatialIndex};
use self::spawner::SpawnTable;
use self::travel::locomotion::Locomotion;
use self::travel::navigation::Navigation;
use crate::map_state::MapState;
use crate::roster::Roster;
use crate::save::{self, Encode, Reader, SavedComponent, record};
use crate::sim::Setup;

/// What never changes about an NPC.
#[derive(Component)]
pub struct Npc {
    pub id: NpcId,
    /// How it looks. No rule depends on it.
    pub species: Species,
    pub traits: Traits,
    pub abilities: Abilities,
    /// The only room in which it senses and moves, if it is confined.
    pub confined_to: Option<RoomId>,
    pub partner: Option<NpcId>,
    /// A random number that keeps NPCs out of step. Its id is not used for this, since players must not learn ids.
    pub phase: u16,
}

impl Npc {
    /// Whether its attack would reach a thief at this place.
    pub fn reaches(&self, pose: &Pose, place: Point, map_state: &MapState) -> bool {
        place.within(self.traits.reach, pose.at) && map_state.map().clear(Barrier::Body, pose.at, place)
    }

    /// Whether it heeds what goes on in a room. A confined NPC heeds only its own.
    pub fn minds(&self, room: Option<RoomId>) -> bool {
        self.confined_to.is_none_or(|own| room == Some(own))
    }

    /// True once in each `period`, at a tick of its own, to spread work that need not be done every tick.
    pub fn has_turn(&self, now: Tick, period: Ticks) -> bool {
        (now + Ticks(self.phase.into())).every(period)
    }
}

#[derive(Component, Clone, Copy)]
pub struct Pose {
    pub at: Point,
    /// The way that its shoulders face.
    pub facing: Angle,
}

record!(Pose { at, facing } check |pose, bounds| bounds.map.contains(pose.at.tile()));

/// How many bolts have hit it.
#[derive(Component, Default)]
pub struct Wounds(pub u8);

record!(Wounds(u8));

pub fn set_up(world: &mut World) {
    let map_state = world.resource::<MapState>();
    let Setup { level, seed } = world.resource();
    let spawn_table = SpawnTable::new(level.clone(), *seed);
    let spatial_index = SpatialIndex::new(map_state.bounds());
    let navigation = Navigation::new(level, map_state);
    world.insert_resource(spawn_table);
    world.insert_resource(spatial_index);
    world.insert_resource(navigation);
    world.init_resource::<Roster<NpcId>>();
    world.init_resource::<behaviour::search::Claims>();

    // A fog asks for these from the start, whether or not any NPC has them.
    world.query::<crate::fog::NpcParts>();
}

/// Puts the level's NPCs on the map, for the start of a match.
pub fn spawn_all(world: &mut World) {
    for id in world.resource::<SpawnTable>().ids() {
        index(&mut spawner::spawn_now(world, id));
    }
}

/// Enters an NPC in the spatial index, from outside a tick.
fn index(entity: &mut EntityWorldMut) {
    let (npc, pose, mind) = entity.components::<(&Npc, &Pose, &Mind)>();
    let id = npc.id;
    let indexed = IndexedNpc::new(npc, pose, mind);
    entity.resource_mut::<SpatialIndex>().place(id, indexed);
}

/// The components that hold an NPC's state: those that every NPC has, and then those of its sorts.
fn saved_components(entity: EntityRef) -> impl Iterator<Item = &'static SavedComponent> + use<> {
    const COMMON: &[SavedComponent] =
        &[SavedComponent::of::<Pose>(), SavedComponent::of::<Mind>(), SavedComponent::of::<Locomotion>()];
    let npc = entity.get::<Npc>().expect("it is an NPC");
    COMMON.iter().chain(sorts::of(npc.abilities).flat_map(|sort| sort.saved))
}

/// For each id: whether it is on the map, and if so its components and its past in the spatial index.
pub fn encode_all(world: &World, to: &mut Vec<u8>) {
    let roster = world.resource::<Roster<NpcId>>();
    let spatial_index = world.resource::<SpatialIndex>();
    for id in world.resource::<SpawnTable>().ids() {
        let entity = roster.get(id).map(|entity| world.entity(entity));
        entity.is_some().encode(to);
        let Some(entity) = entity else { continue };
        saved_components(entity).for_each(|component| (component.encode)(entity, to));

        // One that has only just arrived is not in the index yet.
        let is_indexed = spatial_index.get(id).is_some();
        is_indexed.encode(to);
        if is_indexed {
            spatial_index.encode_past(id, to);
        }
    }
}

pub fn load_all(world: &mut World, from: &mut Reader) -> save::Result {
    for id in world.resource::<SpawnTable>().ids() {
        let is_on_map: bool = from.read()?;
        if !is_on_map {
            continue;
        }
        let mut entity = spawner::spawn_now(world, id);
        for component in saved_components(entity.as_readonly()) {
            (component.load)(&mut entity, from)?;
        }
        let is_indexed: bool = from.read()?;
        if is_indexed {
            index(&mut entity);
            world.resource_mut::<SpatialIndex>().load_past(id, from)?;
        }
    }
    Ok(())
}
