//! Running away.

use std::collections::BTreeMap;

use skulk_shared::{Metres, Point, ThiefId, Tick, Ticks, Tile};

use super::Actor;
use crate::npc::travel::locomotion::Pace;
use crate::save::record;

/// While it senses a thief, it thinks again this often.
const RETHINK: Ticks = Ticks::new(0.75);
/// It gives a thief this wide a berth.
const BERTH: Metres = Metres::whole(3);

#[derive(Default)]
pub(super) struct Retreat {
    /// When it next thinks about where to flee.
    rethink_at: Tick,
    /// Where it last sensed each thief since it began to flee, so that it does not run from one back to another.
    thieves: BTreeMap<ThiefId, Point>,
}

record!(Retreat { rethink_at, thieves });

impl Actor<'_> {
    pub(super) fn flee(&mut self) {
        if self.is_new() {
            self.habits.retreat.thieves.clear();
        }
        if let Some(thief) = self.mind.watches {
            self.habits.retreat.thieves.insert(thief, self.mind.last_known);
        }
        let is_pressed = self.mind.watches.is_some() && self.now >= self.habits.retreat.rethink_at;
        if (self.locomotion.is_idle() || is_pressed) && self.may_choose() {
            self.habits.retreat.rethink_at = self.now + RETHINK;
            let refuge = self.refuge();
            self.locomotion.go(refuge.centre(), Pace::Run);
        }
        if self.locomotion.is_done() {
            self.locomotion.look_at(self.pose, self.mind.last_known);
        }
    }

    /// The nearest place that is far enough from every threat, or failing that, the farthest from them.
    fn refuge(&mut self) -> Tile {
        let threats: Vec<_> = self.habits.retreat.thieves.values().copied().chain([self.mind.last_known]).collect();
        let far = self.npc.traits.escape + Metres::HALF;
        let is_within = |range, tile: Tile| threats.iter().any(|threat| tile.centre().within(range, *threat));
        let dread = |tile| if is_within(BERTH, tile) { Metres::ONE } else { Metres::ZERO };
        let is_far = |tile| !is_within(far, tile);
        let refuge = self.navigation.seek(
            self.locomotion.ground(),
            self.map_state,
            self.pose.at,
            far + BERTH * 2,
            dread,
            is_far,
        );

        let safety = |tile: &Tile| threats.iter().map(|threat| tile.centre().distance_squared(*threat)).min();
        let reached = self.navigation.flood.reached().iter().copied();
        refuge.or_else(|| reached.max_by_key(safety)).unwrap_or(self.pose.at.tile())
    }
}
