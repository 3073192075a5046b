//! Taking up the matches that a restart cut off, without holding up new ones.
//!
//! Should resuming a match bring the server down, it must not do so for ever. So an attempt is noted before it is
//! made. A match that has such a note waits longer each time, and is then resumed alone. That way neither another
//! match's fault nor a host who kills the server just after its start counts against it more than once or twice.

use std::sync::Arc;
use std::time::Duration;

use skulk_room::game::Game;
use skulk_room::{MatchId, Prepared, Room, Seating};
use tokio::sync::Semaphore;

use super::RoomHandle;
use crate::Host;
use crate::environment::now;
use crate::storage::replay_file;

const MOST_ATTEMPTS: u8 = 5;
/// Before the second attempt. It doubles with each.
const FIRST_BACKOFF: Duration = Duration::from_secs(1);
const APOLOGY: &str = "The server restarted, and could not resume the match.";

impl Host {
    /// Opens each match's room at once, so that its players can come in while it is simulated again.
    pub fn resume_all(self: &Arc<Self>) {
        let mut waiting = Vec::new();
        for (id, seating) in self.archive.store.unfinished() {
            let Some(seating) = seating else {
                self.give_up(id, "its seating is damaged");
                continue;
            };
            let room = Room::resuming(now(), id.clone(), seating.clone(), self.config());
            match self.open_room(seating.room.clone(), room) {
                Some(handle) => waiting.push((id, seating, handle)),
                None => self.give_up(id, "its room has a newer match"),
            }
        }
        // Short matches go first.
        waiting.sort_by_cached_key(|(id, ..)| self.archive.store.replay_length(id).unwrap_or(0));
        let turns = Arc::new(Semaphore::new(self.environment.cores()));
        for (id, seating, handle) in waiting {
            self.network.spawn(self.clone().resume(id, seating, handle, turns.clone()));
        }
    }

    async fn resume(self: Arc<Self>, id: MatchId, seating: Seating, handle: RoomHandle, turns: Arc<Semaphore>) {
        if seating.attempts >= MOST_ATTEMPTS {
            self.give_up(id, "the server went down each time that it tried");
            return self.begin(&handle, Err(APOLOGY.to_owned()));
        }
        if seating.attempts > 0 {
            tokio::time::sleep(FIRST_BACKOFF * (1 << (seating.attempts - 1))).await;
        }
        let _turn = turns.acquire_many(if seating.attempts == 0 { 1 } else { self.environment.cores() as u32 }).await;
        let attempt = self.try_off_thread({
            let id = id.clone();
            move |host| host.attempt(&id, &seating)
        });
        let game = attempt.await.unwrap_or_else(|| {
            self.give_up(id.clone(), "the server failed on it");
            None
        });
        self.begin(&handle, game.map(|game| Prepared::new(id, game)).ok_or_else(|| APOLOGY.to_owned()));
    }

    /// It blocks while the match is played again from its last checkpoint.
    fn attempt(&self, id: &MatchId, seating: &Seating) -> Option<Game> {
        let store = &self.archive.store;
        // On a full disk nothing can be noted, and the match is worth the risk.
        _ = store.save_seating(id, &Seating { attempts: seating.attempts + 1, ..seating.clone() });
        let resumed = replay_file::resume(&store.disk, &store.replay(id));
        _ = store.save_seating(id, &Seating { attempts: 0, ..seating.clone() });
        match resumed {
            Ok((game, length)) => {
                self.archive.resume(id.clone(), length);
                return Some(game);
            }
            Err(cause) if cause.may_pass() => {
                tracing::warn!(r#match = %id, %cause, "it cannot be resumed now, and is kept for the next start");
            }
            Err(cause) => self.give_up(id.clone(), &cause.to_string()),
        }
        None
    }

    fn give_up(&self, id: MatchId, cause: &str) {
        tracing::warn!(r#match = %id, cause, "it cannot be resumed");
        self.archive.close(id);
    }
}
