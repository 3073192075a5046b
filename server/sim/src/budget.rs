//! Limits on the work of one tick, so that a crowd costs no more than in step with its size.
//!
//! They count steps and never time, so a match is the same on every machine. Only hundreds of NPCs reach them.

use skulk_shared::NpcId;

use crate::save::record;

/// Steps that NPCs draw on in order of id. When they run out, the next tick starts with the first NPC that was refused.
pub struct Budget {
    per_tick: usize,
    left: usize,
    /// The NPCs before this one have had their turn.
    first: NpcId,
    first_refused: Option<NpcId>,
}

// The rest is renewed in each tick before it is read.
record!(Budget { first_refused } skip { per_tick, left, first });

impl Budget {
    pub fn new(per_tick: usize) -> Self {
        Self { per_tick, left: per_tick, first: NpcId(0), first_refused: None }
    }

    pub fn renew(&mut self) {
        self.left = self.per_tick;
        self.first = self.first_refused.take().unwrap_or(NpcId(0));
    }

    /// Whether an NPC may start a piece of work in this tick. The first always may, so the turns never stop.
    pub fn admits(&mut self, npc: NpcId) -> bool {
        if npc > self.first && self.left == 0 {
            self.first_refused = Some(self.first_refused.map_or(npc, |other| other.min(npc)));
            return false;
        }
        npc >= self.first
    }

    pub fn spend(&mut self, steps: usize) {
        self.left = self.left.saturating_sub(steps);
    }
}

/// How many pieces of evidence each of so many NPCs may look at in one tick.
pub fn looks_each(npcs: usize) -> usize {
    const IN_ALL: usize = 4096;
    const AT_LEAST: usize = 4;
    (IN_ALL / npcs.max(1)).max(AT_LEAST)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn npcs_that_all_want_more_than_there_is_take_turns() {
        let mut budget = Budget::new(10);
        let mut tick = || {
            budget.renew();
            let mut served = Vec::new();
            for npc in 0..5 {
                if budget.admits(NpcId(npc)) {
                    budget.spend(6);
                    served.push(npc);
                }
            }
            served
        };
        assert_eq!([tick(), tick(), tick(), tick()], [vec![0, 1], vec![2, 3], vec![4], vec![0, 1]]);
    }
}
