//! Lamps, which a thief can switch off and on, or shoot out for good.

use skulk_shared::{Area, Event, Interaction, Metres, Point, Sound, Terrain, Tile, TileState};

use super::{Device, User};
use crate::events::Events;
use crate::map_state::MapState;
use crate::missile::Flight;
use crate::thief::prompt::{Offer, Reach};

pub(super) const DEVICE: Device = Device { terrains: &[Terrain::Lamp], offer, work, toggles: true, systems: None };

/// A bolt that passes this near to a lamp breaks it.
const RADIUS: Metres = Metres::new(0.3);

fn offer(reach: &Reach, lamp: Tile) -> Option<Offer> {
    if reach.kit.carried.is_some() {
        return None;
    }
    match reach.map_state.map().state(lamp) {
        TileState::Intact => Some(Offer::at_tile(Interaction::LampOff, lamp)),
        TileState::Off => Some(Offer::at_tile(Interaction::LampOn, lamp)),
        _ => None,
    }
}

fn work(deed: Interaction, lamp: Tile, user: User) {
    match deed {
        Interaction::LampOn => user.map_state.set(lamp, TileState::Intact),
        Interaction::LampOff => user.map_state.set(lamp, TileState::Off),
        _ => {}
    }
}

/// Breaks each lamp on a stretch of a bolt's way. The bolt flies on, and it misses a lamp right over its shooter.
pub fn shoot_out(bolt: &Flight, from: Point, to: Point, map_state: &mut MapState, events: &mut Events) {
    for tile in Area::around(from.tile(), 0).including(to.tile()).tiles() {
        let map = map_state.map();
        let lamp = tile.centre();
        if map.terrain(tile) == Terrain::Lamp
            && map.state(tile) != TileState::Broken
            && lamp.within(RADIUS, lamp.nearest_on(from, to))
            && !lamp.within(RADIUS, bolt.origin)
        {
            map_state.set(tile, TileState::Broken);
            let range = map_state.tuning().coin_noise;
            events.publish(Event::Noise { sound: Sound::Glass, at: lamp, range, thief: bolt.thief() });
        }
    }
}
