//! `status` tells the truth.

use skulk_host::{Obstacle, Status};
use skulk_shared::Ticks;

use crate::violation::{Checked, ensure};

/// A match hands over its replay a second at a time.
const IN_THE_MAKING: Ticks = Ticks(Ticks::SECOND.0 + 2);

/// What the simulation knows without asking `status`.
pub struct StatusTruth {
    pub rooms: usize,
    pub players: usize,
    pub spectators: usize,
    /// The most that any match's replay is behind it.
    pub unwritten: Ticks,
    /// The disk has been sound for long enough that the server must have caught up.
    pub is_disk_sound: bool,
    /// The disk has refused new replays for long enough that the server must have noticed.
    pub is_disk_unusable: bool,
}

impl StatusTruth {
    pub fn check(&self, status: &Status) -> Checked {
        ensure!(FalseStatus, status.alive, "a server that runs is not alive");
        let told = (status.rooms, status.players, status.spectators);
        let truth = (self.rooms, self.players, self.spectators);
        ensure!(FalseStatus, told == truth, "rooms, players and spectators are {truth:?}, and not {told:?}");
        ensure!(FalseStatus, status.recording == status.not_recording.is_none(), "it contradicts itself");
        ensure!(FalseStatus, !(self.is_disk_unusable && status.recording), "it is recording on an unusable disk");

        let admits_a_loss = status.lost_replays > 0 || status.not_recording == Some(Obstacle::LostReplay);
        let is_all_written = self.unwritten <= IN_THE_MAKING;
        ensure!(FalseStatus, is_all_written || status.held_bytes > 0 || admits_a_loss, "it hides what is not written");
        let is_well = status.recording && status.held_bytes == 0;
        ensure!(FalseStatus, is_well || admits_a_loss || !self.is_disk_sound, "it blames a sound disk: {status:?}");
        Ok(())
    }
}
