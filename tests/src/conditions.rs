//! What a network does to packets, for the simulated one and for the relay.

use std::time::Duration;

use skulk_shared::Rng;

#[derive(Clone, Copy, Debug)]
pub struct LinkConditions {
    pub round_trip: Duration,
    /// Each packet is up to this much later or earlier, and so they overtake each other.
    pub jitter: Duration,
    pub loss_percent: u32,
    pub duplicate_percent: u32,
}

impl LinkConditions {
    pub const FAIR: Self = Self::new(20, 0, 0, 0);
    pub const FOUL: Self = Self::new(200, 40, 10, 5);
    pub const BLOCKED: Self = Self::new(0, 0, 100, 0);

    pub const fn new(round_trip_ms: u64, jitter_ms: u64, loss_percent: u32, duplicate_percent: u32) -> Self {
        let round_trip = Duration::from_millis(round_trip_ms);
        let jitter = Duration::from_millis(jitter_ms);
        Self { round_trip, jitter, loss_percent, duplicate_percent }
    }

    /// After how long each copy of one packet arrives.
    pub fn fate(&self, rng: &mut Rng) -> Vec<Duration> {
        let mut happens = |percent| usize::from(rng.below(100) < percent);
        let copies = (1 - happens(self.loss_percent)) * (1 + happens(self.duplicate_percent));
        let delay = |_| (self.round_trip / 2 + self.jitter * rng.below(2001) / 1000).saturating_sub(self.jitter);
        (0..copies).map(delay).collect()
    }
}
