//! The archive's thread: it writes what rooms record, and tries again what the disk refused.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use skulk_disk::File;
use skulk_room::{MatchId, Record, Seating};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, timeout_at};

use super::health::{Health, Obstacle, Trouble};
use super::live_replay::{LiveReplay, WriteError};
use super::store::Store;
use crate::{Mode, Settings};

/// How often the disk and every match's files are looked at.
const SWEEP: Duration = Duration::from_secs(2);
/// With more matches than this, files are opened for each write, so that a thousand rooms need no more descriptors.
const MOST_OPEN_FILES: usize = 128;

pub enum Job {
    Record(MatchId, Record),
    /// There was no room in memory for the match's next bytes.
    Overflow(MatchId),
    Resume(MatchId, u64),
    Close(MatchId),
    IsWritten(MatchId, oneshot::Sender<bool>),
    Finish(oneshot::Sender<()>),
}

impl Job {
    /// The bytes count as held from now on, so that a writer that is stuck cannot fill the memory.
    pub fn of(id: MatchId, record: Record, health: &Health) -> Self {
        match &record {
            Record::Append(bytes) if !health.hold(bytes.len()) => Self::Overflow(id),
            _ => Self::Record(id, record),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Playing,
    /// Its last bytes hold its closing mark.
    Ended,
    /// Its room is gone, and it has no closing mark.
    Orphaned,
}

/// A match that is on, or that has not all been written.
struct Entry {
    /// None once it is lost.
    recording: Option<LiveReplay>,
    seating: Option<Seating>,
    is_seating_saved: bool,
    /// In place of a seating, where matches are not resumed.
    live_mark: Option<Box<dyn File>>,
    progress: Progress,
    /// Why its last write failed.
    trouble: Option<Trouble>,
}

pub struct Writer {
    store: Store,
    health: Arc<Health>,
    reserve: u64,
    keeps_seatings: bool,
    entries: BTreeMap<MatchId, Entry>,
    /// The entries that have changed since they were last written.
    changed: BTreeSet<MatchId>,
    /// The matches that go on with no replay, by their room's decision.
    over_quota: BTreeSet<MatchId>,
    /// What the last sweep found wrong with the folder or its disk.
    disk_trouble: Option<Trouble>,
    /// The same, or else the first trouble of any entry.
    trouble: Option<Trouble>,
}

impl Writer {
    pub fn new(store: Store, health: Arc<Health>, settings: &Settings) -> Self {
        let mut writer = Self {
            store,
            health,
            reserve: settings.disk_reserve,
            keeps_seatings: settings.mode == Mode::Dedicated,
            entries: BTreeMap::new(),
            changed: BTreeSet::new(),
            over_quota: BTreeSet::new(),
            disk_trouble: None,
            trouble: None,
        };
        writer.sweep();
        writer
    }

    /// It blocks, and needs a thread of its own.
    pub async fn run(mut self, mut jobs: mpsc::UnboundedReceiver<Job>) {
        let mut next_sweep = Instant::now() + SWEEP;
        let mut batch = Vec::new();
        while timeout_at(next_sweep, jobs.recv_many(&mut batch, usize::MAX)).await != Ok(0) {
            batch.drain(..).for_each(|job| self.take(job));
            if Instant::now() >= next_sweep {
                self.sweep();
                next_sweep = Instant::now() + SWEEP;
            } else {
                self.write_changed();
            }
        }
    }

    fn take(&mut self, job: Job) {
        match job {
            Job::Record(id, Record::Append(bytes)) => match &mut self.change(id).recording {
                Some(recording) => recording.hold(&bytes),
                None => self.health.release(bytes.len()),
            },
            Job::Record(id, Record::Seat(seating)) if self.keeps_seatings => {
                let entry = self.change(id);
                entry.is_seating_saved &= entry.seating.as_ref() == Some(&seating);
                entry.seating = Some(seating);
            }
            Job::Record(_, Record::Seat(_)) => {}
            Job::Record(id, Record::OverQuota) => {
                self.over_quota.insert(id);
                self.health.count_loss();
            }
            Job::Record(id, Record::Finish) | Job::Close(id) if self.over_quota.contains(&id) => {
                self.over_quota.remove(&id);
            }
            Job::Record(id, Record::Finish) => self.change(id).progress = Progress::Ended,
            Job::Close(id) => self.change(id).progress = Progress::Orphaned,
            Job::Resume(id, length) => {
                let recording = LiveReplay::resumed(self.store.disk.clone(), self.store.replay(&id), length);
                self.change(id).recording = Some(recording);
            }
            Job::Overflow(id) => {
                self.change(id.clone());
                self.lose(&id, "more was held in memory than the limit allows");
            }
            Job::IsWritten(id, answer) => {
                self.write_changed();
                _ = answer.send(!self.entries.contains_key(&id));
            }
            Job::Finish(done) => {
                self.finish();
                _ = done.send(());
            }
        }
    }

    fn change(&mut self, id: MatchId) -> &mut Entry {
        self.changed.insert(id.clone());
        self.entries.entry(id).or_insert_with_key(|id| Entry {
            recording: Some(LiveReplay::new(self.store.disk.clone(), self.store.replay(id))),
            seating: None,
            is_seating_saved: false,
            live_mark: if self.keeps_seatings { None } else { self.store.mark_live(id).ok() },
            progress: Progress::Playing,
            trouble: None,
        })
    }

    fn sweep(&mut self) {
        self.disk_trouble = self.store.check(self.reserve).err();
        for (id, entry) in &mut self.entries {
            entry.is_seating_saved &= self.store.has_seating(id).unwrap_or(false);
            entry.trouble = None;
            self.changed.insert(id.clone());
        }
        self.trouble = self.disk_trouble.clone();
        self.write_changed();
    }

    /// Whatever has failed waits for the next sweep.
    fn write_changed(&mut self) {
        let is_low = self.disk_trouble.as_ref().is_some_and(|trouble| trouble.obstacle == Obstacle::LowDisk);
        for id in std::mem::take(&mut self.changed) {
            let entry = &self.entries[&id];
            if entry.recording.is_none() || (!is_low && entry.trouble.is_none()) {
                self.write(&id);
            }
        }
        let over_quota = (!self.over_quota.is_empty()).then(|| Obstacle::OverQuota.into());
        self.health.report(self.trouble.clone().or(over_quota));
    }

    fn finish(&mut self) {
        self.changed.clear();
        for id in Vec::from_iter(self.entries.keys().cloned()) {
            self.write(&id);
        }
        for (id, entry) in &mut self.entries {
            if entry.trouble.is_none() || entry.recording.is_none() {
                continue;
            }
            match self.store.rescue().map_err(WriteError::from).and_then(|rescue| entry.copy_to(id, &rescue)) {
                Ok(()) => tracing::warn!(r#match = %id, "its files wait in rescued/ for the next start"),
                Err(cause) => tracing::error!(r#match = %id, %cause, "{} is lost", entry.unwritten()),
            }
        }
        // It is slow, and so comes last. The machine may be switched off next.
        for (id, entry) in self.entries.iter().filter(|(_, entry)| entry.trouble.is_none()) {
            if let Some(Err(cause)) = entry.recording.as_ref().map(LiveReplay::sync) {
                tracing::warn!(r#match = %id, %cause, "a power cut could cost the last of its replay");
            }
        }
    }

    fn write(&mut self, id: &MatchId) {
        let keeps_files_open = self.entries.len() <= MOST_OPEN_FILES;
        let Some(entry) = self.entries.get_mut(id) else { return };
        let held = entry.held_bytes();
        let written = entry.write(id, &self.store);
        self.health.release(held - entry.held_bytes());
        if let Some(recording) = entry.recording.as_mut().filter(|_| !keeps_files_open) {
            recording.close_file();
        }
        entry.trouble = match written {
            Ok(()) if entry.progress != Progress::Playing => return drop(self.entries.remove(id)),
            Ok(()) => entry.recording.is_none().then(|| Obstacle::LostReplay.into()),
            Err(WriteError::Disk(_)) if self.store.restore_folder().unwrap_or(false) => return self.write(id),
            Err(WriteError::Disk(error)) => Some(error.into()),
            Err(WriteError::Lost(why)) => {
                self.lose(id, why);
                return self.write(id);
            }
        };
        self.trouble = self.trouble.take().or_else(|| entry.trouble.clone());
    }

    /// What is in the file stays there.
    fn lose(&mut self, id: &MatchId, cause: &str) {
        if let Some(recording) = self.entries.get_mut(id).and_then(|entry| entry.recording.take()) {
            tracing::error!(r#match = %id, cause, "play goes on, but the rest of its replay is lost");
            self.health.release(recording.held_bytes());
            self.health.count_loss();
        }
    }
}

impl Entry {
    fn held_bytes(&self) -> usize {
        self.recording.as_ref().map_or(0, LiveReplay::held_bytes)
    }

    /// What a stop would lose of it now.
    fn unwritten(&self) -> &'static str {
        if self.held_bytes() > 0 { "the last of its replay" } else { "the latest change to its seating" }
    }

    fn copy_to(&mut self, id: &MatchId, store: &Store) -> Result<(), WriteError> {
        if let Some(recording) = &mut self.recording {
            recording.copy_to(&store.replay(id))?;
        }
        if let Some(seating) = self.seating.as_ref().filter(|_| self.progress == Progress::Playing) {
            store.save_seating(id, seating)?;
        }
        Ok(())
    }

    /// The seating comes after the bytes, and goes only when the last of them are safe.
    fn write(&mut self, id: &MatchId, store: &Store) -> Result<(), WriteError> {
        let Some(recording) = &mut self.recording else { return self.forget(id, store) };
        recording.write()?;
        match (self.progress, &self.seating) {
            (Progress::Playing, Some(seating)) if !self.is_seating_saved => {
                store.save_seating(id, seating)?;
                self.is_seating_saved = true;
            }
            (Progress::Playing, _) => {}
            (Progress::Ended, _) => {
                recording.sync()?;
                self.forget(id, store)?;
            }
            (Progress::Orphaned, _) => store.close(id),
        }
        Ok(())
    }

    /// No later start will come back to the match.
    fn forget(&mut self, id: &MatchId, store: &Store) -> Result<(), WriteError> {
        if self.live_mark.take().is_some() {
            store.remove_live_mark(id);
        }
        Ok(store.remove_seating(id)?)
    }
}

#[cfg(test)]
mod tests;
