//! A ban or a new join code that the server has confirmed is on the disk.

use std::collections::BTreeMap;
use std::time::Instant;

use skulk_host::ops::admin::{Answer, Command};
use skulk_protocol::Invite;

use super::data_folder;
use crate::caller::Caller;
use crate::disk::State;
use crate::violation::{Checked, ensure};

/// What the last command about each subject has led to.
#[derive(Default)]
pub struct SettingsAudit(BTreeMap<Subject, Outcome>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Ban(String),
    JoinCode,
}

enum Outcome {
    /// With no answer, or a refusal, the command may have been carried out or not.
    Asked(Instant),
    /// The file holds this text. If the disk was failing, the file's new name may not have been synced.
    Confirmed { text: String, is_synced: bool },
}

fn subject_of(command: &Command) -> Option<Subject> {
    match command {
        Command::Ban { player, .. } | Command::Unban { player } => Some(Subject::Ban(player.clone())),
        Command::Invite { .. } => Some(Subject::JoinCode),
        _ => None,
    }
}

impl SettingsAudit {
    pub fn asked(&mut self, caller: &Caller) {
        self.0.extend(subject_of(&caller.command).map(|subject| (subject, Outcome::Asked(caller.called_at))));
    }

    /// Gives whether the answer promises anything.
    pub fn answered(&mut self, caller: &Caller, answer: &Answer, was_disk_well: bool) -> bool {
        let text = match (&caller.command, answer) {
            (Command::Ban { player, .. }, Answer::Banned { .. }) => player.clone(),
            (_, Answer::Invite { invite, .. }) => match invite.parse::<Invite>().unwrap().code {
                Some(code) => code.to_string(),
                None => return false,
            },
            _ => return false,
        };
        let Some(outcome) = subject_of(&caller.command).and_then(|subject| self.0.get_mut(&subject)) else {
            return false;
        };
        let is_last = matches!(outcome, Outcome::Asked(then) if *then == caller.called_at);
        if is_last {
            *outcome = Outcome::Confirmed { text, is_synced: was_disk_well };
        }
        is_last
    }

    pub fn excuse_unsynced(&mut self) {
        self.0.retain(|_, outcome| matches!(outcome, Outcome::Confirmed { is_synced: true, .. }));
    }

    pub fn check(&self, disk: &State) -> Checked {
        for (subject, outcome) in &self.0 {
            let Outcome::Confirmed { text, .. } = outcome else { continue };
            let name = if *subject == Subject::JoinCode { "join-code" } else { "bans.toml" };
            let file = String::from_utf8_lossy(disk.read(&data_folder().join(name)).unwrap_or_default());
            ensure!(DestroyedFile, file.contains(text), "{name} lacks what was confirmed: {text}");
        }
        Ok(())
    }
}
