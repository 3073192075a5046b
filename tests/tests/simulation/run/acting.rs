//! Carrying out a run's random actions.

use std::time::Duration;

use skulk_host::ops::admin::Command;
use skulk_protocol::Name;
use skulk_session::Session;

use super::process::until_idle;
use super::{Coverage, PlantedFault, Run};
use crate::actions::Action;
use crate::audit::{Sighting, StatusTruth, is_only_copy, is_replay, match_of};
use crate::caller::Caller;
use crate::disk::DiskFault;
use crate::network::{Packet, SILENCE};
use crate::player::Player;
use crate::violation::Checked;

const MOST_PLAYERS: usize = 5;

impl Run {
    pub(super) async fn act_if_due(&mut self) -> Checked {
        if self.now < self.next_action {
            return Ok(());
        }
        // Most actions follow closely, so that they meet. Some pauses let a resumed match count down and play on.
        let longest = *self.rng.pick(&[30, 30, 300, 300, 300, 300, 1000, 4000]).unwrap();
        self.next_action = self.now + Duration::from_millis(self.rng.below(longest).into());
        self.actions_left -= 1;
        let action = self.mix.draw(&mut self.rng);
        if matches!(action, Action::Crash(_) | Action::Stop | Action::Admin(Command::Stop)) {
            let Some(left) = self.restarts_left.checked_sub(1) else { return Ok(()) };
            self.restarts_left = left;
        }
        self.log(&action);
        self.act(action).await
    }

    async fn act(&mut self, action: Action) -> Checked {
        let now = self.now;
        let count = self.players.len();
        match action {
            Action::Join => self.add_player(),
            Action::Leave(place) => {
                let player = &mut self.players[place % count];
                if let Some(mut line) = player.hang_up(None) {
                    line.send(now, Packet::Goodbye);
                    self.left_lines.push((line, player.spectates));
                }
            }
            Action::Rejoin(place) => {
                let player = &mut self.players[place % count];
                if let Some(mut line) = player.hang_up(Some(now + Duration::from_millis(200))) {
                    line.block(now, SILENCE);
                    self.left_lines.push((line, player.spectates));
                }
                player.session = Session::new(now);
            }
            Action::Block(place, time) => {
                self.players[place % count].line.iter_mut().for_each(|it| it.block(now, time))
            }
            Action::Ask(place, request) => self.players[place % count].ask(now, &request),
            Action::Admin(command) => self.call(command),
            Action::CheckStatus => self.check_status().await?,
            Action::SetDisk(fault) => self.set_disk(fault),
            Action::FlipBit => self.flip_bit()?,
            Action::WriteBack => {
                self.disk.state().write_back();
                self.audit_disk()?;
            }
            Action::Crash(None) => self.disk.state().end_process(),
            Action::Crash(calls) => self.disk.state().calls_to_live = calls,
            Action::Stop => {
                self.look().await?;
                self.server().stop();
            }
        }
        Ok(())
    }

    pub(super) fn add_player(&mut self) {
        if self.players.len() < MOST_PLAYERS {
            let is_apart = !self.players.is_empty() && self.rng.below(4) == 0;
            let room = if is_apart { "other".parse().unwrap() } else { Name::main_room() };
            let player = Player::new(self.now, self.players.len() as u8, room, self.new_rng());
            self.players.push(player);
        }
    }

    fn call(&mut self, command: Command) {
        let (caller, connection) = Caller::call(self.now, self.read_text("admin-token"), command, self.new_rng());
        self.confirmed.asked(&caller);
        self.callers.push(caller);
        self.server.as_mut().expect("a server runs").accept(connection);
    }

    pub(super) fn set_disk(&mut self, fault: Option<DiskFault>) {
        if std::mem::replace(&mut self.disk.state().fault, fault) != fault {
            self.disk_changed_at = Some(self.now);
        }
        if fault.is_some() {
            self.matches.hinder_resuming();
        }
    }

    /// In a replay or a seating. A server whose identity is damaged refuses to start, which would end the run.
    fn flip_bit(&mut self) -> Checked {
        self.audit_disk()?;
        let files = self.disk.state().files();
        let paths = files.keys().filter(|path| match_of(path).is_some() && is_only_copy(&files, path));
        let Some(path) = self.rng.pick(&Vec::from_iter(paths)).copied() else { return Ok(()) };
        self.log(path.file_name());
        self.cover(Coverage::BitFlip);
        self.disk.state().flip_bit(path);
        let id = match_of(path).unwrap();
        if is_replay(path) {
            self.files.excuse(&id);
            self.matches.excuse(&id);
        } else {
            self.matches.excuse_resuming(&id);
        }
        self.audit_disk()
    }

    pub(super) async fn check_status(&mut self) -> Checked {
        let rooms = self.inspect(Sighting::of).await;
        until_idle().await;
        let mut status = self.server().status().await;
        if self.has_died() || self.server().is_stopping() {
            return Ok(());
        }
        match self.planted {
            Some(PlantedFault::StatusHidesTheDisk) => {
                status.recording = true;
                status.not_recording = None;
            }
            Some(PlantedFault::StatusMiscounts) => status.players += status.spectators,
            _ => {}
        }
        let files = self.disk.state().files();
        let matches = rooms.iter().flatten().filter(|sighting| !self.matches.is_excused(&sighting.id));
        let lines = self.players.iter().filter_map(|player| Some((player.line.as_ref()?, player.spectates)));
        let lines = lines.chain(self.left_lines.iter().map(|(line, spectates)| (line, *spectates)));
        let (spectators, players): (Vec<_>, Vec<_>) = lines.filter(|(line, _)| line.is_served()).partition(|it| it.1);
        let refuses_all = matches!(
            self.disk.state().fault,
            Some(DiskFault::Filling { .. } | DiskFault::ReadOnly | DiskFault::ReplaysForbidden)
        );
        let truth = StatusTruth {
            rooms: self.server().inspect(|_| ()).await.len(),
            players: players.len(),
            spectators: spectators.len(),
            unwritten: matches.map(|sighting| sighting.unwritten(&files)).max().unwrap_or_default(),
            is_disk_sound: self.is_disk_sound(),
            is_disk_unusable: refuses_all && self.is_disk_steady(),
        };
        if truth.is_disk_sound {
            self.cover(Coverage::StatusOnSoundDisk);
        } else if truth.is_disk_unusable {
            self.cover(Coverage::StatusOnUnusableDisk);
        }
        truth.check(&status)
    }
}
