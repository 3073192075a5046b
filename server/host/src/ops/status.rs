//! The health check. Anyone may ask for it, so it names no room and no player.

use std::sync::atomic::Ordering;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use skulk_protocol::Role;

use crate::environment::now;
use crate::{Host, Obstacle};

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
    /// Every match's replay is reaching the disk.
    pub recording: bool,
    /// Why not.
    pub not_recording: Option<Obstacle>,
    /// What has been recorded, and waits in memory for the disk.
    pub held_bytes: usize,
    /// The matches since the start of which some or all will never be written.
    pub lost_replays: u64,
    pub ticks: u64,
    pub late_ticks: u64,
}

impl Host {
    pub async fn status(&self) -> Status {
        // However many ask, the rooms are disturbed by one at a time.
        let _turn = self.status_turn.lock().await;
        let probe = tokio::time::timeout(PROBE_TIME, self.ticks.spawn(async {}));
        let (probe, (rooms, all_answered)) = tokio::join!(probe, self.rooms.summaries());
        let health = &self.archive.health;
        let not_recording = health.obstacle(now());
        Status {
            alive: probe.is_ok() && all_answered,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            uptime_seconds: (now() - self.config().origin).as_secs(),
            public: self.settings.public,
            rooms: rooms.len(),
            players: rooms.iter().map(|room| room.connected(Role::Player)).sum(),
            spectators: rooms.iter().map(|room| room.connected(Role::Spectator)).sum(),
            recording: not_recording.is_none(),
            not_recording,
            held_bytes: health.held_bytes(),
            lost_replays: health.lost_replays(),
            ticks: self.meter.ticks.load(Ordering::Relaxed),
            late_ticks: self.meter.late_ticks.load(Ordering::Relaxed),
        }
    }
}
