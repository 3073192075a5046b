//! How long a bot has been getting nowhere, and so how much risk it will now run.

use std::collections::BTreeSet;

use skulk_shared::{Metres, Point, Tick, Ticks, Tile};

use crate::errand::Errand;
use crate::planner::FULL_CAUTION;
use crate::sight::Sight;

/// Its caution halves after this long. With a teammate this near, who would share the cost, it lasts twice as long.
const HALF_LIFE: Ticks = Ticks::seconds(20);
const COMPANY: Metres = Metres::whole(12);
/// Ground is new to it in squares this many tiles wide.
const PATCH: i32 = 4;

pub(super) struct Patience {
    /// Where it is going, and the nearest that it has been.
    best: Option<(Point, usize)>,
    is_rerouted: bool,
    /// When it last got nearer, or saw more.
    headway: Tick,
    /// Going to and fro between two errands is headway on each, so it also counts the time since it trod new ground.
    trodden: BTreeSet<Tile>,
    novelty: Tick,
}

impl Patience {
    pub fn new(now: Tick) -> Self {
        Self { best: None, is_rerouted: false, headway: now, trodden: BTreeSet::new(), novelty: now }
    }

    pub fn note(&mut self, sight: Sight, errand: Errand, to_go: usize, discovered: usize) {
        let is_there = to_go == 0 && errand.deed.is_none();
        if let Some((_, nearest)) = self.best.as_mut().filter(|_| std::mem::take(&mut self.is_rerouted)) {
            // A few steps on the new way are not yet headway.
            *nearest = to_go.saturating_sub(6).max(*nearest);
        }
        if self.best.is_none_or(|(place, nearest)| place != errand.place || to_go < nearest) {
            self.best = Some((errand.place, to_go));
            self.headway = sight.now;
        }
        if is_there || discovered > 3 {
            self.headway = sight.now;
        }
        if self.trodden.insert((sight.at / PATCH).tile()) || is_there {
            self.novelty = sight.now;
        }
    }

    /// A longer way is measured from its own start.
    pub fn reroute(&mut self) {
        self.is_rerouted = true;
    }

    pub fn stalled(&self, now: Tick) -> Ticks {
        now - self.headway
    }

    pub fn caution(&self, sight: Sight) -> i32 {
        let idle = self.stalled(sight.now).max((sight.now - self.novelty) / 2).0.min(HALF_LIFE.0 * 8) as i32;
        let has_company = sight.mates().any(|mate| mate.motion.at.within(COMPANY, sight.at));
        let half_life = HALF_LIFE.0 as i32 * if has_company { 2 } else { 1 };
        (FULL_CAUTION * half_life.pow(2) / (half_life.pow(2) + idle.pow(2))).max(1)
    }
}
