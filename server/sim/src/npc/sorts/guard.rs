//! An NPC that senses thieves and thinks by the table, as all but an inspector do.
//!
//! Its systems are most of a tick, so `tick.rs` lists them itself.

use bevy_ecs::prelude::*;

use super::Sort;
use crate::npc::Wounds;
use crate::npc::behaviour::Habits;
use crate::npc::factory::{Recipe, Start};
use crate::npc::senses::Senses;
use crate::save::SavedComponent;

pub(super) const SORT: Sort = Sort {
    applies: |abilities| !abilities.inspects,
    equip,
    saved: &[SavedComponent::of::<Senses>(), SavedComponent::of::<Habits>(), SavedComponent::of::<Wounds>()],
    systems: None,
};

fn equip(npc: &mut EntityWorldMut, recipe: &Recipe, start: Start) {
    npc.insert((Senses::default(), Habits::new(recipe, start), Wounds::default()));
}
