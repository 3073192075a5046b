//! The sorts of NPC. A sort is a set of components, with the systems that act on them and their place in a save.
//!
//! An NPC is of each sort that its abilities call for, so a hound is a [`guard`] that also steers. A new sort is a file
//! here and a row in [`SORTS`].

pub mod construct;
mod guard;
pub mod hound;
pub mod inspector;

use bevy_ecs::prelude::*;
use skulk_shared::Abilities;

use super::factory::{Recipe, Start};
use crate::save::SavedComponent;
use crate::tick::Systems;

/// Their components are saved in this order, and their systems run in it.
const SORTS: &[Sort] = &[guard::SORT, hound::SORT, construct::SORT, inspector::SORT];

pub struct Sort {
    /// Whether an NPC with these abilities is of this sort.
    applies: fn(Abilities) -> bool,
    /// Gives a new NPC the sort's components.
    pub equip: fn(&mut EntityWorldMut, &Recipe, Start),
    pub saved: &'static [SavedComponent],
    /// What it adds to a tick, after NPCs have thought and before they move.
    systems: Option<fn() -> Systems>,
}

pub fn of(abilities: Abilities) -> impl Iterator<Item = &'static Sort> {
    SORTS.iter().filter(move |sort| (sort.applies)(abilities))
}

pub fn systems() -> impl Iterator<Item = Systems> {
    SORTS.iter().filter_map(|sort| sort.systems).map(|systems| systems())
}
