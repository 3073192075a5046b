//! How a server is to run.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use skulk_protocol::DEFAULT_PORT;

/// Every address of this machine, IPv4 and IPv6.
pub const EVERYWHERE: SocketAddr = SocketAddr::new(IpAddr::V6(Ipv6Addr::UNSPECIFIED), DEFAULT_PORT);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// A process of its own. Its matches outlive it.
    Dedicated,
    /// Inside a player's game. Its matches end with it.
    Hosting,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub mode: Mode,
    pub listen: SocketAddr,
    /// `HOST` or `HOST:PORT`, as the invite should give it.
    pub advertise: Option<String>,
    /// Holds `levels/` and `replays/`, and the server's secrets.
    pub data: PathBuf,
    /// A new room's level: a built-in name, a name from `levels/`, a file, or `random:SEED`.
    pub level: String,
    /// A new room's bots.
    pub bots: u8,
    /// A new room's match starts when its first player comes.
    pub autostart: bool,
    /// Nobody needs the join code.
    pub public: bool,
    pub keep_replays: Option<Duration>,
    /// Recording stops when the disk has fewer bytes free.
    pub disk_reserve: u64,
    pub max_rooms: usize,
    /// From one address other than loopback.
    pub max_per_address: usize,
    /// It is never started again, as under Agones, so its players do not wait for it.
    pub is_disposable: bool,
}

impl Settings {
    pub const DEFAULT_LEVEL: &str = "rooms";
    pub const DISK_RESERVE_MIB: u32 = 32;
    pub const MAX_ROOMS: usize = 1024;
    pub const MAX_PER_ADDRESS: usize = 64;

    pub fn dedicated(data: &Path) -> Self {
        Self {
            mode: Mode::Dedicated,
            listen: EVERYWHERE,
            advertise: None,
            data: data.to_owned(),
            level: Self::DEFAULT_LEVEL.to_owned(),
            bots: 0,
            autostart: false,
            public: false,
            keep_replays: None,
            disk_reserve: u64::from(Self::DISK_RESERVE_MIB) << 20,
            max_rooms: Self::MAX_ROOMS,
            max_per_address: Self::MAX_PER_ADDRESS,
            is_disposable: false,
        }
    }

    /// `data` is the game's own data folder.
    pub fn hosting(data: &Path) -> Self {
        Self { mode: Mode::Hosting, autostart: true, max_rooms: 8, ..Self::dedicated(data) }
    }
}

/// Where this machine reaches a server that listens at `listen`.
pub fn local_address(listen: SocketAddr) -> SocketAddr {
    if listen.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, listen.port()).into() } else { listen }
}

#[cfg(test)]
pub fn on_loopback(data: &Path) -> Settings {
    Settings { listen: (Ipv4Addr::LOCALHOST, 0).into(), ..Settings::hosting(data) }
}
