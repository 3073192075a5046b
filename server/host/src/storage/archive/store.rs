//! The files in the replays folder: their names, the seatings of unfinished matches, and deleting old replays.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use jiff::Timestamp;
use skulk_disk::{Access, Disk, File};
use skulk_replay::EXTENSION;
use skulk_room::{MatchId, Seating};

use super::health::{Obstacle, Trouble};
use crate::storage::data::{DataError, unwritable};
use crate::storage::replay_file;

const SEATING: &str = "seats";
/// A game, which resumes nothing, keeps one of these locked for each match that it is recording.
const LIVE_MARK: &str = "live";
/// Beside the replays folder, for what a stop could not write there.
const RESCUED: &str = "rescued";

/// Its methods use the disk.
#[derive(Clone)]
pub struct Store {
    pub disk: Disk,
    folder: PathBuf,
}

impl Store {
    /// A full disk does not stop a server from starting.
    pub fn open(disk: Disk, data: &Path) -> Result<Self, DataError> {
        let folder = data.join("replays");
        match disk.create_folder(&folder).and_then(|()| disk.check_writable(&folder)).map_err(unwritable(&folder)) {
            Ok(()) | Err(DataError::Full(_)) => Ok(Self { disk, folder }),
            Err(error) => Err(error),
        }
    }

    pub fn replay(&self, id: &MatchId) -> PathBuf {
        self.folder.join(format!("{id}.{EXTENSION}"))
    }

    pub fn open_replay(&self, id: &MatchId, access: Access) -> io::Result<Box<dyn File>> {
        self.disk.open(&self.replay(id), access)
    }

    pub fn replay_length(&self, id: &MatchId) -> io::Result<u64> {
        Ok(self.disk.metadata(&self.replay(id))?.length)
    }

    pub(super) fn has_seating(&self, id: &MatchId) -> io::Result<bool> {
        self.disk.exists(&self.seating(id))
    }

    fn seating(&self, id: &MatchId) -> PathBuf {
        self.folder.join(format!("{id}.{SEATING}"))
    }

    fn live_mark(&self, id: &MatchId) -> PathBuf {
        self.folder.join(format!("{id}.{LIVE_MARK}"))
    }

    /// The system unlocks it however the process ends. It is a file apart, since on Windows a lock keeps readers out.
    pub(super) fn mark_live(&self, id: &MatchId) -> io::Result<Box<dyn File>> {
        let mark = self.disk.open(&self.live_mark(id), Access::Create)?;
        mark.try_lock()?;
        Ok(mark)
    }

    pub(super) fn remove_live_mark(&self, id: &MatchId) {
        _ = self.disk.remove_file(&self.live_mark(id));
    }

    /// Closes the replays of games that were ended with no warning, as by a power cut or a Windows log-off.
    pub fn close_abandoned(&self) {
        for id in self.ids(LIVE_MARK).unwrap_or_default() {
            let Ok(mark) = self.disk.open(&self.live_mark(&id), Access::Read) else { continue };
            if mark.try_lock().is_ok() {
                self.close(&id);
            }
        }
    }

    /// Makes the folder again if it is gone, and gives whether it was.
    pub(super) fn restore_folder(&self) -> io::Result<bool> {
        if self.disk.exists(&self.folder)? {
            return Ok(false);
        }
        self.disk.create_folder(&self.folder)?;
        tracing::warn!("the replays folder was deleted or moved, and has been made again");
        Ok(true)
    }

    /// Finds what would keep a new replay out of the folder.
    pub(super) fn check(&self, reserve: u64) -> Result<(), Trouble> {
        self.restore_folder()?;
        self.disk.check_writable(&self.folder)?;
        let free = self.disk.free_bytes(&self.folder)?;
        if free > reserve {
            return Ok(());
        }
        let obstacle = if free == 0 { Obstacle::FullDisk } else { Obstacle::LowDisk };
        Err(Trouble { obstacle, detail: Some(format!("{free} bytes are free")) })
    }

    /// A second folder, for when this one cannot be written at a stop.
    pub(super) fn rescue(&self) -> io::Result<Self> {
        let rescue = self.rescued();
        self.disk.create_folder(&rescue.folder)?;
        Ok(rescue)
    }

    fn rescued(&self) -> Self {
        Self { disk: self.disk.clone(), folder: self.folder.with_file_name(RESCUED) }
    }

    /// Moves in what the last stop rescued. What cannot be moved waits for the next start.
    pub(super) fn take_back_rescued(&self) {
        let rescued = self.rescued();
        for id in [EXTENSION, SEATING].into_iter().flat_map(|kind| rescued.ids(kind).unwrap_or_default()) {
            if let Err(cause) = self.take_back(&rescued, &id) {
                tracing::warn!(r#match = %id, %cause, "its files stay in rescued/, and it is not resumed");
            }
        }
        _ = self.disk.remove_folder(&rescued.folder);
    }

    /// Only for a server that has the folder to itself.
    pub(super) fn remove_drafts(&self) {
        self.disk.remove_drafts(&self.folder);
    }

    /// While a match has a seating, it can be resumed.
    pub fn save_seating(&self, id: &MatchId, seating: &Seating) -> io::Result<()> {
        self.disk.replace_secret(&self.seating(id), &serde_json::to_vec(seating)?)
    }

    pub(super) fn remove_seating(&self, id: &MatchId) -> io::Result<()> {
        match self.disk.remove_file(&self.seating(id)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }

    /// The matches that a restart cut off, newest first. A seating that is damaged gives none.
    pub fn unfinished(&self) -> Vec<(MatchId, Option<Seating>)> {
        let ids = self.ids(SEATING).unwrap_or_else(|cause| {
            tracing::warn!(%cause, "the replays folder cannot be read, so no match is resumed");
            Vec::new()
        });
        let mut matches = Vec::new();
        for id in ids {
            if self.disk.exists(&self.rescued().replay(&id)).unwrap_or(true) {
                continue;
            }
            match self.disk.read(&self.seating(&id)) {
                Ok(bytes) => matches.push((id, serde_json::from_slice(&bytes).ok())),
                Err(cause) => tracing::warn!(r#match = %id, %cause, "its seating cannot be read, so it is not resumed"),
            }
        }
        matches.sort_by(|(a, _), (b, _)| b.cmp(a));
        matches
    }

    /// Ends a match for good. If the disk refuses, its seating or live mark stays, and the next start comes back to it.
    pub fn close(&self, id: &MatchId) {
        if let Err(cause) = replay_file::close(&self.disk, &self.replay(id)) {
            tracing::warn!(r#match = %id, %cause, "its replay could not be closed");
            if cause.may_pass() {
                return;
            }
        }
        _ = self.remove_seating(id);
        self.remove_live_mark(id);
    }

    /// Deletes the finished replays that a server named and wrote, and that have not changed since then.
    pub fn prune(&self, since: SystemTime) {
        for id in self.ids(EXTENSION).unwrap_or_default() {
            if self.is_expired(&id, since).unwrap_or(false) {
                let file = self.replay(&id);
                match self.disk.remove_file(&file) {
                    Ok(()) => tracing::info!(file = %file.display(), "deleted an old replay"),
                    Err(cause) => tracing::warn!(file = %file.display(), %cause, "an old replay could not be deleted"),
                }
            }
        }
    }

    fn is_expired(&self, id: &MatchId, since: SystemTime) -> Result<bool, replay_file::Error> {
        let file = self.replay(id);
        let is_old = self.disk.metadata(&file)?.modified.is_some_and(|modified| modified < since);
        // A server makes no links, so the host made this one.
        if !is_old || self.disk.link_target(&file)?.is_some() || self.has_seating(id)? {
            return Ok(false);
        }
        Ok(replay_file::open(&self.disk, &file)?.header().started == id.began().map(Timestamp::as_second))
    }

    /// Of the files that are named as the server names its own.
    fn ids(&self, extension: &str) -> io::Result<Vec<MatchId>> {
        let id = |path: PathBuf| {
            let id = MatchId(path.file_name()?.to_str()?.strip_suffix(extension)?.strip_suffix('.')?.to_owned());
            id.began().map(|_| id)
        };
        Ok(self.disk.list(&self.folder)?.into_iter().filter_map(id).collect())
    }

    /// Whether the match has gone on since it was rescued. A power cut can bring back a file that was moved before.
    fn is_ahead_of(&self, rescued: &Self, id: &MatchId) -> Result<bool, replay_file::Error> {
        if !self.disk.exists(&rescued.replay(id))? {
            return Ok(false);
        }
        match replay_file::good_end(&self.disk, &self.replay(id)) {
            Ok(ours) => Ok(ours.tick > replay_file::good_end(&self.disk, &rescued.replay(id))?.tick),
            Err(cause) if cause.may_pass() => Err(cause),
            Err(_) => Ok(false),
        }
    }

    /// The two folders may be on different disks.
    fn take_back(&self, rescued: &Self, id: &MatchId) -> Result<(), replay_file::Error> {
        let is_stale = self.is_ahead_of(rescued, id)?;
        if is_stale {
            tracing::info!(r#match = %id, "its replay has gone on since the copy in rescued/, which is deleted");
        }
        for (from, to) in [(rescued.seating(id), self.seating(id)), (rescued.replay(id), self.replay(id))] {
            if self.disk.exists(&from)? {
                if !is_stale {
                    self.disk.draft_copy(&from, &to)?.replace()?;
                }
                self.disk.remove_file(&from)?;
                self.disk.sync_name(&from);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use skulk_room::game::Game;
    use skulk_shared::Seed;

    use super::*;

    fn replay_of(seconds: u32) -> Vec<u8> {
        let mut game = Game::recorded(skulk_levels::parse("hall.toml", "map = 'P..'").unwrap().into(), Seed(1), None);
        (0..seconds * 60).for_each(|_| _ = game.step(&[]));
        game.take_replay()
    }

    #[test]
    fn of_a_replay_and_its_rescued_copy_the_one_with_more_play_is_kept() {
        let (short, long) = (replay_of(1), replay_of(3));
        let torn = [&short[..], &[0; 8192]].concat();
        for (ours, rescued) in [(&short, &long), (&torn, &long), (&long, &short), (&vec![0; 8192], &long)] {
            let data = tempfile::tempdir().unwrap();
            let store = Store::open(Disk::native(), data.path()).unwrap();
            let id = MatchId::new(Timestamp::UNIX_EPOCH, 1);
            fs::write(store.replay(&id), ours).unwrap();
            fs::write(store.rescue().unwrap().replay(&id), rescued).unwrap();
            store.take_back_rescued();
            assert_eq!(fs::read(store.replay(&id)).unwrap(), long);
            assert!(!store.rescued().folder.exists());
        }
    }
}
