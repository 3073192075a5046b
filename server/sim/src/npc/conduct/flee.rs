//! Running away.

use skulk_shared::{Metres, Ticks, Tile};

use super::Actor;
use crate::npc::travel::legs::Pace;

/// While it senses a thief, it thinks again this often.
const RETHINK: Ticks = Ticks::new(0.75);
/// It gives a thief this wide a berth.
const BERTH: Metres = Metres::whole(3);

impl Actor<'_> {
    pub(super) fn flee(&mut self) {
        let is_pressed = self.mind.watches.is_some() && self.now >= self.habits.next_flight;
        if (self.legs.is_idle() || is_pressed) && self.ways.has_budget() {
            self.habits.next_flight = self.now + RETHINK;
            let refuge = self.refuge();
            self.legs.go(refuge.centre(), Pace::Run);
        }
        if self.legs.is_done() {
            self.legs.look_at(self.pose, self.mind.last_known);
        }
    }

    /// The nearest place that is far enough from the thief, or failing that, the farthest.
    fn refuge(&mut self) -> Tile {
        let (threat, far) = (self.mind.last_known, self.npc.traits.escape + Metres::HALF);
        let dread = |tile: Tile| if tile.centre().within(BERTH, threat) { Metres::ONE } else { Metres::ZERO };
        let is_far = |tile: Tile| !tile.centre().within(far, threat);
        let refuge = self.ways.seek(self.legs.ground(), self.site, self.pose.at, far + BERTH * 2, dread, is_far);
        let reached = self.ways.flood.reached().iter().copied();
        refuge
            .or_else(|| reached.max_by_key(|tile| tile.centre().distance_squared(threat)))
            .unwrap_or(self.pose.at.tile())
    }
}
