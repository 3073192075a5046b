//! Whether replays reach the disk, and if not, why not.

use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use strum::{EnumIter, IntoStaticStr};

use crate::environment::now;
use crate::locked;

/// The most bytes that wait in memory for the disk: some thirty hours of an ordinary match.
pub const MOST_HELD: usize = 32 << 20;
/// A writer that has not reported for this long is stuck in a call to the disk.
const STALL: Duration = Duration::from_secs(15);

/// Why replays are not being written. Anyone may ask, so it names no path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumIter, IntoStaticStr, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Obstacle {
    #[error("the disk is nearly full")]
    LowDisk,
    #[error("the disk is full")]
    FullDisk,
    #[error("the replays folder cannot be written to")]
    Unwritable,
    #[error("the disk does not answer")]
    Stalled,
    #[error("a match that is on has lost its replay")]
    LostReplay,
    #[error("the players of a match have used up their share of the disk")]
    OverQuota,
}

/// An obstacle, with the system's own words for the log.
#[derive(Clone, Debug)]
pub struct Trouble {
    pub obstacle: Obstacle,
    pub detail: Option<String>,
}

impl From<Obstacle> for Trouble {
    fn from(obstacle: Obstacle) -> Self {
        Self { obstacle, detail: None }
    }
}

impl From<io::Error> for Trouble {
    fn from(error: io::Error) -> Self {
        let obstacle = match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Obstacle::FullDisk,
            _ => Obstacle::Unwritable,
        };
        Self { obstacle, detail: Some(error.to_string()) }
    }
}

#[derive(Default)]
pub struct Health {
    report: Mutex<Report>,
    held_bytes: AtomicUsize,
    lost_replays: AtomicU64,
}

struct Report {
    obstacle: Option<Obstacle>,
    at: Instant,
}

impl Default for Report {
    fn default() -> Self {
        Self { obstacle: None, at: now() }
    }
}

impl Report {
    /// The log is told of each change.
    fn set(&mut self, trouble: Option<Trouble>) {
        let obstacle = trouble.as_ref().map(|trouble| trouble.obstacle);
        match trouble {
            _ if obstacle == self.obstacle => {}
            // These are logged for each match.
            Some(Trouble { obstacle: Obstacle::LostReplay | Obstacle::OverQuota, .. }) => {}
            Some(Trouble { obstacle, detail }) => {
                tracing::warn!(cause = detail, "{obstacle}, so replays are held in memory, and play goes on");
            }
            None => tracing::info!("replays are being written again"),
        }
        self.obstacle = obstacle;
    }
}

impl Health {
    /// None while all is well.
    pub fn obstacle(&self, now: Instant) -> Option<Obstacle> {
        let mut report = locked(&self.report);
        if now > report.at + STALL {
            report.set(Some(Obstacle::Stalled.into()));
        }
        report.obstacle
    }

    /// Those that have been recorded, and not yet written.
    pub fn held_bytes(&self) -> usize {
        self.held_bytes.load(Ordering::Relaxed)
    }

    /// The matches of which some or all will never be written.
    pub fn lost_replays(&self) -> u64 {
        self.lost_replays.load(Ordering::Relaxed)
    }

    pub(super) fn report(&self, trouble: Option<Trouble>) {
        let mut report = locked(&self.report);
        report.set(trouble);
        report.at = now();
    }

    /// Gives whether there is room for the bytes.
    pub(super) fn hold(&self, bytes: usize) -> bool {
        let add = |held| (held < MOST_HELD).then_some(held + bytes);
        self.held_bytes.try_update(Ordering::Relaxed, Ordering::Relaxed, add).is_ok()
    }

    pub(super) fn release(&self, bytes: usize) {
        self.held_bytes.fetch_sub(bytes, Ordering::Relaxed);
    }

    pub(super) fn count_loss(&self) {
        self.lost_replays.fetch_add(1, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_writer_that_falls_silent_is_a_stalled_disk_until_it_reports() {
        let health = Health::default();
        assert_eq!(health.obstacle(Instant::now()), None);
        assert_eq!(health.obstacle(Instant::now() + STALL * 2), Some(Obstacle::Stalled));
        health.report(None);
        assert_eq!(health.obstacle(Instant::now()), None);
    }
}
