//! The one encoding of a match's state. A save is these bytes, and the hash is their digest.
//!
//! It holds all that the next step depends on besides the level, and no cache. Each type lists its own fields with
//! [`record!`] or [`choice!`], beside its declaration; [`SECTIONS`] puts the world's parts in order.

mod codec;
mod shared_types;

use std::fmt;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use skulk_shared::Seed;

pub use self::codec::{Bounds, Decode, Encode, Load, Malformed, Reader, Result, check, encode_list, require};
pub(crate) use self::codec::{choice, record};
use crate::events::Events;
use crate::goal::inspection::Inspection;
use crate::goal::outcome::Verdict;
use crate::goal::score::Tally;
use crate::map_state::MapState;
use crate::map_state::items::Items;
use crate::missile::Projectiles;
use crate::npc::behaviour::search::Claims;
use crate::npc::spawner::SpawnTable;
use crate::npc::travel::navigation::Navigation;
use crate::sim::Setup;
use crate::thief::seats::Leftovers;
use crate::thief::team::Team;
use crate::{npc, thief};

/// Why saved bytes cannot be restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RestoreError {
    /// They are from a match with another seed, which this gives.
    OtherSeed(Seed),
    /// They are cut short, damaged or from another level. The fault came to light at this offset.
    Malformed { offset: usize },
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OtherSeed(seed) => write!(f, "the saved state is from another match, with the seed {seed}"),
            Self::Malformed { offset } => write!(f, "the saved state is damaged or from another level (byte {offset})"),
        }
    }
}

impl std::error::Error for RestoreError {}

/// A list comes before all that refers into it, so that each id is checked as it is read.
const SECTIONS: &[Section] = &[
    Section::of::<Events>(),
    Section::of::<SpawnTable>(),
    Section::of::<Items>(),
    Section::of::<MapState>(),
    Section::of::<Projectiles>(),
    Section::of::<Tally>(),
    Section::of::<Inspection>(),
    Section::of::<Verdict>(),
    Section::of::<Claims>(),
    Section::of::<Navigation>(),
    Section::of::<Leftovers>(),
    Section::of::<Team>(),
    Section { encode: thief::encode_all, load: thief::load_all },
    Section { encode: npc::encode_all, load: npc::load_all },
];

/// One part of the world's state.
struct Section {
    encode: fn(&World, &mut Vec<u8>),
    load: fn(&mut World, &mut Reader) -> Result,
}

impl Section {
    const fn of<R: Resource<Mutability = Mutable> + Load>() -> Self {
        Self {
            encode: |world, to| world.resource::<R>().encode(to),
            load: |world, from| world.resource_mut::<R>().load(from),
        }
    }
}

/// One part of an actor's state.
pub struct SavedComponent {
    pub encode: fn(EntityRef, &mut Vec<u8>),
    pub load: fn(&mut EntityWorldMut, &mut Reader) -> Result,
}

impl SavedComponent {
    /// For actors that have this component from when they are spawned.
    pub const fn of<C: Component<Mutability = Mutable> + Load>() -> Self {
        Self {
            encode: |actor, to| actor.get::<C>().expect("it was spawned with this").encode(to),
            load: |actor, from| actor.get_mut::<C>().expect("it was spawned with this").load(from),
        }
    }
}

pub fn encode(world: &World) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(1 << 14);
    world.resource::<Setup>().seed.encode(&mut bytes);
    SECTIONS.iter().for_each(|section| (section.encode)(world, &mut bytes));
    bytes
}

/// Reads a save into a world that is at tick 0 and has no actors.
pub fn load(world: &mut World, saved: &[u8]) -> std::result::Result<(), RestoreError> {
    let mut from = Reader::new(saved, bounds_of(world));
    let seed = from.read().map_err(|Malformed| from.error())?;
    if seed != world.resource::<Setup>().seed {
        return Err(RestoreError::OtherSeed(seed));
    }
    for section in SECTIONS {
        (section.load)(world, &mut from).map_err(|Malformed| from.error())?;
    }
    require_canonical(saved, &encode(world))
}

pub fn bounds_of(world: &World) -> Bounds {
    let map_state = world.resource::<MapState>();
    Bounds {
        map: map_state.bounds(),
        room_sizes: map_state.rooms.all().iter().map(|room| room.tiles.len()).collect(),
        npcs: world.resource::<SpawnTable>().len(),
        items: world.resource::<Items>().len(),
        breaches: map_state.breaches().len(),
    }
}

/// A state has one encoding, so what was restored must save as it was read.
///
/// That refuses a set out of order, an id that comes twice and bytes left over, with no check for each.
pub fn require_canonical(saved: &[u8], saved_again: &[u8]) -> std::result::Result<(), RestoreError> {
    if saved == saved_again {
        return Ok(());
    }
    let offset = saved.iter().zip(saved_again).take_while(|(a, b)| a == b).count();
    Err(RestoreError::Malformed { offset })
}
