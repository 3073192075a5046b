//! Which pursuers are worth a point.

use std::collections::VecDeque;

use crate::{NpcId, Tuning};

/// The NPCs that scored last, and so will not score again yet.
#[derive(Clone, Debug, Default, Hash)]
pub struct Outwitted(VecDeque<NpcId>);

impl Outwitted {
    pub fn would_score(&self, npc: NpcId) -> bool {
        !self.0.contains(&npc)
    }

    /// Gives whether it scores.
    pub fn shake_off(&mut self, npc: NpcId, tuning: &Tuning) -> bool {
        let scores = self.would_score(npc);
        if scores {
            self.0.push_front(npc);
            self.0.truncate(tuning.score_gap.into());
        }
        scores
    }
}
