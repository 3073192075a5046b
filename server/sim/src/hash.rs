//! The state hash. It leaves out only what is derived afresh each tick, and scratch space.

use std::hash::{Hash, Hasher};

use bevy_ecs::prelude::*;
use skulk_shared::{NpcId, StateHash, ThiefId};
use xxhash_rust::xxh3::xxh3_64;

use crate::events::Events;
use crate::goal::inspection::Inspection;
use crate::goal::outcome::Verdict;
use crate::goal::score::Tally;
use crate::map_state::MapState;
use crate::map_state::items::Items;
use crate::missile::Projectiles;
use crate::npc::behaviour::Habits;
use crate::npc::behaviour::search::Claims;
use crate::npc::inspector::Inspector;
use crate::npc::mind::Mind;
use crate::npc::senses::Senses;
use crate::npc::travel::locomotion::Locomotion;
use crate::npc::travel::navigation::Navigation;
use crate::npc::{Construct, Npc, Pose, Wounds};
use crate::roster::Roster;
use crate::sim::Setup;
use crate::thief::seats::Leftovers;
use crate::thief::{Kit, Thief};

pub fn of(world: &World) -> StateHash {
    let mut bytes = Bytes(Vec::with_capacity(1 << 14));
    (world.resource::<Setup>().seed, world.resource::<Events>().now()).hash(&mut bytes);
    (world.resource::<MapState>(), world.resource::<Items>(), world.resource::<Projectiles>()).hash(&mut bytes);
    (world.resource::<Tally>(), world.resource::<Inspection>(), world.resource::<Verdict>()).hash(&mut bytes);
    (world.resource::<Claims>(), world.resource::<Leftovers>()).hash(&mut bytes);
    (&world.resource::<Navigation>().path_budget, &world.resource::<Navigation>().flood_budget).hash(&mut bytes);
    for thief in world.resource::<Roster<ThiefId>>().entities().map(|entity| world.entity(entity)) {
        (thief.get::<Thief>(), thief.get::<Kit>()).hash(&mut bytes);
    }
    for npc in world.resource::<Roster<NpcId>>().entities().map(|entity| world.entity(entity)) {
        (npc.get::<Npc>().map(|npc| npc.id), npc.get::<Pose>(), npc.get::<Locomotion>(), npc.get::<Mind>())
            .hash(&mut bytes);
        (npc.get::<Senses>(), npc.get::<Habits>(), npc.get::<Wounds>()).hash(&mut bytes);
        (npc.get::<Construct>(), npc.get::<Inspector>()).hash(&mut bytes);
    }
    StateHash(bytes.finish())
}

/// Gathers many small fields and digests them at once, which is far faster than one by one.
struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Lengths and enum tags are as wide as a pointer; here they are the same on every CPU.
    #[inline]
    fn write_usize(&mut self, value: usize) {
        self.write_u32(value as u32);
    }

    fn finish(&self) -> u64 {
        xxh3_64(&self.0)
    }
}
