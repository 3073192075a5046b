//! Which pursuers are worth a point.

use std::collections::VecDeque;

use crate::{NpcId, Tuning};

/// The NPCs that scored last, and so will not score again yet.
#[derive(Clone, Debug, Default)]
pub struct Outwitted(VecDeque<NpcId>);

impl Outwitted {
    /// The reverse of [`Self::newest_first`].
    pub fn from_newest_first(npcs: Vec<NpcId>) -> Self {
        Self(npcs.into())
    }

    pub fn newest_first(&self) -> impl ExactSizeIterator<Item = NpcId> {
        self.0.iter().copied()
    }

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
