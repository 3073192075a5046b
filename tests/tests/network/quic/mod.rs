//! A server in this process, and real connections to it over loopback.

mod joining;
mod links;
mod misbehaving;

use std::net::Ipv4Addr;

use skulk_host::{Server, Settings};
use tempfile::TempDir;

struct Hosted {
    server: Server,
    data: TempDir,
}

/// A private server whose match nobody can lose.
fn hosted(amend: impl FnOnce(&mut Settings)) -> Hosted {
    let data = tempfile::tempdir().unwrap();
    let level = data.path().join("hall.toml");
    std::fs::write(&level, "map = 'P........'").unwrap();
    let listen = (Ipv4Addr::LOCALHOST, 0).into();
    let level = level.to_str().unwrap().to_owned();
    let mut settings = Settings { listen, level, autostart: true, ..Settings::dedicated(data.path()) };
    amend(&mut settings);
    Hosted { server: skulk_host::start(settings).unwrap(), data }
}
