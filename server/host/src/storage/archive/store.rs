//! The files in the replays folder: their names, the seatings of unfinished matches, and deleting old replays.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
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
    folder: PathBuf,
}

impl Store {
    /// A full disk does not stop a server from starting.
    pub fn open(data: &Path) -> Result<Self, DataError> {
        let folder = data.join("replays");
        match fs::create_dir_all(&folder).and_then(|()| check_writable(&folder)).map_err(unwritable(&folder)) {
            Ok(()) | Err(DataError::Full(_)) => Ok(Self { folder }),
            Err(error) => Err(error),
        }
    }

    pub fn replay(&self, id: &MatchId) -> PathBuf {
        self.folder.join(format!("{id}.{EXTENSION}"))
    }

    pub(super) fn seating(&self, id: &MatchId) -> PathBuf {
        self.folder.join(format!("{id}.{SEATING}"))
    }

    fn live_mark(&self, id: &MatchId) -> PathBuf {
        self.folder.join(format!("{id}.{LIVE_MARK}"))
    }

    /// The system unlocks it however the process ends. It is a file apart, since on Windows a lock keeps readers out.
    pub(super) fn mark_live(&self, id: &MatchId) -> io::Result<File> {
        let mark = File::create(self.live_mark(id))?;
        mark.lock()?;
        Ok(mark)
    }

    pub(super) fn remove_live_mark(&self, id: &MatchId) {
        _ = fs::remove_file(self.live_mark(id));
    }

    /// Closes the replays of games that were ended with no warning, as by a power cut or a Windows log-off.
    pub fn close_abandoned(&self) {
        for id in Vec::from_iter(self.ids(LIVE_MARK)) {
            let Ok(mark) = File::open(self.live_mark(&id)) else { continue };
            if mark.try_lock().is_ok() {
                self.close(&id);
            }
        }
    }

    /// Makes the folder again if it is gone, and gives whether it was.
    pub(super) fn restore_folder(&self) -> io::Result<bool> {
        if self.folder.exists() {
            return Ok(false);
        }
        fs::create_dir_all(&self.folder)?;
        tracing::warn!("the replays folder was deleted or moved, and has been made again");
        Ok(true)
    }

    /// Finds what would keep a new replay out of the folder.
    pub(super) fn check(&self, reserve: u64) -> Result<(), Trouble> {
        self.restore_folder()?;
        check_writable(&self.folder)?;
        let free = fs4::available_space(&self.folder)?;
        if free > reserve {
            return Ok(());
        }
        let obstacle = if free == 0 { Obstacle::FullDisk } else { Obstacle::LowDisk };
        Err(Trouble { obstacle, detail: Some(format!("{free} bytes are free")) })
    }

    /// A second folder, for when this one cannot be written at a stop.
    pub(super) fn rescue(&self) -> io::Result<Self> {
        let rescue = self.rescued();
        fs::create_dir_all(&rescue.folder)?;
        Ok(rescue)
    }

    fn rescued(&self) -> Self {
        Self { folder: self.folder.with_file_name(RESCUED) }
    }

    /// Moves in what the last stop rescued. What cannot be moved waits for the next start.
    pub(super) fn take_back_rescued(&self) {
        let rescued = self.rescued();
        for id in Vec::from_iter(rescued.ids(EXTENSION).chain(rescued.ids(SEATING))) {
            let moved = move_file(&rescued.seating(&id), &self.seating(&id))
                .and_then(|()| move_file(&rescued.replay(&id), &self.replay(&id)));
            if let Err(cause) = moved {
                tracing::warn!(r#match = %id, %cause, "its files stay in rescued/, and it is not resumed");
            }
        }
        _ = fs::remove_dir(&rescued.folder);
    }

    /// Only for a server that has the folder to itself.
    pub(super) fn remove_drafts(&self) {
        skulk_disk::remove_drafts(&self.folder);
    }

    /// While a match has a seating, it can be resumed.
    pub fn save_seating(&self, id: &MatchId, seating: &Seating) -> io::Result<()> {
        skulk_disk::replace_secret(&self.seating(id), &serde_json::to_vec(seating)?)
    }

    pub(super) fn remove_seating(&self, id: &MatchId) -> io::Result<()> {
        match fs::remove_file(self.seating(id)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }

    /// The matches that a restart cut off, newest first. A seating that is damaged gives none.
    pub fn unfinished(&self) -> Vec<(MatchId, Option<Seating>)> {
        let mut matches = Vec::new();
        for id in self.ids(SEATING).filter(|id| !self.rescued().replay(id).exists()) {
            match fs::read(self.seating(&id)) {
                Ok(bytes) => matches.push((id, serde_json::from_slice(&bytes).ok())),
                Err(cause) => tracing::warn!(r#match = %id, %cause, "its seating cannot be read, so it is not resumed"),
            }
        }
        matches.sort_by(|(a, _), (b, _)| b.cmp(a));
        matches
    }

    /// Ends a match for good. If the disk refuses, its seating or live mark stays, and the next start comes back to it.
    pub fn close(&self, id: &MatchId) {
        if let Err(cause) = replay_file::close(&self.replay(id)) {
            tracing::warn!(r#match = %id, %cause, "its replay could not be closed");
            if cause.may_pass() {
                return;
            }
        }
        _ = self.remove_seating(id);
        self.remove_live_mark(id);
    }

    /// Deletes the finished replays that a server named and wrote, and that have not changed for this long.
    pub fn prune(&self, age: Duration) {
        for id in self.ids(EXTENSION) {
            let file = self.replay(&id);
            if is_older(&file, age) && !self.seating(&id).exists() && is_replay_of(&file, &id) {
                match fs::remove_file(&file) {
                    Ok(()) => tracing::info!(file = %file.display(), "deleted an old replay"),
                    Err(cause) => tracing::warn!(file = %file.display(), %cause, "an old replay could not be deleted"),
                }
            }
        }
    }

    /// Of the files that are named as the server names its own.
    fn ids(&self, extension: &str) -> impl Iterator<Item = MatchId> {
        let names = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
        names.filter_map(move |name| {
            let id = MatchId(name.to_str()?.strip_suffix(extension)?.strip_suffix('.')?.to_owned());
            id.began().map(|_| id)
        })
    }
}

/// If there is one. The two may be on different disks.
fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    if !from.exists() {
        return Ok(());
    }
    skulk_disk::Draft::copy_of(from, to)?.replace()?;
    fs::remove_file(from)
}

/// A link is somebody's own, whatever it points at.
fn is_older(file: &Path, age: Duration) -> bool {
    let written = file.symlink_metadata().ok().filter(fs::Metadata::is_file).and_then(|about| about.modified().ok());
    written.and_then(|then| then.elapsed().ok()).is_some_and(|old| old > age)
}

fn is_replay_of(file: &Path, id: &MatchId) -> bool {
    crate::storage::replay_file::open(file)
        .is_ok_and(|replay| replay.header().started == id.began().map(Timestamp::as_second))
}

/// It writes nothing, so that an idle server lets its disk rest.
#[cfg(unix)]
fn check_writable(folder: &Path) -> io::Result<()> {
    use rustix::fs::Access;
    // The final dot makes a file that has the folder's name an error.
    Ok(rustix::fs::access(folder.join("."), Access::WRITE_OK | Access::EXEC_OK)?)
}

#[cfg(not(unix))]
fn check_writable(folder: &Path) -> io::Result<()> {
    skulk_disk::Draft::new(&folder.join("probe")).map(drop)
}
