//! Keeps a clock just far enough ahead of, or behind, the worst that the network has lately done.

use std::collections::VecDeque;

/// Two seconds of snapshots.
const SAMPLES: usize = 60;

#[derive(Default)]
pub struct Lowest(VecDeque<f64>);

impl Lowest {
    pub fn push(&mut self, sample: f64) {
        if self.0.len() == SAMPLES {
            self.0.pop_front();
        }
        self.0.push_back(sample);
    }

    pub fn get(&self) -> Option<f64> {
        self.0.iter().copied().reduce(f64::min)
    }
}

/// How far to move a clock that is `error` ticks behind, while `elapsed` ticks pass. Its speed changes smoothly,
/// and by no more than the share `most`.
pub fn nudge(error: f64, elapsed: f64, most: f64) -> f64 {
    const TICKS_TO_SETTLE: f64 = 20.0;
    (error / TICKS_TO_SETTLE).clamp(-most, most) * elapsed.min(TICKS_TO_SETTLE)
}
