//! Lockers. Each holds one thief, or one thing that a thief has carried there.

use std::collections::BTreeMap;

use skulk_shared::{Holder, Interaction, ItemId, Posture, Terrain, ThiefId, Tile};

use super::{Device, User};
use crate::map_state::MapState;
use crate::save::{choice, record};
use crate::thief::Thief;
use crate::thief::prompt::{Offer, Reach, Target};

pub(super) const DEVICE: Device = Device { terrains: &[Terrain::Locker], offer, work, toggles: false, systems: None };

#[derive(Clone, Copy)]
enum Occupant {
    Thief(ThiefId),
    Item(ItemId),
}

choice!(Occupant { 0 => Thief(thief), 1 => Item(item) });

#[derive(Default)]
pub(super) struct Lockers {
    occupants: BTreeMap<Tile, Occupant>,
}

record!(Lockers { occupants });

fn offer(reach: &Reach, locker: Tile) -> Option<Offer> {
    let occupant = reach.map_state.devices.lockers.occupants.get(&locker);
    match (occupant, reach.kit.carried) {
        (None, None) => Some(Offer::at_tile(Interaction::Hide, locker)),
        (None, Some(_)) => Some(Offer::at_tile(Interaction::Stash, locker)),
        (Some(Occupant::Item(id)), None) => Some(Offer::new(Interaction::Carry, locker.centre(), Target::Item(*id))),
        (Some(_), _) => None,
    }
}

fn work(deed: Interaction, locker: Tile, User { thief, kit, map_state, items }: User) {
    let occupants = &mut map_state.devices.lockers.occupants;
    match deed {
        Interaction::Hide => {
            occupants.insert(locker, Occupant::Thief(thief.id));
            thief.motion.at = locker.centre();
            thief.motion.posture = Posture::Hidden;
            thief.gait = None;
        }
        Interaction::Emerge => emerge(thief, map_state),
        Interaction::Stash if let Some(load) = kit.carried.take() => {
            occupants.insert(locker, Occupant::Item(load));
            items.put(load, locker.centre(), Holder::Locker);
            thief.motion.posture = Posture::Free;
        }
        _ => {}
    }
}

pub fn thief_in(locker: Tile, map_state: &MapState) -> Option<ThiefId> {
    match map_state.devices.lockers.occupants.get(&locker)? {
        Occupant::Thief(id) => Some(*id),
        Occupant::Item(_) => None,
    }
}

/// Brings a thief out of the locker that they are in, by choice or not.
pub fn emerge(thief: &mut Thief, map_state: &mut MapState) {
    vacate(thief.at().tile(), map_state);
    thief.motion.posture = Posture::Free;
}

/// Notes that what was in a locker has been taken out.
pub fn vacate(locker: Tile, map_state: &mut MapState) {
    map_state.devices.lockers.occupants.remove(&locker);
}
