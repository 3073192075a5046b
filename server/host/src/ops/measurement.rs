//! What a server counts as it runs. Whoever starts it may listen, and export the counts.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use skulk_protocol::Refusal;
use skulk_shared::{EndReason, Outcome, Ticks};

#[derive(Clone, Copy, Debug)]
pub enum Measurement {
    /// One room ran one or more ticks in a turn. They were late if they ended after the next were due.
    Ticked {
        ticks: Ticks,
        took: Duration,
        late: bool,
    },
    SnapshotSent {
        bytes: usize,
    },
    MatchEnded(Outcome, EndReason),
    Refused(Refusal),
    RoomFailed,
}

pub struct Meter {
    pub ticks: AtomicU64,
    pub late_ticks: AtomicU64,
    listener: Box<dyn Fn(Measurement) + Send + Sync>,
}

impl Meter {
    pub fn new(listener: impl Fn(Measurement) + Send + Sync + 'static) -> Self {
        Self { ticks: AtomicU64::default(), late_ticks: AtomicU64::default(), listener: Box::new(listener) }
    }

    pub fn record(&self, measurement: Measurement) {
        if let Measurement::Ticked { ticks, late, .. } = measurement {
            self.ticks.fetch_add(ticks.0.into(), Ordering::Relaxed);
            if late {
                self.late_ticks.fetch_add(ticks.0.into(), Ordering::Relaxed);
            }
        }
        (self.listener)(measurement);
    }
}
