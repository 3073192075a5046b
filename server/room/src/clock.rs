//! When a match's ticks run.

use std::time::Duration;

use skulk_protocol::Phase;
use skulk_shared::{TICKS_PER_SECOND, VIEW_PERIOD};
use web_time::Instant;

/// Inputs come and views go at this pace, so the ticks between two views run together.
pub const NETWORK_TICK: Duration = Duration::from_nanos(1_000_000_000 * VIEW_PERIOD.0 as u64 / TICKS_PER_SECOND as u64);
/// A match that is further behind the clock than this lets the time go, rather than race through it.
pub const MOST_BEHIND: Duration = Duration::from_millis(250);
pub const COUNTDOWN_SECONDS: u8 = 3;

pub fn until_network_tick(since_origin: Duration) -> Duration {
    NETWORK_TICK - Duration::from_nanos((since_origin.as_nanos() % NETWORK_TICK.as_nanos()) as u64)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    Running {
        next: Instant,
    },
    /// By a solo player.
    Paused,
    /// For a player to come back after a restart.
    Waiting {
        until: Instant,
    },
    Countdown {
        seconds: u8,
        next: Instant,
    },
    Over(Phase),
}

impl Clock {
    pub fn running(now: Instant, origin: Instant) -> Self {
        Self::Running { next: now + until_network_tick(now - origin) }
    }

    pub fn runs(self) -> bool {
        matches!(self, Self::Running { .. })
    }
}
