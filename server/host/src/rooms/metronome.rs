//! Wakes rooms on the network tick, where tokio's timers cannot.
//!
//! On Windows those are up to 15 ms late, which is half a network tick. A sleeping thread is woken on time there.

use std::sync::Arc;
use std::time::Instant;

use skulk_room::until_network_tick;
use tokio::sync::Notify;

/// Its thread ends when it is dropped.
pub struct Metronome(Arc<Notify>);

impl Metronome {
    /// Network ticks are counted from `origin`.
    pub fn start(origin: Instant) -> Self {
        let network_tick = Arc::new(Notify::new());
        let wanted = Arc::downgrade(&network_tick);
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(until_network_tick(origin.elapsed()));
                let Some(network_tick) = wanted.upgrade() else { return };
                network_tick.notify_waiters();
            }
        });
        Self(network_tick)
    }

    /// Ends on the first network tick that is not before `due`.
    pub async fn until(&self, due: Instant) {
        loop {
            let network_tick = self.0.notified();
            if Instant::now() >= due {
                return;
            }
            network_tick.await;
        }
    }
}

#[cfg(test)]
mod tests {
    use skulk_room::NETWORK_TICK;

    use super::*;

    #[test]
    fn it_wakes_a_runtime_that_has_no_timers_and_never_early() {
        let origin = Instant::now();
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        runtime.block_on(Metronome::start(origin).until(origin + NETWORK_TICK * 3));
        assert!(origin.elapsed() >= NETWORK_TICK * 3);
    }
}
