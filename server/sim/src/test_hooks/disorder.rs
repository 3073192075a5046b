//! For the test that no rule depends on the order in which the ECS happens to store its entities.

use bevy_ecs::prelude::*;
use skulk_shared::{Angle, NpcId, Rng, ThiefId};

use crate::Sim;
use crate::npc::Pose;
use crate::roster::Roster;

#[derive(Component)]
struct Moved;

impl Sim {
    /// Changes the order of every query, and the entities that later spawns get. A sound sim plays on the same.
    pub fn stir(&mut self, rng: &mut Rng) {
        let npcs = self.world.resource::<Roster<NpcId>>();
        let thieves = self.world.resource::<Roster<ThiefId>>();
        for actor in npcs.entities().chain(thieves.entities()).collect::<Vec<_>>() {
            if rng.range(0..=1) == 1 {
                self.world.entity_mut(actor).insert(Moved).remove::<Moved>();
            }
        }
        self.world.spawn(Moved);
    }

    /// Plants the fault that [`Self::stir`] must bring out: a rule that takes whichever NPC a query gives first.
    pub fn depend_on_storage_order(&mut self) {
        self.schedule.add_systems(nudge_the_first.after(crate::goal::outcome::judge));
    }
}

#[expect(clippy::disallowed_methods, reason = "this is the fault")]
fn nudge_the_first(mut npcs: Query<&mut Pose>) {
    if let Some(mut pose) = npcs.iter_mut().next() {
        pose.facing += Angle(1);
    }
}
