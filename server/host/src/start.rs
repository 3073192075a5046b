//! Starting a server: its data folder, sockets and threads, and saying plainly why not.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Instant;

use quinn::Endpoint;
use skulk_net::quic::{self, Certificate};
use skulk_protocol::{BadInvite, Invite};
use skulk_room::{RecordingQuota, RoomConfig};
use tokio::runtime::Builder;
use tokio::sync::{Semaphore, watch};

use super::{Catalogue, DataError, DataFolder, EVERYWHERE, Host, Mode, Server, Settings, cores};
use crate::access::bans::{BanError, BanFile, Bans};
use crate::access::quotas;
use crate::ops::measurement::{Measurement, Meter};
use crate::rooms::metronome::Metronome;
use crate::storage::archive::Archive;
use crate::storage::data::Secrets;
use crate::transport::driver::Lender;
use crate::transport::rest;

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("port {} is in use: stop the other server, or choose another port with --{flag}", address.port())]
    PortInUse { address: SocketAddr, flag: &'static str },
    #[error("cannot listen on {address}: {cause}; choose another address with --{flag}")]
    Listen { address: SocketAddr, flag: &'static str, cause: io::Error },
    #[error("the address to advertise is wrong: {0}")]
    Advertise(BadInvite),
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Bans(#[from] BanError),
    #[error(transparent)]
    Level(#[from] skulk_levels::Error),
    #[error("cannot start the server's threads: {0}")]
    Threads(io::Error),
}

impl StartError {
    /// For a socket that could not be bound to the address that a flag gave.
    pub fn unbound(address: SocketAddr, flag: &'static str) -> impl Fn(io::Error) -> Self {
        move |cause| match cause.kind() {
            io::ErrorKind::AddrInUse => Self::PortInUse { address, flag },
            _ => Self::Listen { address, flag, cause },
        }
    }

    /// The flag that it is about, without its dashes.
    pub fn flag(&self) -> Option<&'static str> {
        match self {
            Self::PortInUse { flag, .. } | Self::Listen { flag, .. } => Some(flag),
            Self::Advertise(_) => Some("advertise"),
            Self::Data(DataError::Unwritable { .. } | DataError::InUse(_)) => Some("data"),
            Self::Level(_) => Some("level"),
            Self::Data(_) | Self::Bans(_) | Self::Threads(_) => None,
        }
    }
}

/// When it returns, the server is taking connections.
pub fn start(settings: Settings) -> Result<Server, StartError> {
    start_measured(settings, |_| ())
}

/// The listener is called on the tick threads, and must be quick.
pub fn start_measured(
    settings: Settings,
    listener: impl Fn(Measurement) + Send + Sync + 'static,
) -> Result<Server, StartError> {
    let mut catalogue = Catalogue::of(&settings.data);
    let level = catalogue.offer(&settings.level)?;
    let (folder, Secrets { certificate, code, token }) = match settings.mode {
        Mode::Dedicated => DataFolder::claim(&settings.data)?,
        Mode::Hosting => DataFolder::claim(&settings.data.join("host"))?,
    };
    let bans = Bans::new(BanFile::open(folder.bans_path())?);
    if !settings.public && !code.is_strong() {
        tracing::warn!(
            "the join code might be guessed, so wrong guesses lock their address out; `admin invite --new` mends that"
        );
    }
    let archive = Archive::open(&settings)?;
    catalogue.make_folder();

    let mut network = Builder::new_current_thread();
    let origin = Instant::now();
    let network =
        network.on_thread_park(move || rest::take(origin)).enable_all().build().map_err(StartError::Threads)?;
    let _inside = network.enter();
    let lender = Arc::<Lender>::default();
    let endpoint =
        listen(settings.listen, &certificate, &lender).map_err(StartError::unbound(settings.listen, "listen"))?;
    let address = endpoint.local_addr().map_err(StartError::unbound(settings.listen, "listen"))?;
    let advertised = settings.advertise.as_deref().map(|text| Invite::at(text.trim(), address.port()));
    let advertised = advertised.transpose().map_err(StartError::Advertise)?;
    match folder.save_address(address) {
        Err(full @ DataError::Full(_)) => tracing::warn!("{full}"),
        other => other?,
    }

    let mut ticks = Builder::new_multi_thread();
    if settings.mode != Mode::Dedicated {
        ticks.worker_threads(1);
    }
    let ticks = ticks.thread_name("skulk-tick").enable_time().build().map_err(StartError::Threads)?;
    let Settings { bots, autostart, .. } = settings;
    let recording_quota = RecordingQuota::new(settings.max_per_address).into();
    let config = RoomConfig { level, levels: catalogue.names(), bots, autostart, solo: false, origin, recording_quota };
    let host = Arc::new(Host {
        quotas: quotas::Quotas::new(settings.max_per_address),
        settings,
        address,
        advertised: advertised.into(),
        fingerprint: certificate.fingerprint(),
        code: code.into(),
        token,
        bans,
        folder,
        config: config.into(),
        catalogue,
        archive,
        peers: Default::default(),
        rooms: Default::default(),
        meter: Meter::new(listener),
        lender,
        network: network.handle().clone(),
        ticks: ticks.handle().clone(),
        making_turns: Semaphore::new(cores()),
        metronome: cfg!(windows).then(|| Metronome::start(origin)),
        status_turn: Default::default(),
        admin_turn: Default::default(),
        stopping: watch::Sender::new(false),
        fault: Default::default(),
    });
    if host.settings.mode == Mode::Dedicated {
        host.resume_all();
    }
    let serving = host.clone().serve(endpoint);
    let (is_running, running) = std::sync::mpsc::channel();
    let thread = std::thread::Builder::new().name("skulk-quic".into()).spawn(move || {
        network.block_on(serving);
        // A long match that is still being resumed is not waited for.
        ticks.shutdown_background();
        network.shutdown_background();
        drop(is_running);
    });
    thread.map_err(StartError::Threads)?;
    Ok(Server { host, running: Some(running).into() })
}

fn listen(address: SocketAddr, certificate: &Certificate, lender: &Arc<Lender>) -> io::Result<Endpoint> {
    match quic::listen(address, certificate, lender.clone()) {
        // A machine with no IPv6.
        Err(error) if address.ip() == EVERYWHERE.ip() && error.kind() != io::ErrorKind::AddrInUse => {
            quic::listen((Ipv4Addr::UNSPECIFIED, address.port()).into(), certificate, lender.clone())
        }
        result => result,
    }
}
