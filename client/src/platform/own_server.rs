//! The server inside this process, for solo play or hosting. Any thread can stop it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use skulk_host::{Mode, Server, StartError};
use skulk_protocol::Invite;

use super::lan;

/// It is empty once the server has stopped, and locked while the server is stopping.
type Slot = Mutex<Option<Server>>;

static STARTED: Mutex<Vec<Weak<Slot>>> = Mutex::new(Vec::new());

/// Dropping it stops the server, and waits until its replays are written.
pub struct OwnServer {
    slot: Arc<Slot>,
    pub local_invite: Invite,
}

impl OwnServer {
    /// A host who listens on every address invites friends to the one on the local network.
    pub fn start(mut settings: skulk_host::Settings) -> Result<Self, StartError> {
        if settings.mode == Mode::Hosting && settings.listen.ip().is_unspecified() {
            settings.advertise = lan::address().map(|address| address.to_string());
        }
        let server = skulk_host::start(settings)?;
        let local_invite = server.local_invite();
        let slot = Arc::new(Mutex::new(Some(server)));

        let mut started = locked(&STARTED);
        started.retain(|slot| slot.strong_count() > 0);
        started.push(Arc::downgrade(&slot));
        Ok(Self { slot, local_invite })
    }

    /// For friends.
    pub fn invite(&self) -> Invite {
        locked(&self.slot).as_ref().map_or_else(|| self.local_invite.clone(), Server::invite)
    }

    /// Returns when every replay is written, also if another thread began the stop.
    pub fn stop_all() {
        for slot in locked(&STARTED).iter().filter_map(Weak::upgrade) {
            stop(&slot);
        }
    }
}

impl Drop for OwnServer {
    fn drop(&mut self) {
        stop(&self.slot);
    }
}

fn stop(slot: &Slot) {
    *locked(slot) = None;
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
