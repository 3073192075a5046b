//! Starting a server: its data folder, sockets and threads, and saying plainly why not.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Instant;

use skulk_net::quic;
use skulk_protocol::{BadInvite, Invite};
use skulk_room::game::CHECKPOINT_PERIOD;
use skulk_room::{RecordingQuota, RoomConfig};
use skulk_shared::Ticks;
use tokio::runtime::{Builder, Handle};
use tokio::sync::{Semaphore, watch};

use super::{Catalogue, DataError, DataFolder, EVERYWHERE, Host, Mode, Server, Settings};
use crate::access::bans::{BanError, BanFile, Bans};
use crate::access::quotas;
use crate::environment::{Environment, Native, now};
use crate::ops::measurement::{Measurement, Meter};
use crate::rooms::metronome::Metronome;
use crate::storage::archive::Archive;
use crate::storage::data::Secrets;
use crate::transport::quic::{Endpoint, rest};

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
    let opened = Opened::new(settings, Box::new(Native))?;
    let mut network = Builder::new_current_thread();
    let origin = now();
    network.on_thread_park(move || rest::take(origin));
    let network = network.enable_all().build().map_err(StartError::Threads)?;
    let _inside = network.enter();
    let listen = opened.settings.listen;
    let endpoint = bind(listen).and_then(|socket| Endpoint::new(socket, &opened.secrets.certificate));
    let endpoint = endpoint.map_err(StartError::unbound(listen, "listen"))?;
    let address = endpoint.address().map_err(StartError::unbound(listen, "listen"))?;

    let mut ticks = Builder::new_multi_thread();
    if opened.settings.mode != Mode::Dedicated {
        ticks.worker_threads(1);
    }
    let ticks = ticks.thread_name("skulk-tick").enable_time().build().map_err(StartError::Threads)?;
    let scheduling = Scheduling {
        network: network.handle().clone(),
        ticks: ticks.handle().clone(),
        origin,
        metronome: cfg!(windows).then(|| Metronome::start(origin)),
    };
    let host = opened.into_host(address, scheduling, Meter::new(listener))?;
    let serving = host.clone().serve(endpoint.run(host.clone()));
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

fn bind(address: SocketAddr) -> io::Result<UdpSocket> {
    match quic::bind(address) {
        // A machine with no IPv6.
        Err(error) if address.ip() == EVERYWHERE.ip() && error.kind() != io::ErrorKind::AddrInUse => {
            quic::bind((Ipv4Addr::UNSPECIFIED, address.port()).into())
        }
        result => result,
    }
}

/// Where and when a server's tasks run.
pub(crate) struct Scheduling {
    pub network: Handle,
    pub ticks: Handle,
    /// Network ticks are counted from here.
    pub origin: Instant,
    pub metronome: Option<Metronome>,
}

/// A server that has its data folder, and does not listen yet.
pub(crate) struct Opened {
    settings: Settings,
    environment: Box<dyn Environment>,
    catalogue: Catalogue,
    level: String,
    folder: DataFolder,
    secrets: Secrets,
    bans: Bans,
    archive: Archive,
    pub checkpoint_period: Ticks,
}

impl Opened {
    pub fn new(settings: Settings, environment: Box<dyn Environment>) -> Result<Self, StartError> {
        let disk = environment.disk();
        let mut catalogue = Catalogue::of(&settings.data);
        let level = catalogue.offer(&settings.level)?;
        let (folder, secrets) = match settings.mode {
            Mode::Dedicated => DataFolder::claim(disk.clone(), &settings.data)?,
            Mode::Hosting => DataFolder::claim(disk.clone(), &settings.data.join("host"))?,
        };
        let bans = Bans::new(BanFile::open(disk.clone(), folder.bans_path())?);
        if !settings.public && !secrets.code.is_strong() {
            tracing::warn!(
                "the join code might be guessed, so wrong guesses lock their address out; `admin invite --new` mends that"
            );
        }
        let archive = Archive::open(&*environment, &settings)?;
        catalogue.make_folder(&disk);
        Ok(Self {
            settings,
            environment,
            catalogue,
            level,
            folder,
            secrets,
            bans,
            archive,
            checkpoint_period: CHECKPOINT_PERIOD,
        })
    }

    /// It has begun to resume its matches.
    pub fn into_host(self, address: SocketAddr, scheduling: Scheduling, meter: Meter) -> Result<Arc<Host>, StartError> {
        let Self { settings, environment, catalogue, level, folder, secrets, bans, archive, checkpoint_period } = self;
        let Scheduling { network, ticks, origin, metronome } = scheduling;
        let advertised = settings.advertise.as_deref().map(|text| Invite::at(text.trim(), address.port()));
        let advertised = advertised.transpose().map_err(StartError::Advertise)?;
        match folder.save_address(address) {
            Err(full @ DataError::Full(_)) => tracing::warn!("{full}"),
            other => other?,
        }
        let config = RoomConfig {
            level,
            levels: catalogue.names(),
            bots: settings.bots,
            autostart: settings.autostart,
            solo: false,
            origin,
            recording_quota: RecordingQuota::new(settings.max_per_address).into(),
        };
        let host = Arc::new(Host {
            quotas: quotas::Quotas::new(settings.max_per_address),
            making_turns: Semaphore::new(environment.cores()),
            settings,
            environment,
            address,
            advertised: advertised.into(),
            fingerprint: secrets.certificate.fingerprint(),
            code: secrets.code.into(),
            token: secrets.token,
            bans,
            folder,
            config: config.into(),
            catalogue,
            archive,
            admitted: Default::default(),
            rooms: Default::default(),
            meter,
            network,
            ticks,
            metronome,
            checkpoint_period,
            status_turn: Default::default(),
            admin_turn: Default::default(),
            stopping: watch::Sender::new(false),
            fault: Default::default(),
        });
        if host.settings.mode == Mode::Dedicated {
            host.resume_all();
        }
        Ok(host)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Fault;
    use crate::settings::on_loopback;

    #[tokio::test]
    async fn a_server_whose_endpoint_dies_ends_with_a_fault() {
        let data = tempfile::tempdir().unwrap();
        let opened = Opened::new(on_loopback(data.path()), Box::new(Native)).unwrap();
        let runtime = Handle::current();
        let scheduling = Scheduling { network: runtime.clone(), ticks: runtime, origin: now(), metronome: None };
        let host = opened.into_host(EVERYWHERE, scheduling, Meter::new(|_| ())).unwrap();
        host.clone().serve(async { panic!("on purpose") }).await;
        let server = Server { host, running: None.into() };
        assert_eq!(server.ended().await, Err(Fault::Network));
    }
}
