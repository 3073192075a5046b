//! What one server process runs on. Its threads are tasks here, so one seed decides the order of everything.

use std::future::poll_fn;
use std::sync::Mutex;
use std::task::Poll;
use std::time::{Duration, SystemTime};

use skulk_disk::Disk;
use skulk_host::test_hooks::{Environment, Task};
use skulk_shared::{Rng, Seed};
use tokio::time::sleep;

use crate::disk::{DiskFault, SimulatedDisk};
use crate::run::PlantedFault;

pub struct Machine {
    pub disk: SimulatedDisk,
    pub rng: Mutex<Rng>,
    pub planted: Option<PlantedFault>,
}

impl Machine {
    fn roll(&self, bound: u32) -> u32 {
        self.rng.lock().unwrap().below(bound)
    }
}

impl Environment for Machine {
    fn disk(&self) -> Disk {
        self.disk.mount()
    }

    fn date(&self) -> SystemTime {
        self.disk.state().date
    }

    fn fresh_seed(&self) -> Seed {
        Seed(self.roll(u32::MAX).into())
    }

    fn cores(&self) -> usize {
        2
    }

    /// Some work is slow, so that other things happen while a match is loaded or resumed.
    fn spawn_blocking(&self, work: Box<dyn FnOnce() + Send>) {
        let longest = if self.roll(8) == 0 { 600 } else { 20 };
        let delay = Duration::from_millis(self.roll(longest).into());
        let disk = self.disk.clone();
        tokio::spawn(async move {
            sleep(delay).await;
            until_unstalled(&disk).await;
            disk.allow_calls(work);
        });
    }

    fn spawn_thread(&self, mut task: Task) {
        let disk = self.disk.clone();
        let writes_late = self.planted == Some(PlantedFault::WritesLate);
        let is_held_up = move |disk: &SimulatedDisk| is_stalled(disk) || writes_late && is_off_beat(disk);
        tokio::spawn(async move {
            loop {
                let has_ended = poll_fn(|context| {
                    if is_held_up(&disk) {
                        Poll::Ready(false)
                    } else {
                        disk.allow_calls(|| task.as_mut().poll(context)).map(|()| true)
                    }
                });
                if has_ended.await {
                    return;
                }
                sleep(STALL_CHECK).await;
            }
        });
    }
}

const STALL_CHECK: Duration = Duration::from_millis(50);

fn is_stalled(disk: &SimulatedDisk) -> bool {
    disk.state().fault == Some(DiskFault::Stalled)
}

/// True for three seconds in every four.
fn is_off_beat(disk: &SimulatedDisk) -> bool {
    !disk.state().date.duration_since(SystemTime::UNIX_EPOCH).unwrap().as_secs().is_multiple_of(4)
}

async fn until_unstalled(disk: &SimulatedDisk) {
    while is_stalled(disk) {
        sleep(STALL_CHECK).await;
    }
}
