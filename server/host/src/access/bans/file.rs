//! `bans.toml`, which both the server and its host write. It is read afresh before each change. These methods block.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use skulk_disk::Disk;

use super::document::Mistake;
use super::{Ban, BanList, bans_of};

#[derive(Debug, thiserror::Error)]
pub enum BanError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error("{} has a mistake on {cause}; mend it first", path.display())]
    Mistake { path: PathBuf, cause: Mistake },
    #[error("{0}")]
    NoSuchBan(String),
}

pub struct BanFile {
    disk: Disk,
    path: PathBuf,
    /// As the file last was without a mistake.
    list: BanList,
    /// What the log was last told is wrong with it.
    reported: Option<String>,
}

impl BanFile {
    pub fn open(disk: Disk, path: PathBuf) -> Result<Self, BanError> {
        let mut file = Self { disk, path, list: BanList::empty(), reported: None };
        file.reload()?;
        Ok(file)
    }

    pub fn bans(&self) -> &[Ban] {
        &self.list.bans
    }

    pub fn add(&mut self, ban: &Ban) -> Result<(), BanError> {
        self.reload_if_there()?;
        self.write(self.list.with(ban))
    }

    /// Lifts each ban of this name, key or address, and gives them.
    pub fn lift(&mut self, label: &str) -> Result<Vec<Ban>, BanError> {
        self.reload_if_there()?;
        let lifted = bans_of(self.bans(), label).map_err(BanError::NoSuchBan)?;
        self.write(self.list.without(&lifted))?;
        Ok(lifted)
    }

    /// Logs each fault once.
    pub fn reload_and_warn(&mut self) {
        let fault = self.reload().err().map(|error| error.to_string());
        if let Some(cause) = fault.as_ref().filter(|_| fault != self.reported) {
            tracing::warn!(cause, "the bans stay as they were");
        }
        self.reported = fault;
    }

    /// A file that has been deleted lifts no ban. The next change writes it again.
    pub fn reload_if_there(&mut self) -> Result<(), BanError> {
        match self.reload() {
            Err(BanError::Unreadable { cause, .. }) if cause.kind() == ErrorKind::NotFound => Ok(()),
            other => other,
        }
    }

    fn reload(&mut self) -> Result<(), BanError> {
        let path = self.path.clone();
        let text = self.disk.read_text(&path).map_err(|cause| BanError::Unreadable { path: path.clone(), cause })?;
        if text != self.list.text {
            let had_bans = !self.bans().is_empty();
            self.list = BanList::parse(text).map_err(|cause| BanError::Mistake { path, cause })?;
            if had_bans && self.bans().is_empty() {
                tracing::warn!("bans.toml has been emptied, so nobody is banned");
            } else if !self.bans().is_empty() {
                tracing::info!(bans = self.bans().len(), "read the bans");
            }
        }
        Ok(())
    }

    /// A change is on the disk before it takes effect.
    fn write(&mut self, changed: Result<BanList, Mistake>) -> Result<(), BanError> {
        let path = self.path.clone();
        let list = changed.map_err(|cause| BanError::Mistake { path: path.clone(), cause })?;
        self.disk.replace_secret(&path, list.text.as_bytes()).map_err(|cause| BanError::Unwritable { path, cause })?;
        self.list = list;
        Ok(())
    }
}
