//! The one loop that drives the bots of a match: in a room, under `simulate`, and in tests and benchmarks.

use std::collections::BTreeMap;

use skulk_shared::{Event, Known, Order, Seed, ThiefId, View};

use crate::{Bot, Style};

/// All the bots of one match.
pub struct Bots {
    style: Style,
    seed: Seed,
    bots: BTreeMap<ThiefId, Bot>,
}

impl Bots {
    /// `seed` is the match's.
    pub fn new(style: Style, seed: Seed) -> Self {
        Self { style, seed, bots: BTreeMap::new() }
    }

    /// The next tick's order for each of the thieves that bots play.
    ///
    /// Call it before every tick, with what the team knows and sees, and the events that it sensed in the last tick.
    pub fn orders(
        &mut self,
        thieves: impl IntoIterator<Item = ThiefId>,
        known: &Known,
        view: &View,
        events: &[Event],
    ) -> Vec<Order> {
        for event in events {
            // The next bot in that seat starts with no memories.
            if let Event::Left { thief } = event {
                self.bots.remove(thief);
            }
        }
        let play = |thief| {
            let bot = self.bots.entry(thief).or_insert_with(|| Bot::new(self.style, thief, self.seed));
            Order::Play { thief, input: bot.input(known, view, events) }
        };
        thieves.into_iter().map(play).collect()
    }
}
