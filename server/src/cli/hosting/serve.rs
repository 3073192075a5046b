//! `serve`: runs a server until it is told to stop.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use clap::builder::{EnumValueParser, PathBufValueParser, RangedU64ValueParser, StringValueParser};
use clap::value_parser;
use skulk_host::ops::log::{Form, Log};
use skulk_host::ops::signals::stop_requested;
use skulk_host::{Server, Settings, StartError};
use tracing_subscriber::filter::{ParseError, Targets};

use super::{block_on, default_data_dir};
use crate::agones::{self, Sidecar};
use crate::cli::variables::{self, Variable};
use crate::cli::{Done, Exit, Failure, output};
use crate::metrics::{self, Metrics};

const DEFAULT_FILTER: &str = "skulk=info";

#[derive(clap::Args)]
pub struct Serve {
    /// The UDP address to listen on
    #[arg(long, env = "SKULK_LISTEN", value_name = "IP:PORT", default_value_t = skulk_host::EVERYWHERE)]
    #[arg(value_parser = Variable(str::parse::<SocketAddr>))]
    listen: SocketAddr,
    /// The address that players reach the server at, for the invite
    #[arg(long, env = "SKULK_ADVERTISE", value_name = "HOST[:PORT]")]
    #[arg(value_parser = Variable(StringValueParser::new()))]
    advertise: Option<String>,
    /// The folder for the certificate, join code, admin token, bans, levels/ and replays/
    #[arg(long, env = "SKULK_DATA", value_name = "DIR", default_value_os_t = default_data_dir())]
    #[arg(value_parser = Variable(PathBufValueParser::new()))]
    data: PathBuf,
    /// The level that a new room starts with
    #[arg(long, env = "SKULK_LEVEL", default_value = Settings::DEFAULT_LEVEL)]
    #[arg(value_parser = Variable(StringValueParser::new()))]
    level: String,
    /// Let anyone in, with no join code
    #[arg(long, env = "SKULK_PUBLIC", value_parser = Variable(switch))]
    public: bool,
    /// Serve Prometheus metrics over HTTP at this address
    #[arg(long, env = "SKULK_METRICS", value_name = "IP:PORT")]
    #[arg(value_parser = Variable(str::parse::<SocketAddr>))]
    metrics: Option<SocketAddr>,
    /// Delete the server's own replays that are older than this [default: keep them all]
    #[arg(long, env = "SKULK_KEEP_REPLAYS", value_name = "DAYS")]
    #[arg(value_parser = Variable(value_parser!(u32).range(1..)))]
    keep_replays: Option<u32>,
    /// Keep replays in memory while the disk has less than this free
    #[arg(long, env = "SKULK_MIN_FREE", value_name = "MIB", default_value_t = Settings::DISK_RESERVE_MIB)]
    #[arg(value_parser = Variable(value_parser!(u32)))]
    min_free: u32,
    /// The most rooms at once
    #[arg(long, env = "SKULK_MAX_ROOMS", value_name = "N", default_value_t = Settings::MAX_ROOMS)]
    #[arg(value_parser = Variable(RangedU64ValueParser::<usize>::new()))]
    max_rooms: usize,
    /// The most connections from one address other than loopback
    #[arg(long, env = "SKULK_MAX_PER_ADDRESS", value_name = "N", default_value_t = Settings::MAX_PER_ADDRESS)]
    #[arg(value_parser = Variable(RangedU64ValueParser::<usize>::new()))]
    max_per_address: usize,
    /// The form of the log. RUST_LOG sets how much is in it
    #[arg(long, env = "SKULK_LOG", value_name = "FORM", default_value = "plain", ignore_case = true)]
    #[arg(value_parser = Variable(EnumValueParser::<LogForm>::new()))]
    log: LogForm,
    /// Agones sets this to the port of its sidecar
    #[arg(long, env = "AGONES_SDK_HTTP_PORT", hide = true)]
    #[arg(value_parser = Variable(value_parser!(u16)))]
    agones_port: Option<u16>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogForm {
    Plain,
    Json,
}

/// A misspelt "false" must not open the server.
fn switch(text: &str) -> Result<bool, &'static str> {
    match text.trim().to_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Ok(true),
        "" | "0" | "false" | "no" | "off" => Ok(false),
        _ => Err("write true or false"),
    }
}

impl Serve {
    pub fn run(self) -> Done {
        let filter = log_filter().context("RUST_LOG is wrong")?;
        let log = Log::new(match self.log {
            LogForm::Plain => Form::Plain,
            LogForm::Json => Form::Json,
        })?;
        log.install(filter);
        let scrapes = self.metrics;
        let sidecar = self.agones_port.map(Sidecar);
        let done = block_on(serve(self.settings(), scrapes, sidecar, &log));
        log.settle();
        done
    }

    fn settings(self) -> Settings {
        Settings {
            listen: self.listen,
            advertise: self.advertise.filter(|address| !address.trim().is_empty()),
            level: self.level,
            public: self.public,
            keep_replays: self.keep_replays.map(|days| Duration::from_secs(24 * 60 * 60) * days),
            disk_reserve: u64::from(self.min_free) << 20,
            max_rooms: self.max_rooms,
            max_per_address: self.max_per_address,
            is_disposable: self.agones_port.is_some(),
            ..Settings::dedicated(&self.data)
        }
    }
}

/// A misspelt level is taken for the name of a module, and an empty one for `error`. Neither may silence the warnings.
fn log_filter() -> Result<Targets, ParseError> {
    let wanted = variables::get("RUST_LOG").unwrap_or_else(|| DEFAULT_FILTER.into());
    let wanted = wanted.to_string_lossy();
    let directives = wanted.split(',').map(|directive| directive.trim().trim_end_matches('='));
    Vec::from_iter(["warn"].into_iter().chain(directives.filter(|directive| !directive.is_empty()))).join(",").parse()
}

/// `scrapes` is where to serve the metrics.
async fn serve(settings: Settings, scrapes: Option<SocketAddr>, sidecar: Option<Sidecar>, log: &Log) -> Done {
    let stop_requested = stop_requested()?;
    tracing::info!(version = env!("CARGO_PKG_VERSION"), data = %settings.data.display(), "starting");
    let metrics = Arc::new(Metrics::default());
    let server = tokio::task::spawn_blocking({
        let settings = settings.clone();
        let metrics = metrics.clone();
        || skulk_host::start_measured(settings, move |measurement| metrics.record(measurement))
    });
    let server = Arc::new(server.await?.map_err(unstarted)?);
    let scrapes = match scrapes {
        Some(at) => Some(metrics::listen(at).await.map_err(StartError::unbound(at, "metrics")).map_err(unstarted)?),
        None => None,
    };
    announce(&server, &settings, log);

    let ended = tokio::select! {
        () = stop_requested => Ok(()),
        ended = server.ended() => ended,
        () = if_any(scrapes.map(|listener| metrics::serve(listener, server.clone(), metrics))) => Ok(()),
        () = if_any(sidecar.map(|sidecar| agones::report(&server, sidecar))) => Ok(()),
    };
    if let Err(fault) = ended {
        tracing::error!("{fault}, so the server exits; its matches resume when it is started again");
    }
    server.stop();
    if let Some(sidecar) = sidecar {
        sidecar.shut_down().await;
    }
    tracing::info!("stopped");
    ended.map_err(|_| Failure::silent(Exit::CheckFailed))
}

/// With no task, it never ends.
async fn if_any(task: Option<impl Future<Output = ()>>) {
    match task {
        Some(task) => task.await,
        None => std::future::pending().await,
    }
}

/// Names the variable that would mend it.
fn unstarted(error: StartError) -> Failure {
    let message = match error.flag() {
        Some("level") => format!("{error}\nnote: the level is set by --level or SKULK_LEVEL"),
        Some(flag) => format!("{error} (the variable for --{flag} is SKULK_{})", flag.to_uppercase()),
        None => error.to_string(),
    };
    Failure::new(Exit::BadInput, message)
}

fn announce(server: &Server, settings: &Settings, log: &Log) {
    tracing::info!(address = %server.address(), public = settings.public, "serving");
    if settings.advertise.is_none() && !settings.is_disposable {
        tracing::warn!(
            "the invite is local: for others to use it, set --advertise or SKULK_ADVERTISE to this server's address"
        );
    }
    log.settle();
    // The invite is a secret, so it stays out of the log. A server whose output nobody reads serves all the same.
    let invite = server.invite();
    std::thread::spawn(move || output::line(invite));
}
