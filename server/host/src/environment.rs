//! All that a server takes from outside, but for its connections: the disk, the date, chance and threads.
//!
//! The time comes from `tokio`, whose clock a simulation can hold.

use std::pin::Pin;
use std::time::{Instant, SystemTime};

use skulk_disk::Disk;
use skulk_shared::Seed;
use tokio::runtime::Builder;

pub type Task = Pin<Box<dyn Future<Output = ()> + Send>>;

pub trait Environment: Send + Sync {
    fn disk(&self) -> Disk;

    fn date(&self) -> SystemTime;

    /// Nobody can guess it.
    fn fresh_seed(&self) -> Seed;

    fn cores(&self) -> usize;

    /// Does one piece of work where it may block. It is called from a task.
    fn spawn_blocking(&self, work: Box<dyn FnOnce() + Send>);

    /// Runs a task on a thread of its own, so that it may block.
    fn spawn_thread(&self, task: Task);
}

/// The machine that the process runs on.
pub struct Native;

impl Environment for Native {
    fn disk(&self) -> Disk {
        Disk::native()
    }

    fn date(&self) -> SystemTime {
        SystemTime::now()
    }

    fn fresh_seed(&self) -> Seed {
        skulk_levels::fresh_seed()
    }

    fn cores(&self) -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    fn spawn_blocking(&self, work: Box<dyn FnOnce() + Send>) {
        tokio::task::spawn_blocking(work);
    }

    fn spawn_thread(&self, task: Task) {
        std::thread::spawn(move || {
            let runtime = Builder::new_current_thread().enable_time().build();
            runtime.expect("a runtime with only timers asks nothing of the system").block_on(task);
        });
    }
}

/// Use it in place of [`Instant::now`].
pub fn now() -> Instant {
    tokio::time::Instant::now().into_std()
}
