//! `serve`: runs a server until it is told to stop.

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use tracing_subscriber::EnvFilter;

use super::{block_on, default_data_dir, interruption};
use crate::cli::{Done, output};
use crate::host::{self, Server, Settings};

#[derive(clap::Args)]
pub struct Serve {
    /// The UDP address to listen on
    #[arg(long, env = "SKULK_LISTEN", value_name = "IP:PORT", default_value_t = host::EVERYWHERE)]
    listen: SocketAddr,
    /// The address that players reach the server at, for the invite
    #[arg(long, env = "SKULK_ADVERTISE", value_name = "HOST[:PORT]")]
    advertise: Option<String>,
    /// The folder for the certificate, join code, admin token, bans, levels/ and replays/
    #[arg(long, env = "SKULK_DATA", value_name = "DIR", default_value_os_t = default_data_dir())]
    data: PathBuf,
    /// The level that a new room starts with
    #[arg(long, env = "SKULK_LEVEL", default_value = Settings::DEFAULT_LEVEL)]
    level: String,
    /// Let anyone in, with no join code
    #[arg(long, env = "SKULK_PUBLIC", value_parser = switch)]
    public: bool,
    /// Serve Prometheus metrics over HTTP at this address
    #[arg(long, env = "SKULK_METRICS", value_name = "IP:PORT")]
    metrics: Option<SocketAddr>,
    /// Delete replays that are older than this [default: keep them all]
    #[arg(long, env = "SKULK_KEEP_REPLAYS", value_name = "DAYS", value_parser = clap::value_parser!(u32).range(1..))]
    keep_replays: Option<u32>,
    /// Stop recording when the disk has less than this free
    #[arg(long, env = "SKULK_MIN_FREE", value_name = "MIB", default_value_t = Settings::DISK_RESERVE_MIB)]
    min_free: u32,
    /// The most rooms at once
    #[arg(long, env = "SKULK_MAX_ROOMS", value_name = "N", default_value_t = Settings::MAX_ROOMS)]
    max_rooms: usize,
    /// The most connections from one address other than loopback
    #[arg(long, env = "SKULK_MAX_PER_ADDRESS", value_name = "N", default_value_t = Settings::MAX_PER_ADDRESS)]
    max_per_address: usize,
    /// The form of the log. RUST_LOG sets how much is in it
    #[arg(long, env = "SKULK_LOG", value_name = "FORM", default_value = "plain", ignore_case = true)]
    log: Log,
    /// Agones sets this to the port of its sidecar
    #[arg(long, env = "AGONES_SDK_HTTP_PORT", hide = true)]
    agones_port: Option<u16>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Log {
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
        let log = tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false);
        let log = log.with_env_filter(EnvFilter::try_from_default_env().unwrap_or_else(|_| "warn,skulk=info".into()));
        match self.log {
            Log::Plain => log.with_ansi(std::io::stderr().is_terminal()).init(),
            Log::Json => log.json().flatten_event(true).init(),
        }
        let settings = Settings {
            listen: self.listen,
            advertise: self.advertise.filter(|address| !address.trim().is_empty()),
            level: self.level,
            public: self.public,
            metrics: self.metrics,
            keep_replays: self.keep_replays.map(|days| Duration::from_secs(24 * 60 * 60) * days),
            disk_reserve: u64::from(self.min_free) << 20,
            max_rooms: self.max_rooms,
            max_per_address: self.max_per_address,
            agones: self.agones_port,
            ..Settings::dedicated(&self.data)
        };
        block_on(async {
            let interruption = interruption()?;
            tracing::info!(version = env!("CARGO_PKG_VERSION"), data = %settings.data.display(), "starting");
            let server = tokio::task::spawn_blocking({
                let settings = settings.clone();
                || host::start(settings)
            });
            let server = server.await??;
            announce(&server, &settings);
            tokio::select! {
                () = interruption => {}
                () = server.stopping() => {}
            }
            drop(server);
            tracing::info!("stopped");
            Ok(())
        })
    }
}

fn announce(server: &Server, settings: &Settings) {
    tracing::info!(address = %server.address(), public = settings.public, "serving");
    if settings.advertise.is_none() && settings.agones.is_none() {
        tracing::warn!(
            "the invite is local: for others to use it, set --advertise or SKULK_ADVERTISE to this server's address"
        );
    }
    // The invite is a secret, so it stays out of the log. A server whose output nobody reads serves all the same.
    _ = output::line(server.invite());
}
