//! The replays folder. One thread writes to it, so that no tick waits for the disk.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use skulk_replay::EXTENSION;
use tokio::sync::oneshot;

use super::data::{DataError, draft, unwritable};
use super::room::{MatchId, Record, Seating};
use super::{Mode, Settings};
use crate::game::Game;

const SEATING: &str = "seats";
const SPACE_CHECK: Duration = Duration::from_secs(2);
const PRUNING: Duration = Duration::from_secs(60 * 60);

enum Job {
    Record(MatchId, Record),
    /// Ends the replay of a match whose room is gone.
    Close(MatchId),
    Answer(oneshot::Sender<()>),
}

pub struct Archive {
    shelf: Arc<Shelf>,
    jobs: mpsc::Sender<Job>,
}

struct Shelf {
    folder: PathBuf,
    recording: AtomicBool,
}

impl Shelf {
    fn path(&self, id: &MatchId, extension: &str) -> PathBuf {
        self.folder.join(format!("{id}.{extension}"))
    }

    fn files(&self, extension: &str) -> impl Iterator<Item = PathBuf> {
        let paths = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter(move |path| path.extension().is_some_and(|end| end == extension))
    }

    fn seat(&self, id: &MatchId, seating: &Seating) -> io::Result<()> {
        let path = self.path(id, SEATING);
        Ok(draft(&path, &serde_json::to_string(seating)?)?.persist(path).map(drop)?)
    }

    fn close(&self, id: &MatchId) {
        if let Err(error) = skulk_replay::close_file(&self.path(id, EXTENSION)) {
            tracing::warn!(r#match = %id, "its replay could not be closed: {error}");
        }
        _ = fs::remove_file(self.path(id, SEATING));
    }
}

impl Archive {
    pub fn open(settings: &Settings) -> Result<Self, DataError> {
        let folder = settings.data.join("replays");
        match fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder)).map_err(unwritable(&folder)) {
            Ok(_) | Err(DataError::Full(_)) => {}
            Err(error) => return Err(error),
        }
        let shelf = Arc::new(Shelf { folder, recording: true.into() });
        let mut clerk = Clerk { shelf: shelf.clone(), settings: settings.clone(), cut: HashSet::new() };
        clerk.check_space();
        let (jobs, queue) = mpsc::channel();
        std::thread::spawn(move || clerk.work(&queue));
        Ok(Self { shelf, jobs })
    }

    pub fn record(&self, id: MatchId, record: Record) {
        _ = self.jobs.send(Job::Record(id, record));
    }

    pub fn close(&self, id: MatchId) {
        _ = self.jobs.send(Job::Close(id));
    }

    /// Waits until all that was handed in has been written.
    pub async fn settled(&self) {
        let (done, wait) = oneshot::channel();
        _ = self.jobs.send(Job::Answer(done));
        _ = wait.await;
    }

    pub fn is_recording(&self) -> bool {
        self.shelf.recording.load(Ordering::Relaxed)
    }

    pub fn path(&self, id: &MatchId) -> PathBuf {
        self.shelf.path(id, EXTENSION)
    }

    /// The matches that a restart cut off, newest first. It reads the disk.
    pub fn unfinished(&self) -> Vec<(MatchId, Seating)> {
        let read = |path: PathBuf| {
            let id = MatchId(path.file_stem()?.to_str()?.to_owned());
            let seating = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
            if seating.is_none() {
                tracing::warn!(r#match = %id, "its seating is damaged, so it cannot be resumed");
                self.close(id.clone());
            }
            Some((id, seating?))
        };
        let mut matches: Vec<_> = self.shelf.files(SEATING).filter_map(read).collect();
        matches.sort_by(|(a, _), (b, _)| b.cmp(a));
        matches
    }

    /// If resuming is what brings the server down, the next start must not try again. A room that lives clears it.
    pub fn mark_tried(&self, id: &MatchId, seating: &Seating) {
        _ = self.shelf.seat(id, &Seating { tried: true, ..seating.clone() });
    }

    /// Simulates a match again from its replay, or else closes that. It blocks for as long as it takes.
    pub fn resume(&self, id: &MatchId, seating: &Seating) -> Result<Game, String> {
        let resumed = if seating.tried {
            Err("the last attempt did not finish".to_owned())
        } else {
            Game::resume(&self.path(id)).map_err(|error| error.to_string())
        };
        resumed.inspect_err(|_| self.shelf.close(id))
    }
}

struct Clerk {
    shelf: Arc<Shelf>,
    settings: Settings,
    /// Matches that have lost a part of their replay, after which the rest would be no use.
    cut: HashSet<MatchId>,
}

impl Clerk {
    fn work(&mut self, jobs: &mpsc::Receiver<Job>) {
        let (mut next_check, mut next_pruning) = (Instant::now(), Instant::now());
        loop {
            let now = Instant::now();
            if now >= next_check {
                self.check_space();
                next_check = now + SPACE_CHECK;
            }
            if let Some(age) = self.settings.keep_replays.filter(|_| now >= next_pruning) {
                self.prune(age);
                next_pruning = now + PRUNING;
            }
            match jobs.recv_timeout(SPACE_CHECK) {
                Ok(Job::Record(id, record)) => self.record(id, record),
                Ok(Job::Close(id)) if !self.cut.remove(&id) => self.shelf.close(&id),
                Ok(Job::Answer(done)) => _ = done.send(()),
                Ok(Job::Close(_)) | Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn record(&mut self, id: MatchId, record: Record) {
        let written = match record {
            Record::Finish => {
                self.cut.remove(&id);
                _ = fs::remove_file(self.shelf.path(&id, SEATING));
                return;
            }
            _ if self.cut.contains(&id) => return,
            _ if !self.shelf.recording.load(Ordering::Relaxed) => Err(io::ErrorKind::StorageFull.into()),
            Record::Append(bytes) => append(&self.shelf.path(&id, EXTENSION), &bytes),
            Record::Seat(seating) if self.settings.mode == Mode::Dedicated => self.shelf.seat(&id, &seating),
            Record::Seat(_) => Ok(()),
        };
        if let Err(error) = written {
            tracing::warn!(r#match = %id, "play goes on, but is not being recorded: {error}");
            _ = fs::remove_file(self.shelf.path(&id, SEATING));
            self.cut.insert(id);
        }
    }

    fn check_space(&mut self) {
        let free = fs4::available_space(&self.shelf.folder).unwrap_or(0);
        let enough = free > self.settings.disk_reserve;
        match (self.shelf.recording.swap(enough, Ordering::Relaxed), enough) {
            (true, false) => tracing::warn!(free_bytes = free, "the disk is nearly full, so recording has stopped"),
            (false, true) => tracing::info!("the disk has room again, and new matches are recorded"),
            _ => {}
        }
    }

    fn prune(&self, age: Duration) {
        for replay in self.shelf.files(EXTENSION).filter(|replay| !replay.with_extension(SEATING).exists()) {
            let written = replay.metadata().and_then(|about| about.modified()).ok();
            if written.and_then(|then| then.elapsed().ok()).is_some_and(|old| old > age)
                && fs::remove_file(&replay).is_ok()
            {
                tracing::info!(file = ?replay, "deleted an old replay");
            }
        }
    }
}

/// No file stays open, so that a thousand rooms need no more descriptors than one.
fn append(path: &Path, bytes: &[u8]) -> io::Result<()> {
    File::options().append(true).create(true).open(path)?.write_all(bytes)
}
