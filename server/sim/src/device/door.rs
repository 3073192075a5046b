//! Doors and their locks. An NPC opens any door that it walks into, and shuts it behind itself.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use skulk_shared::{BODY_RADIUS, Event, Interaction, Metres, NpcId, Point, Sound, Terrain, Tile, TileState};

use super::{Device, User};
use crate::events::Events;
use crate::map_state::MapState;
use crate::map_state::items::Items;
use crate::npc::spatial_index::SpatialIndex;
use crate::save::record;
use crate::thief::prompt::{Offer, Reach};
use crate::thief::team::Team;

pub(super) const DEVICE: Device = Device {
    terrains: &[Terrain::Door, Terrain::LockedDoor],
    offer,
    work,
    toggles: true,
    systems: Some(|| shut_behind.into_configs()),
};

/// An NPC shuts a door once it is this far past it.
const CLEAR_OF_DOOR: Metres = Metres::new(1.2);
/// From farther than this, it leaves the door as it is.
const OUT_OF_REACH: Metres = Metres::new(2.5);

#[derive(Default)]
pub(super) struct Doors {
    /// The doors whose locks are undone. They shut without locking.
    unlocked: BTreeSet<Tile>,
    /// Doors that an NPC has opened, and means to shut.
    ajar: Vec<(Tile, NpcId)>,
}

record!(Doors { unlocked, ajar });

fn offer(reach: &Reach, door: Tile) -> Option<Offer> {
    let map = reach.map_state.map();
    let deed = if map.is_locked(door) {
        if reach.kit.keys.is_empty() { Interaction::Pick } else { Interaction::Unlock }
    } else if map.is_shut_door(door) {
        Interaction::Open
    } else if is_blocked(reach, door) {
        return None;
    } else {
        Interaction::Shut
    };
    Some(Offer::at_tile(deed, door))
}

/// Whether anyone or anything keeps a thief from shutting a door.
fn is_blocked(reach: &Reach, door: Tile) -> bool {
    // Others count as one step nearer. Teammates may have taken that step since they were surveyed, and an NPC that has
    // just opened the door is about to.
    let tuning = reach.map_state.tuning();
    let step = tuning.run_speed.0.max(tuning.walk_speed.0);
    let mates = reach.team.iter().filter(|mate| mate.id != reach.thief.id).map(|mate| mate.at);
    let npcs = reach.spatial_index.near(door.centre(), Metres::whole(2)).map(|(_, npc)| npc.at);
    let mut others = mates.chain(npcs).map(|at| at.towards(door.nearest(at), step));
    obstructs(reach.thief.at(), door) || others.any(|at| obstructs(at, door)) || reach.items.any_lies_on(door)
}

/// Whether someone who stands at this place is in the way of a door.
fn obstructs(at: Point, door: Tile) -> bool {
    at.within(BODY_RADIUS - Metres(4), door.nearest(at))
}

fn work(deed: Interaction, door: Tile, User { kit, map_state, .. }: User) {
    if deed == Interaction::Unlock {
        kit.keys.pop();
    }
    match deed {
        Interaction::Open => map_state.set(door, TileState::Open),
        Interaction::Unlock | Interaction::Pick => {
            map_state.devices.doors.unlocked.insert(door);
            map_state.set(door, TileState::Open);
        }
        Interaction::Shut => {
            map_state.devices.doors.ajar.retain(|(ajar, _)| *ajar != door);
            shut(door, map_state);
        }
        _ => {}
    }
}

fn shut(door: Tile, map_state: &mut MapState) {
    let is_unlocked = map_state.devices.doors.unlocked.contains(&door);
    map_state.set(door, if is_unlocked { TileState::Unlocked } else { TileState::Intact });
}

pub fn open_in_passing(door: Tile, npc: NpcId, map_state: &mut MapState, events: &mut Events) {
    map_state.set(door, TileState::Open);
    map_state.devices.doors.ajar.push((door, npc));
    events.publish(Event::faint(Sound::Door, door.centre()));
}

fn shut_behind(
    mut map_state: ResMut<MapState>,
    items: Res<Items>,
    spatial_index: Res<SpatialIndex>,
    team: Res<Team>,
    mut events: ResMut<Events>,
) {
    let ajar = &mut map_state.devices.doors.ajar;
    if ajar.is_empty() {
        return;
    }
    ajar.retain(|(door, npc)| spatial_index.get(*npc).is_some_and(|npc| npc.at.within(OUT_OF_REACH, door.centre())));

    // An NPC that is about to follow keeps the door open too.
    let is_free = |door: Tile| {
        spatial_index.near(door.centre(), CLEAR_OF_DOOR).next().is_none()
            && !team.iter().any(|thief| obstructs(thief.at, door))
            && !items.any_lies_on(door)
    };
    let free: Vec<_> = ajar.extract_if(.., |(door, _)| is_free(*door)).collect();
    for (door, _) in free {
        shut(door, &mut map_state);
        events.publish(Event::faint(Sound::Door, door.centre()));
    }
}
