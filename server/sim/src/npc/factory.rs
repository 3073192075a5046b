//! The one factory. It makes every NPC from its kind and the match's seed, each a little different.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use skulk_shared::{FloorPlan, Fraction, Ground, Hull, Kind, NpcId, NpcSpawn, Profile, Rng, RoomId, Seed, Traits};

use super::mind::Mind;
use super::spawner::SpawnTable;
use super::travel::locomotion::Locomotion;
use super::{Npc, Pose, names, sorts};
use crate::map_state::MapState;

/// All that never changes about one NPC follows from this, so none of that is saved.
pub struct Recipe {
    pub kind: Kind,
    pub spawn: NpcSpawn,
    pub plan: Arc<FloorPlan>,
    pub seed: Seed,
    /// The number of its streams of chance. For an NPC of the level, that follows from its tile.
    ///
    /// It is never the NPC's id. If it were, its name, traits and habits would tell how many NPCs come before it.
    pub stream: u64,
}

impl Recipe {
    pub fn rng(&self, purpose: &str) -> Rng {
        Rng::new(self.seed, purpose, self.stream)
    }

    pub fn profile(&self) -> Profile {
        let Kind { name: kind, species, .. } = self.kind.clone();
        let name = self.spawn.name.clone().unwrap_or_else(|| names::pick(species, &mut self.rng("name")));
        Profile { name, kind, species, traits: self.traits() }
    }

    /// Its hull before any damage, if it has one.
    pub fn hull(&self) -> Option<Hull> {
        self.spawn.body.clone().map(|parts| Hull::new(parts, self.plan.tuning.cell_hp))
    }

    /// Its kind's traits, varied. Reach and strength are left alone: a player must be able to learn them.
    fn traits(&self) -> Traits {
        let mut traits = self.kind.traits;
        let mut rng = self.rng("traits");
        let whole = i64::from(Fraction::ONE.0);
        let most = i32::from(traits.vary.0);
        let mut roll = |figure: i64| figure * (whole + i64::from(rng.range(-most..=most))) / whole;

        let Traits { view, howl, smell, escape, walk, run, confirm, search, .. } = &mut traits;
        for length in [view, howl, smell, escape, &mut walk.0, &mut run.0] {
            length.0 = roll(length.0.into()) as i32;
        }
        for time in [confirm, search] {
            time.0 = roll(time.0.into()) as u32;
        }
        traits
    }
}

/// Where an NPC comes on to the map.
#[derive(Clone, Copy)]
pub struct Start {
    pub pose: Pose,
    pub room: Option<RoomId>,
}

/// Gives an empty entity the components that every NPC has, and then those of each of its sorts.
pub fn build(entity: &mut EntityWorldMut, id: NpcId) {
    let recipe = entity.world().resource::<SpawnTable>().recipe(id);
    let map_state = entity.world().resource::<MapState>();
    let Recipe { kind, spawn, .. } = &recipe;
    let pose = Pose { at: spawn.at.centre(), facing: spawn.initial_facing(map_state.map()) };
    let room = map_state.rooms.at(spawn.at);

    let abilities = kind.abilities();
    let npc = Npc {
        id,
        species: kind.species,
        traits: recipe.traits(),
        abilities,
        confined_to: room.filter(|_| kind.traits.confined),
        partner: spawn.partner,
        phase: recipe.rng("phase").below(1 << u16::BITS) as u16,
    };
    let locomotion = Locomotion::new(Ground::of(abilities, spawn.body.as_ref(), npc.confined_to));
    entity.insert((npc, pose, locomotion, Mind::default()));
    for sort in sorts::of(abilities) {
        (sort.equip)(entity, &recipe, Start { pose, room });
    }
}
