//! Wakes rooms on the beat, where tokio's timers cannot.
//!
//! On Windows those are up to 15 ms late, which is half a beat. A sleeping thread is woken on time there.

use std::sync::Arc;
use std::time::Instant;

use skulk_room::until_beat;
use tokio::sync::Notify;

/// Its thread ends when it is dropped.
pub struct Metronome(Arc<Notify>);

impl Metronome {
    /// Beats are counted from `origin`.
    pub fn start(origin: Instant) -> Self {
        let beat = Arc::new(Notify::new());
        let wanted = Arc::downgrade(&beat);
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(until_beat(origin.elapsed()));
                let Some(beat) = wanted.upgrade() else { return };
                beat.notify_waiters();
            }
        });
        Self(beat)
    }

    /// Ends on the first beat that is not before `due`.
    pub async fn until(&self, due: Instant) {
        loop {
            let beat = self.0.notified();
            if Instant::now() >= due {
                return;
            }
            beat.await;
        }
    }
}

#[cfg(test)]
mod tests {
    use skulk_room::BEAT;

    use super::*;

    #[test]
    fn it_wakes_a_runtime_that_has_no_timers_and_never_early() {
        let origin = Instant::now();
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        runtime.block_on(Metronome::start(origin).until(origin + BEAT * 3));
        assert!(origin.elapsed() >= BEAT * 3);
    }
}
