//! The picture's clock. It runs a little behind the newest view, so that there is always one to move towards.

use std::collections::VecDeque;

use skulk_shared::{Tick, Ticks, View};

use super::pace::{Lowest, nudge};

/// The picture jumps rather than fall further behind the newest view than this, in ticks.
const MOST_LAG: f64 = 24.0;
/// A longer wait for a view is a stall: the picture skips it, and keeps no more in hand for it.
const LONGEST_WAIT: Ticks = Ticks(10);
/// Ticks in hand at the worst moment.
const MARGIN: f64 = 0.5;

/// Times here are in ticks: the match's for the picture, and the session's own for `now`.
pub struct Timeline {
    /// Never empty. The first is at or before the picture.
    views: VecDeque<View>,
    shown: f64,
    /// How far the match's clock could be ahead of ours without the picture running out of views.
    offset: Lowest,
    running: bool,
}

impl Timeline {
    pub fn new(view: View) -> Self {
        Self { shown: view.tick.0.into(), views: [view].into(), offset: Lowest::default(), running: false }
    }

    /// Starts an epoch. The picture plays on to this view.
    pub fn restart(&mut self, view: View, running: bool) {
        self.views.retain(|old| old.tick < view.tick);
        self.views.push_back(view);
        self.offset = Lowest::default();
        self.running = running;
    }

    pub fn push(&mut self, now: f64, view: View) {
        let in_hand = self.newest().tick;
        match self.offset.get() {
            Some(offset) if view.tick - in_hand > LONGEST_WAIT => self.shown = self.shown.max(now + offset - MARGIN),
            _ => self.offset.push(f64::from(in_hand.max(view.tick - LONGEST_WAIT).0) - now),
        }
        self.views.push_back(view);
    }

    pub fn advance(&mut self, now: f64, elapsed: f64) {
        let newest = f64::from(self.newest().tick.0);
        self.shown += elapsed;
        if let Some(offset) = self.offset.get().filter(|_| self.running) {
            self.shown += nudge(now + offset - MARGIN - self.shown, elapsed, 0.25);
        }
        self.shown = self.shown.clamp(newest - MOST_LAG, newest);
        while self.views.get(1).is_some_and(|next| f64::from(next.tick.0) <= self.shown) {
            self.views.pop_front();
        }
    }

    pub fn newest(&self) -> &View {
        &self.views[self.views.len() - 1]
    }

    /// The last tick that the picture has reached.
    pub fn tick(&self) -> Tick {
        Tick(self.shown as u32)
    }

    /// The views before and after the picture, and how far it is from one to the other.
    pub fn between(&self) -> (&View, &View, f32) {
        let (from, to) = (&self.views[0], self.views.get(1).unwrap_or(&self.views[0]));
        let span = f64::from((to.tick - from.tick).0.max(1));
        (from, to, ((self.shown - f64::from(from.tick.0)) / span).clamp(0.0, 1.0) as f32)
    }
}
