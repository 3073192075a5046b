//! The room or the server inside this process, for solo play or hosting. Any thread can stop it.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use skulk_host::{Server, Settings, SoloRoom, StartError};
use skulk_net::{Client, Join};
use skulk_protocol::{Invite, Name};

use super::lan;

enum Running {
    Solo(SoloRoom),
    Hosting(Server),
}

/// It is empty once the server has stopped, and locked while the server is stopping.
type Slot = Mutex<Option<Running>>;

static STARTED: Mutex<Vec<Weak<Slot>>> = Mutex::new(Vec::new());

/// Dropping it stops the server, and waits until its replays are written.
pub struct OwnServer {
    slot: Arc<Slot>,
}

impl OwnServer {
    pub fn solo(settings: &Settings) -> Result<Self, StartError> {
        Ok(Self::new(Running::Solo(SoloRoom::open(settings)?)))
    }

    /// A host who listens on every address invites friends to the one on the local network.
    pub fn host(mut settings: Settings) -> Result<Self, StartError> {
        if settings.listen.ip().is_unspecified() {
            settings.advertise = lan::address().map(|address| address.to_string());
        }
        Ok(Self::new(Running::Hosting(skulk_host::start(settings)?)))
    }

    fn new(running: Running) -> Self {
        let slot = Arc::new(Mutex::new(Some(running)));
        let mut started = locked(&STARTED);
        started.retain(|slot| slot.strong_count() > 0);
        started.push(Arc::downgrade(&slot));
        Self { slot }
    }

    /// `data` is the game's data folder. A server that has been stopped gives a client that is told so.
    pub fn join(&self, name: Name, data: &Path) -> Client {
        match &*locked(&self.slot) {
            Some(Running::Solo(room)) => room.join(name),
            Some(Running::Hosting(server)) => {
                Client::join(Join { invite: server.local_invite(), name, spectate: false, data: Some(data.to_owned()) })
            }
            None => Client::in_memory(drop).0,
        }
    }

    /// For friends. A solo game has none.
    pub fn invite(&self) -> Option<Invite> {
        match &*locked(&self.slot) {
            Some(Running::Hosting(server)) => Some(server.invite()),
            _ => None,
        }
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
