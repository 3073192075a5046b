//! Doors and locks.

use bevy_ecs::prelude::*;
use skulk_shared::{BODY_RADIUS, Event, Metres, NpcId, Point, Sound, Tile, TileState};

use super::MapState;
use super::items::Items;
use crate::events::Events;
use crate::npc::spatial_index::SpatialIndex;
use crate::thief::team::Team;

/// An NPC shuts a door once it is this far past it.
const CLEAR_OF_DOOR: Metres = Metres::new(1.2);
/// From farther than this, it leaves the door as it is.
const OUT_OF_REACH: Metres = Metres::new(2.5);

impl MapState {
    /// From now on the door shuts without locking.
    pub fn unlock(&mut self, door: Tile) {
        self.unlocked.insert(door);
    }

    pub fn open_in_passing(&mut self, door: Tile, npc: NpcId, events: &mut Events) {
        self.set(door, TileState::Open);
        self.ajar.push((door, npc));
        events.publish(Event::faint(Sound::Door, door.centre()));
    }

    pub fn shut(&mut self, door: Tile) {
        self.ajar.retain(|(ajar, _)| *ajar != door);
        self.set_shut(door);
    }

    fn set_shut(&mut self, door: Tile) {
        self.set(door, if self.unlocked.contains(&door) { TileState::Unlocked } else { TileState::Intact });
    }
}

/// Whether a body at this place is in the way of a door.
pub fn obstructs(at: Point, door: Tile) -> bool {
    at.within(BODY_RADIUS - Metres(4), door.nearest(at))
}

pub fn shut_behind(
    mut map_state: ResMut<MapState>,
    items: Res<Items>,
    spatial_index: Res<SpatialIndex>,
    team: Res<Team>,
    mut events: ResMut<Events>,
) {
    if map_state.ajar.is_empty() {
        return;
    }
    let opener_within =
        |npc, range, door: Tile| spatial_index.get(npc).is_some_and(|npc| npc.at.within(range, door.centre()));
    map_state.ajar.retain(|&(door, npc)| opener_within(npc, OUT_OF_REACH, door));

    // An NPC that is about to follow keeps the door open too.
    let is_free = |door: Tile| {
        spatial_index.near(door.centre(), CLEAR_OF_DOOR).next().is_none()
            && !team.iter().any(|thief| obstructs(thief.at, door))
            && !items.any_lies_on(door)
    };
    let free: Vec<_> = map_state.ajar.extract_if(.., |(door, _)| is_free(*door)).collect();
    for (door, _) in free {
        map_state.set_shut(door);
        events.publish(Event::faint(Sound::Door, door.centre()));
    }
}
