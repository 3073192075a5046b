//! The end of a run: the faults cease, the server recovers, and each client is compared with it.

use std::time::{Duration, Instant};

use super::{Coverage, Run};
use crate::audit::{RoomTruth, check_picture};
use crate::player::Player;
use crate::violation::{Checked, ensure};

/// Long enough for the last datagram to be one that no fault has touched.
const LEAST_CALM: Duration = Duration::from_millis(300);
/// A resume may wait 8 s for its turn.
const MOST_CALM: Duration = Duration::from_secs(15);
/// How many frames a client's picture may take to reach the last view that it was sent.
const CATCHING_UP: u32 = 40;

impl Run {
    /// Call it each frame once the actions are over. Gives whether the last checks have been made.
    pub(super) async fn settle(&mut self, calm_since: Instant) -> Checked<bool> {
        if self.now == calm_since {
            self.log("calm");
            self.set_disk(None);
            self.disk.state().calls_to_live = None;
            self.players.iter_mut().for_each(Player::mend_link);
        }
        ensure!(Failure, self.now < calm_since + MOST_CALM, "the server does not recover");
        let now = self.now;
        let is_in_or_out = |player: &Player| match &player.line {
            Some(line) => line.is_served() && line.is_clear(now - LEAST_CALM),
            None => player.dials_at.is_none(),
        };
        let is_calm = now >= calm_since + LEAST_CALM && self.is_disk_sound() && self.callers.is_empty();
        if !is_calm || !self.players.iter().all(is_in_or_out) {
            return Ok(false);
        }
        if !self.rooms().await.iter().all(RoomTruth::is_settled) {
            return Ok(false);
        }
        self.check_status().await?;
        self.look().await?;
        self.matches.check_resumed(&self.disk.state().files())?;
        self.compare_pictures().await?;
        Ok(true)
    }

    /// The server stands still meanwhile, since nothing is awaited.
    async fn compare_pictures(&mut self) -> Checked {
        let rooms = self.rooms().await;
        self.carry();
        while self.players.iter().filter_map(|player| player.line.as_ref()).any(|line| line.is_delivering(self.now)) {
            self.frame()?;
        }
        for _ in 0..CATCHING_UP {
            self.frame()?;
        }
        let mut compared = Vec::new();
        for player in self.players.iter().filter(|player| player.line.is_some()) {
            check_picture(player, &rooms)?;
            compared.push(if player.session.picture().is_some() {
                Coverage::WorldCompared
            } else {
                Coverage::LobbyCompared
            });
        }
        compared.into_iter().for_each(|what| self.cover(what));
        Ok(())
    }
}
