//! A running server. [`start`] gives one, as a process of its own or inside a player's game.
//!
//! One thread does all the QUIC: the `gate` lets connections in, a `peer` hears each, and a `courier` answers.
//! Each [`room`] is a task on the tick threads, one to a core. The `archive` has a thread for the disk.

pub mod admin;
mod agones;
mod archive;
mod bans;
mod catalogue;
mod courier;
mod data;
mod gate;
mod keeper;
mod metrics;
mod peer;
mod quotas;
mod rest;
pub mod room;
mod rooms;
mod settings;
mod status;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

pub use catalogue::Catalogue;
pub use data::{DataError, DataFolder};
use quinn::Endpoint;
pub use settings::{EVERYWHERE, Mode, Settings, local_address};
use skulk_net::quic::{self, Certificate};
use skulk_net::{BadInvite, Fingerprint, Invite, JoinCode, Refusal};
pub use status::Status;
use tokio::runtime::{Builder, Handle};
use tokio::sync::watch;
use tokio::time::{timeout, timeout_at};

use self::agones::Sidecar;
use self::archive::Archive;
use self::bans::Bans;
use self::data::Secrets;
use self::room::Charter;

/// How often the levels folder is looked at.
const LEVEL_SCAN: Duration = Duration::from_secs(1);
/// How long a stop waits for the rooms, the disk and Agones, should one be hung.
const STOP_TIME: Duration = Duration::from_millis(1700);

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("port {} is in use: stop the other server, or choose another port with {flag}", address.port())]
    PortInUse { address: SocketAddr, flag: &'static str },
    #[error("cannot listen on {address}: {cause}; choose another address with {flag}")]
    Listen { address: SocketAddr, flag: &'static str, cause: io::Error },
    #[error("the address to advertise is wrong: {0}")]
    Advertise(BadInvite),
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Level(#[from] skulk_levels::Error),
    #[error("cannot start the server's threads: {0}")]
    Threads(io::Error),
}

fn unbound(address: SocketAddr, flag: &'static str) -> impl Fn(io::Error) -> StartError {
    move |cause| match cause.kind() {
        io::ErrorKind::AddrInUse => StartError::PortInUse { address, flag },
        _ => StartError::Listen { address, flag, cause },
    }
}

/// What every part of a server shares.
struct Host {
    settings: Settings,
    /// Where it really listens.
    address: SocketAddr,
    advertised: Mutex<Option<Invite>>,
    fingerprint: Fingerprint,
    code: Mutex<JoinCode>,
    token: String,
    bans: Mutex<Bans>,
    folder: Option<DataFolder>,
    charter: Mutex<Charter>,
    catalogue: Catalogue,
    archive: Archive,
    quotas: quotas::Quotas,
    /// How many connections have joined a room.
    peers: AtomicU64,
    rooms: rooms::Rooms,
    metrics: metrics::Metrics,
    network: Handle,
    ticks: Handle,
    status_turn: tokio::sync::Mutex<()>,
    admin_turn: tokio::sync::Mutex<()>,
    stopping: watch::Sender<bool>,
}

/// No value behind one of the server's locks can be left half changed.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Dropping it stops the server, and waits until its replays are written.
pub struct Server {
    host: Arc<Host>,
    thread: Option<JoinHandle<()>>,
}

/// When it returns, the server is taking connections.
pub fn start(settings: Settings) -> Result<Server, StartError> {
    let mut catalogue = Catalogue::of(&settings.data);
    let level = catalogue.offer(&settings.level)?;
    let (folder, Secrets { certificate, code, token, bans }) = match settings.mode {
        Mode::Dedicated => DataFolder::claim(&settings.data).map(|(folder, secrets)| (Some(folder), secrets))?,
        Mode::Hosting => {
            DataFolder::claim(&settings.data.join("host")).map(|(folder, secrets)| (Some(folder), secrets))?
        }
        Mode::Solo => (None, Secrets::fresh()),
    };
    let archive = Archive::open(&settings)?;
    _ = std::fs::create_dir(settings.data.join("levels"));

    // QUIC costs less on one thread than spread over several.
    let (mut network, origin) = (Builder::new_current_thread(), Instant::now());
    let network =
        network.on_thread_park(move || rest::take(origin)).enable_all().build().map_err(StartError::Threads)?;
    let _inside = network.enter();
    let endpoint = listen(settings.listen, &certificate).map_err(unbound(settings.listen, "--listen"))?;
    let address = endpoint.local_addr().map_err(unbound(settings.listen, "--listen"))?;
    let scrapes = settings.metrics.map(|at| listen_for_scrapes(at).map_err(unbound(at, "--metrics"))).transpose()?;
    let advertised = settings.advertise.as_deref().map(|text| Invite::at(text.trim(), address.port()));
    let advertised = advertised.transpose().map_err(StartError::Advertise)?;
    match folder.as_ref().map(|folder| folder.save_address(address)) {
        Some(Err(full @ DataError::Full(_))) => tracing::warn!("{full}"),
        other => other.unwrap_or(Ok(()))?,
    }

    let mut ticks = Builder::new_multi_thread();
    if settings.mode != Mode::Dedicated {
        ticks.worker_threads(1);
    }
    // Making a match is all computing, and each further thread would keep a heap of its own.
    ticks.max_blocking_threads(std::thread::available_parallelism().map_or(1, usize::from));
    let ticks = ticks.thread_name("skulk-tick").enable_time().build().map_err(StartError::Threads)?;
    let (bots, autostart, solo) = (settings.bots, settings.autostart, settings.mode == Mode::Solo);
    let charter = Charter { level, levels: catalogue.names(), bots, autostart, solo, origin };
    let host = Arc::new(Host {
        quotas: quotas::Quotas::new(settings.max_per_address),
        settings,
        address,
        advertised: advertised.into(),
        fingerprint: certificate.fingerprint(),
        code: code.into(),
        token,
        bans: bans.into(),
        folder,
        charter: charter.into(),
        catalogue,
        archive,
        peers: Default::default(),
        rooms: Default::default(),
        metrics: Default::default(),
        network: network.handle().clone(),
        ticks: ticks.handle().clone(),
        status_turn: Default::default(),
        admin_turn: Default::default(),
        stopping: watch::Sender::new(false),
    });
    if host.settings.mode == Mode::Dedicated {
        host.archive.unfinished().into_iter().for_each(|(id, seating)| host.resume(id, seating));
    }
    let serving = host.clone().serve(endpoint, scrapes);
    let thread = std::thread::Builder::new().name("skulk-quic".into()).spawn(move || {
        network.block_on(serving);
        // A long match that is still being resumed is not waited for.
        ticks.shutdown_background();
        network.shutdown_background();
    });
    Ok(Server { host, thread: Some(thread.map_err(StartError::Threads)?) })
}

fn listen(address: SocketAddr, certificate: &Certificate) -> io::Result<Endpoint> {
    match quic::listen(address, certificate) {
        // A machine with no IPv6.
        Err(error) if address.ip() == EVERYWHERE.ip() && error.kind() != io::ErrorKind::AddrInUse => {
            quic::listen((Ipv4Addr::UNSPECIFIED, address.port()).into(), certificate)
        }
        result => result,
    }
}

fn listen_for_scrapes(address: SocketAddr) -> io::Result<tokio::net::TcpListener> {
    let listener = std::net::TcpListener::bind(address)?;
    listener.set_nonblocking(true)?;
    tracing::info!(address = %listener.local_addr()?, "serving metrics");
    listener.try_into()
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

    /// Ends when the server has begun to stop, as `admin stop` makes it.
    pub async fn stopping(&self) {
        self.host.stopping().await;
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.host.stop();
        _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Host {
    async fn serve(self: Arc<Self>, endpoint: Endpoint, scrapes: Option<tokio::net::TcpListener>) {
        let sidecar = self.settings.agones.map(Sidecar);
        let mut tasks = tokio::task::JoinSet::new();
        tasks.spawn(gate::accept(self.clone(), endpoint.clone()));
        tasks.spawn(self.clone().watch_levels());
        _ = scrapes.map(|listener| tasks.spawn(metrics::serve(self.clone(), listener)));
        _ = sidecar.map(|sidecar| tasks.spawn(agones::report(self.clone(), sidecar)));

        self.stopping().await;
        tasks.shutdown().await;
        endpoint.close((self.farewell() as u32).into(), &[]);
        let deadline = tokio::time::Instant::now() + STOP_TIME;
        _ = timeout_at(deadline - STOP_TIME / 4, self.rooms.close_all()).await;
        _ = timeout_at(deadline, self.archive.settled()).await;
        if let Some(sidecar) = sidecar {
            _ = timeout_at(deadline, sidecar.shut_down()).await;
        }
        // For the farewells to leave.
        _ = timeout(Duration::from_millis(20), endpoint.wait_idle()).await;
    }

    async fn watch_levels(self: Arc<Self>) {
        loop {
            tokio::time::sleep(LEVEL_SCAN).await;
            let levels = self.off_thread(|host| host.catalogue.names()).await;
            if std::mem::replace(&mut locked(&self.charter).levels, levels.clone()) != levels {
                for door in self.rooms.all() {
                    let levels = levels.clone();
                    door.run(|room, _| room.set_levels(levels));
                }
            }
        }
    }

    /// For work that may block.
    async fn off_thread<T: Send + 'static>(self: &Arc<Self>, work: impl FnOnce(&Self) -> T + Send + 'static) -> T {
        let host = self.clone();
        let done = tokio::task::spawn_blocking(move || work(&host)).await;
        done.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
    }

    fn charter(&self) -> Charter {
        locked(&self.charter).clone()
    }

    fn invite(&self) -> Invite {
        let advertised = locked(&self.advertised).clone();
        self.invite_at(advertised.unwrap_or_else(|| local_address(self.address).into()))
    }

    fn invite_at(&self, place: Invite) -> Invite {
        let code = (!self.settings.public).then(|| locked(&self.code).clone());
        Invite { code, key: Some(self.fingerprint), ..place }
    }

    fn stop(&self) {
        self.stopping.send_replace(true);
    }

    async fn stopping(&self) {
        _ = self.stopping.subscribe().wait_for(|stopping| *stopping).await;
    }

    /// The players of a dedicated server wait for it to come back.
    fn farewell(&self) -> Refusal {
        if self.settings.mode == Mode::Dedicated && self.settings.agones.is_none() {
            Refusal::Restarting
        } else {
            Refusal::Closed
        }
    }
}
