//! A ban or a new join code that the server has confirmed is on the disk, whatever happens next.

use std::collections::BTreeSet;

use skulk_host::ops::admin::{Answer, Command};
use skulk_protocol::{Invite, JoinCode};

use super::data_folder;
use crate::disk::State;
use crate::violation::{Checked, ensure};

#[derive(Default)]
pub struct SettingsAudit {
    bans: BTreeSet<String>,
    /// Nothing is known of these, since commands that are on their way together may arrive in any order.
    unbanned: BTreeSet<String>,
    code: Option<JoinCode>,
    codes_asked_for: u32,
}

impl SettingsAudit {
    pub fn asked(&mut self, command: &Command) {
        match command {
            Command::Unban { player } => _ = self.unbanned.insert(player.clone()),
            Command::Invite { .. } => self.codes_asked_for += 1,
            _ => {}
        }
    }

    /// Only for a command that the disk did not hinder. Gives whether the answer promises anything.
    pub fn answered(&mut self, command: &Command, answer: &Answer) -> bool {
        match (command, answer) {
            (Command::Ban { player, .. }, Answer::Banned { .. }) => _ = self.bans.insert(player.clone()),
            (_, Answer::Invite { invite, .. }) => self.code = invite.parse::<Invite>().unwrap().code,
            _ => return false,
        }
        true
    }

    pub fn check(&self, disk: &State) -> Checked {
        let text = |name| String::from_utf8_lossy(disk.read(&data_folder().join(name)).unwrap_or_default());
        for banned in self.bans.difference(&self.unbanned) {
            ensure!(DestroyedFile, text("bans.toml").contains(banned), "the ban of {banned} is gone");
        }
        if let Some(code) = self.code.as_ref().filter(|_| self.codes_asked_for == 1) {
            ensure!(DestroyedFile, text("join-code").trim() == code.to_string(), "the new join code is gone");
        }
        Ok(())
    }
}
