//! NPCs. Each tick one senses ([`senses`]), thinks ([`mind`], by the [`table`]), acts out its state ([`behaviour`])
//! and moves ([`travel`]). An [`inspector`] has a routine of its own in place of the first three.

pub mod behaviour;
pub mod factory;
pub mod fight;
pub mod inspector;
pub mod mind;
mod names;
pub mod senses;
mod situation;
pub mod spatial_index;
pub mod table;
pub mod travel;

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_ecs::system::{RunSystemOnce, SystemParam};
use skulk_shared::{
    Angle, Barrier, Event, Hull, ItemKind, NpcId, Point, Profile, RoomId, Species, ThiefId, Tick, Ticks, Traits,
};

use self::factory::Origin;
use self::spatial_index::SpatialIndex;
use crate::events::Events;
use crate::map_state::MapState;
use crate::map_state::items::Items;
use crate::roster::Roster;
use crate::sim::Setup;

/// What the factory made it.
#[derive(Component)]
pub struct Npc {
    pub id: NpcId,
    pub species: Species,
    pub traits: Traits,
    /// The only room in which it senses and moves, if it is confined.
    pub cell: Option<RoomId>,
    pub partner: Option<NpcId>,
    /// A number of its own, by chance, that keeps NPCs out of step. Its id would do, but players must not learn that.
    pub phase: u16,
}

impl Npc {
    /// Whether its attack would reach a thief at this place.
    pub fn reaches(&self, pose: &Pose, place: Point, map_state: &MapState) -> bool {
        place.within(self.traits.reach, pose.at) && map_state.map().clear(Barrier::Body, pose.at, place)
    }

    /// One that is confined has no part in what goes on outside its room.
    pub fn minds(&self, room: Option<RoomId>) -> bool {
        self.cell.is_none_or(|cell| room == Some(cell))
    }

    /// True once in each `period`, at a tick of its own, to spread work that need not be done every tick.
    pub fn has_turn(&self, now: Tick, period: Ticks) -> bool {
        (now + Ticks(self.phase.into())).every(period)
    }
}

/// Who it is, for people to read.
#[derive(Component)]
pub struct NpcProfile(pub Profile);

#[derive(Component, Clone, Copy, Hash)]
pub struct Pose {
    pub at: Point,
    /// Of its shoulders.
    pub facing: Angle,
}

/// Bolts taken.
#[derive(Component, Default, Hash)]
pub struct Wounds(pub u8);

#[derive(Component, Hash)]
pub struct Construct {
    pub hull: Hull,
}

pub fn set_up(world: &mut World) {
    let map_state = world.resource::<MapState>();
    let level = &world.resource::<Setup>().level;
    // One more, for an inspector who is called in.
    let spatial_index = SpatialIndex::new(map_state.bounds(), level.npcs.len() + 1);
    let navigation = travel::navigation::Navigation::new(level, map_state);
    world.insert_resource(spatial_index);
    world.insert_resource(navigation);
    world.init_resource::<Roster<NpcId>>();
    world.init_resource::<behaviour::search::Claims>();

    // A fog asks for these from the start, whether or not any NPC has them.
    world.query::<crate::fog::NpcParts>();

    let hire_all = |setup: Res<Setup>, map_state: Res<MapState>, mut spawner: Spawner| {
        let mut placed_on = BTreeMap::new();
        for (id, spawn) in (0..).map(NpcId).zip(&setup.level.npcs) {
            let earlier = placed_on.entry(spawn.at).or_insert(0);
            let origin = Origin::Placed { tile: spawn.at, earlier: *earlier };
            *earlier += 1;
            spawner.hire(id, origin, spawn, &setup.level.kinds[spawn.kind.index()], &setup, &map_state);
        }
    };
    world
        .run_system_once(hire_all)
        .and_then(|()| world.run_system_once(spatial_index::count))
        .expect("its resources exist");
}

/// Puts NPCs on the map, and takes them off it.
#[derive(SystemParam)]
pub struct Spawner<'w, 's> {
    pub roster: ResMut<'w, Roster<NpcId>>,
    pub spatial_index: ResMut<'w, SpatialIndex>,
    commands: Commands<'w, 's>,
}

impl Spawner<'_, '_> {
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
