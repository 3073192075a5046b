//! A running server. [`start`] gives one, as a process of its own or inside a player's game.
//! Solo play needs only a [`SoloRoom`].
//!
//! `transport` lets players in, if `access` allows. Each of the `rooms` is a task on the tick threads, one thread to a
//! core. [`storage`] has a thread for the disk, and [`ops`] is for the host.

// These neither escape their text nor survive a closed pipe. `ops::log` does both.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod access;
mod environment;
pub mod ops;
mod rooms;
mod settings;
mod solo;
mod start;
pub mod storage;
#[cfg(feature = "test-hooks")]
pub mod test_hooks;
mod transport;

use std::net::SocketAddr;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::time::Duration;

use skulk_protocol::{Fingerprint, Invite, Refusal};
use skulk_room::RoomConfig;
use skulk_shared::Ticks;
use tokio::runtime::Handle;
use tokio::sync::{Semaphore, oneshot, watch};
use tokio::time::timeout_at;

pub use self::access::bans::BanError;
use self::access::bans::Bans;
use self::access::quotas;
use self::environment::Environment;
pub use self::ops::measurement::Measurement;
use self::ops::measurement::Meter;
pub use self::ops::status::Status;
use self::ops::watchdog;
pub use self::ops::watchdog::Fault;
use self::rooms::metronome;
pub use self::settings::{EVERYWHERE, Mode, Settings, local_address};
pub use self::solo::SoloRoom;
pub use self::start::{StartError, start, start_measured};
use self::storage::archive::Archive;
pub use self::storage::archive::{Obstacle, close_abandoned_replays};
pub use self::storage::catalogue::Catalogue;
pub use self::storage::data::{DataError, DataFolder};

/// How often the levels folder is looked at.
const LEVEL_SCAN: Duration = Duration::from_secs(1);
/// How long a stop waits for the rooms, should one be hung.
const STOP_TIME: Duration = Duration::from_millis(1700);
/// How much longer it waits for the disk. Docker allows ten seconds in all.
const DISK_TIME: Duration = Duration::from_secs(5);
/// How often old replays are looked for.
const PRUNING: Duration = Duration::from_secs(60 * 60);

/// What every part of a server shares.
struct Host {
    settings: Settings,
    environment: Box<dyn Environment>,
    /// Where it really listens.
    address: SocketAddr,
    advertised: Mutex<Option<Invite>>,
    fingerprint: Fingerprint,
    code: Mutex<quotas::KeptCode>,
    token: String,
    bans: Bans,
    folder: DataFolder,
    config: Mutex<RoomConfig>,
    catalogue: Catalogue,
    archive: Archive,
    quotas: quotas::Quotas,
    /// How many connections have joined a room.
    admitted: AtomicU64,
    rooms: rooms::Rooms,
    meter: Meter,
    network: Handle,
    ticks: Handle,
    /// Making a match is all computing, and each further thread would keep a heap of its own.
    making_turns: Semaphore,
    metronome: Option<metronome::Metronome>,
    checkpoint_period: Ticks,
    status_turn: tokio::sync::Mutex<()>,
    admin_turn: tokio::sync::Mutex<()>,
    stopping: watch::Sender<bool>,
    /// Why it is stopping, if nobody asked it to.
    fault: OnceLock<Fault>,
}

/// No value behind one of the server's locks can be left half changed.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Dropping it stops the server, and waits until its replays are written.
pub struct Server {
    host: Arc<Host>,
    /// It is disconnected when the server's thread ends.
    running: Mutex<Option<mpsc::Receiver<()>>>,
}

impl Server {
    pub fn address(&self) -> SocketAddr {
        self.host.address
    }

    /// For others. With no address to advertise, it is [`Self::local_invite`].
    pub fn invite(&self) -> Invite {
        self.host.invite()
    }

    /// For a client on this machine.
    pub fn local_invite(&self) -> Invite {
        self.host.invite_at(local_address(self.host.address).into())
    }

    /// Whether it has been told where players reach it.
    pub fn is_advertised(&self) -> bool {
        locked(&self.host.advertised).is_some()
    }

    pub fn advertise(&self, address: Invite) {
        *locked(&self.host.advertised) = Some(address);
    }

    pub async fn status(&self) -> Status {
        self.host.status().await
    }

    /// Ends when the server has begun to stop, as `admin stop` makes it, or can serve no longer.
    pub async fn ended(&self) -> Result<(), Fault> {
        tokio::select! {
            () = self.host.stopping() => self.host.fault.get().map_or(Ok(()), |fault| Err(*fault)),
            fault = watchdog::watch(&self.host, watchdog::STEP) => Err(fault),
        }
    }

    /// Blocks until the replays are written.
    pub fn stop(&self) {
        self.host.stop();
        if let Some(running) = locked(&self.running).take() {
            // The thread is quicker than this unless it is hung itself.
            _ = running.recv_timeout(STOP_TIME * 2 + DISK_TIME);
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Host {
    /// Runs until the server has stopped. `transport` makes its connections.
    async fn serve(self: Arc<Self>, transport: impl Future<Output = ()> + Send + 'static) {
        let mut tasks = tokio::task::JoinSet::new();
        tasks.spawn(transport);
        tasks.spawn(self.clone().watch_levels());
        tasks.spawn(self.clone().watch_bans());
        if let Some(age) = self.settings.keep_replays {
            tasks.spawn(self.clone().prune_replays(age));
        }

        tokio::select! {
            biased;
            () = self.stopping() => {}
            // None of them ends by itself.
            _ = tasks.join_next() => {
                _ = self.fault.set(Fault::Network);
                self.stop();
            }
        }
        let deadline = tokio::time::Instant::now() + STOP_TIME;
        _ = timeout_at(deadline - STOP_TIME / 4, self.rooms.close_all()).await;
        if timeout_at(deadline + DISK_TIME, self.archive.finish()).await.is_err() {
            tracing::error!("the disk did not take the last of the replays in time");
        }
        tasks.shutdown().await;
    }

    async fn watch_levels(self: Arc<Self>) {
        loop {
            tokio::time::sleep(LEVEL_SCAN).await;
            let levels = self.off_thread(|host| host.catalogue.names()).await;
            if std::mem::replace(&mut locked(&self.config).levels, levels.clone()) != levels {
                for handle in self.rooms.all() {
                    let levels = levels.clone();
                    handle.run(|room, _| room.set_levels(levels));
                }
            }
        }
    }

    async fn prune_replays(self: Arc<Self>, age: Duration) {
        loop {
            if let Some(since) = self.environment.date().checked_sub(age) {
                self.off_thread(move |host| host.archive.store.prune(since)).await;
            }
            tokio::time::sleep(PRUNING).await;
        }
    }

    /// For work that may block.
    async fn off_thread<T: Send + 'static>(self: &Arc<Self>, work: impl FnOnce(&Self) -> T + Send + 'static) -> T {
        self.try_off_thread(work).await.expect("the work on another thread did not panic")
    }

    /// Gives none if the work panics.
    async fn try_off_thread<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Option<T> {
        let host = self.clone();
        let (done, result) = oneshot::channel();
        self.environment.spawn_blocking(Box::new(move || _ = done.send(work(&host))));
        result.await.ok()
    }

    fn config(&self) -> RoomConfig {
        locked(&self.config).clone()
    }

    fn invite(&self) -> Invite {
        let advertised = locked(&self.advertised).clone();
        self.invite_at(advertised.unwrap_or_else(|| local_address(self.address).into()))
    }

    fn invite_at(&self, place: Invite) -> Invite {
        let code = (!self.settings.public).then(|| locked(&self.code).code.clone());
        Invite { code, key: Some(self.fingerprint), ..place }
    }

    fn stop(&self) {
        self.stopping.send_replace(true);
    }

    fn is_stopping(&self) -> bool {
        *self.stopping.borrow()
    }

    async fn stopping(&self) {
        _ = self.stopping.subscribe().wait_for(|stopping| *stopping).await;
    }

    /// For a client whom the server cannot serve now. It dials again, unless the server is stopping for good.
    fn farewell(&self) -> Refusal {
        let comes_back = self.settings.mode == Mode::Dedicated && !self.settings.is_disposable;
        if comes_back || !self.is_stopping() { Refusal::Restarting } else { Refusal::Closed }
    }
}
