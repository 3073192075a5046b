//! The replays folder. One thread writes to it, so that no tick waits for the disk.
//!
//! What cannot be written now is held in memory, within a bound, and written as soon as it can be. [`Health`] is the
//! one account of that, for the log, `status` and the metrics.

mod health;
mod live_replay;
mod store;
mod writer;

use std::path::Path;
use std::sync::Arc;

pub use health::{Health, Obstacle};
use skulk_disk::Disk;
use skulk_room::{MatchId, Record};
pub use store::Store;
use tokio::sync::{mpsc, oneshot};

use self::writer::{Job, Writer};
use super::data::DataError;
use crate::{Environment, Mode, Settings};

/// For a game that starts: makes whole the replays that an earlier one had no time to close.
pub fn close_abandoned_replays(data: &Path) {
    if let Ok(store) = Store::open(Disk::native(), data) {
        store.close_abandoned();
    }
}

pub struct Archive {
    pub store: Store,
    pub health: Arc<Health>,
    jobs: mpsc::UnboundedSender<Job>,
}

impl Archive {
    pub fn open(environment: &dyn Environment, settings: &Settings) -> Result<Self, DataError> {
        let store = Store::open(environment.disk(), &settings.data)?;
        if settings.mode == Mode::Dedicated {
            store.remove_drafts();
        }
        store.take_back_rescued();
        let health = Arc::new(Health::default());
        let writer = Writer::new(store.clone(), health.clone(), settings);
        let (jobs, queue) = mpsc::unbounded_channel();
        environment.spawn_thread(Box::pin(writer.run(queue)));
        Ok(Self { store, health, jobs })
    }

    pub fn record(&self, id: MatchId, record: Record) {
        self.send(Job::of(id, record, &self.health));
    }

    /// What is recorded next follows this many bytes of the match's file.
    pub fn resume(&self, id: MatchId, length: u64) {
        self.send(Job::Resume(id, length));
    }

    /// Ends the replay of a match whose room is gone.
    pub fn close(&self, id: MatchId) {
        self.send(Job::Close(id));
    }

    /// Answers once the match's replay has been tried, with whether all of it is in its file.
    pub fn is_written(&self, id: MatchId) -> oneshot::Receiver<bool> {
        let (answer, answered) = oneshot::channel();
        self.send(Job::IsWritten(id, answer));
        answered
    }

    /// For a server that stops: writes all that is held, even into the disk's reserve, and then answers.
    pub fn finish(&self) -> oneshot::Receiver<()> {
        let (done, wait) = oneshot::channel();
        self.send(Job::Finish(done));
        wait
    }

    fn send(&self, job: Job) {
        // A writer that has died shows as a disk that does not answer.
        _ = self.jobs.send(job);
    }
}
