//! The health check. Anyone may ask for it, so it names no room and no player.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use skulk_net::Role;

use super::Host;

const PROBE_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    /// The tick threads run, and every room answers.
    pub alive: bool,
    pub version: String,
    pub uptime_seconds: u64,
    pub public: bool,
    pub rooms: usize,
    pub players: usize,
    pub spectators: usize,
    /// It is false while the disk is nearly full.
    pub recording: bool,
    pub ticks: u64,
    pub late_ticks: u64,
}

impl Host {
    pub async fn status(&self) -> Status {
        // However many ask, the rooms are disturbed by one at a time.
        let _turn = self.status_turn.lock().await;
        let probe = tokio::time::timeout(PROBE_TIME, self.ticks.spawn(async {}));
        let (probe, (rooms, all_answered)) = tokio::join!(probe, self.rooms.summaries());
        let (ticks, late_ticks) = self.metrics.tick_counts();
        Status {
            alive: probe.is_ok() && all_answered,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            uptime_seconds: self.charter().origin.elapsed().as_secs(),
            public: self.settings.public,
            rooms: rooms.len(),
            players: rooms.iter().map(|room| room.connected(Role::Player)).sum(),
            spectators: rooms.iter().map(|room| room.connected(Role::Spectator)).sum(),
            recording: self.archive.is_recording(),
            ticks,
            late_ticks,
        }
    }
}
