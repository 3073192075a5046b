//! Devices: things that are fixed to a tile and can be worked.
//!
//! Each has a file here with all of its rules, and a row in [`DEVICES`]. How one stands for all to see is its tile's
//! `TileState`, which the fog passes on. Any other state is a field of [`Devices`].

pub mod door;
pub mod lamp;
pub mod locker;

use skulk_shared::{Interaction, Terrain, ThiefId, Tick, Tile, limits};

use crate::map_state::MapState;
use crate::map_state::items::Items;
use crate::save::record;
use crate::thief::prompt::{Offer, Reach};
use crate::thief::{Kit, Thief};
use crate::tick::Systems;

/// Their systems run in this order.
const DEVICES: &[Device] = &[door::DEVICE, lamp::DEVICE, locker::DEVICE];

pub struct Device {
    /// What the floor plan has where one stands.
    terrains: &'static [Terrain],
    /// What the use key would do to the one on a tile.
    pub offer: fn(&Reach, Tile) -> Option<Offer>,
    /// Does a deed that it offered.
    pub work: fn(Interaction, Tile, User),
    /// A second use undoes the first; see [`Devices::claim`].
    pub toggles: bool,
    /// What it adds to a tick, after everyone has moved and before the goal is judged.
    systems: Option<fn() -> Systems>,
}

pub fn systems() -> impl Iterator<Item = Systems> {
    DEVICES.iter().filter_map(|device| device.systems).map(|systems| systems())
}

/// The device on a tile, if there is one.
pub fn at(tile: Tile, map_state: &MapState) -> Option<&'static Device> {
    let terrain = map_state.map().terrain(tile);
    DEVICES.iter().find(|device| device.terrains.contains(&terrain))
}

/// A thief who works a device, and all else that this can change.
pub struct User<'a> {
    pub thief: &'a mut Thief,
    pub kit: &'a mut Kit,
    pub map_state: &'a mut MapState,
    pub items: &'a mut Items,
}

/// The state of every device.
#[derive(Default)]
pub struct Devices {
    claims: Vec<Claim>,
    doors: door::Doors,
    lockers: locker::Lockers,
}

record!(Devices { claims, doors, lockers });

/// A thief has only just toggled the device on a tile.
struct Claim {
    tile: Tile,
    thief: ThiefId,
    when: Tick,
}

record!(Claim { tile, thief, when });

impl Devices {
    /// Whether a thief may toggle a device now, which they may not just after a teammate has.
    ///
    /// Two who reach for it together both mean the same. The second cannot yet have seen what the first did, and would
    /// undo it.
    pub fn claim(&mut self, tile: Tile, thief: ThiefId, now: Tick) -> bool {
        self.claims.retain(|claim| now - claim.when <= limits::REWIND);
        let is_free = self.claims.iter().all(|claim| claim.tile != tile || claim.thief == thief);
        if is_free {
            self.claims.push(Claim { tile, thief, when: now });
        }
        is_free
    }
}
