//! A bot, as its callers see it.

use serde::{Deserialize, Serialize};
use skulk_shared::paths::Pathfinder;
use skulk_shared::{Dice, Event, Gait, Input, Known, Seed, ThiefId, Tile, View};
use strum::{Display, EnumIter, EnumString, IntoStaticStr, VariantNames};

use crate::legs::Legs;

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
    dice: Dice,
    legs: Legs,
    finder: Pathfinder,
}

impl Bot {
    pub fn new(style: Style, thief: ThiefId, seed: Seed) -> Self {
        let dice = Dice::new(seed, "bot", thief.0.into());
        Self { style, thief, dice, legs: Legs::default(), finder: Pathfinder::default() }
    }

    /// Call it once for each tick, with the team's latest view and the events since the last call.
    pub fn input(&mut self, known: &Known, view: &View, _events: &[Event]) -> Input {
        let gait = match self.style {
            Style::Careful => Gait::Sneak,
            Style::Reckless => Gait::Run,
            Style::Idle => return Input::default(),
        };
        let Some(me) = view.thief(self.thief) else { return Input::default() };
        self.legs.step(&known.map, me, gait, view.tick).unwrap_or_else(|| {
            let last = known.map.plan().terrain.area().max;
            let to = Tile::new(self.dice.range(0..=last.x), self.dice.range(0..=last.y));
            if self.finder.find(known.map.passable(), me.motion.at.tile(), to).is_some() {
                self.legs.head_for(&known.map, &mut self.finder, me.motion.at, to);
            }
            Input::default()
        })
    }
}
