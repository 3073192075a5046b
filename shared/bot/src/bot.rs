//! A bot, as its callers see it.

use serde::{Deserialize, Serialize};
use skulk_shared::quantize::as_sent;
use skulk_shared::{Event, Input, Known, Rng, Seed, ThiefId, Ticks, View};
use strum::{Display, EnumIter, EnumString, IntoStaticStr, VariantNames};

use crate::brain::{Brain, CALM_PLAN};
use crate::sight::Sight;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)] //
#[derive(Display, EnumIter, EnumString, IntoStaticStr, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Style {
    /// Sneaks, waits and distracts.
    #[default]
    Careful,
    /// Sprints and shoots.
    Reckless,
    /// Stands still.
    Idle,
}

/// Plays one thief for one match.
pub struct Bot {
    style: Style,
    thief: ThiefId,
    seed: Seed,
    /// Made when the floor plan is first shown.
    brain: Option<Box<Brain>>,
}

impl Bot {
    pub fn new(style: Style, thief: ThiefId, seed: Seed) -> Self {
        Self { style, thief, seed, brain: None }
    }

    /// Call it once for each tick, with the team's latest view and the events since the last call.
    ///
    /// The input is no finer than a player can send, so a bot plays alike with and without a network.
    pub fn input(&mut self, known: &Known, view: &View, events: &[Event]) -> Input {
        let Some(me) = view.thief(self.thief).filter(|_| self.style != Style::Idle) else { return Input::default() };
        let brain = self.brain.get_or_insert_with(|| {
            // Bots that start together would otherwise all think on the same ticks.
            let start = view.tick + Ticks(Rng::new(self.seed, "bot", self.thief.0.into()).below(CALM_PLAN.0));
            Box::new(Brain::new(&known.map, self.style == Style::Careful, start))
        });
        as_sent(brain.input(Sight::new(known, view, me), events))
    }
}
