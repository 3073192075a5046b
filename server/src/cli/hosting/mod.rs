//! The commands that run a server, or talk to one.

mod admin;
mod bots;
mod serve;
mod status;

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
pub use serve::Serve;
use skulk_host::DataFolder;
use skulk_net::JoinError;
use skulk_protocol::message::Hello;
use skulk_protocol::{DEFAULT_PORT, Invite};

use super::{Done, Exit, Failure, variables};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Host matches (the default)
    Serve(Serve),
    /// Check that a server is alive
    Status(status::Status),
    /// Manage a running server
    Admin(admin::Admin),
    /// Play on a server with bots, over the network
    Bots(bots::Bots),
}

pub fn run(command: Command) -> Done {
    match command {
        Command::Serve(serve) => serve.run(),
        Command::Status(status) => status.run(),
        Command::Admin(admin) => admin.run(),
        Command::Bots(bots) => bots.run(),
    }
}

/// `SKULK_DATA`, or else a folder among the user's own data.
pub fn default_data_dir() -> PathBuf {
    let usual =
        || etcetera::choose_base_strategy().map(|base| base.data_dir()).unwrap_or_default().join("skulk-server");
    variables::get("SKULK_DATA").map_or_else(usual, PathBuf::from)
}

/// The server on this machine: where its data folder says that it listens, or else where `serve` would.
fn local_server(data: &Path) -> Invite {
    let listen = DataFolder::at(data).address().or_else(|| variables::get("SKULK_LISTEN")?.to_str()?.parse().ok());
    skulk_host::local_address(listen.unwrap_or((skulk_host::EVERYWHERE.ip(), DEFAULT_PORT).into())).into()
}

fn block_on<T>(work: impl Future<Output = Done<T>>) -> Done<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let done = runtime.block_on(work);
    // A name that is being looked up cannot be waited for.
    runtime.shutdown_background();
    done
}

fn ask<T: serde::de::DeserializeOwned>(server: &Invite, hello: &Hello) -> Done<T> {
    let answer = block_on(async { skulk_net::quic::call(server, hello).await.map_err(unreached) })?;
    serde_json::from_slice(&answer).map_err(|_| unreached(JoinError::Garbled))
}

fn unreached(error: JoinError) -> Failure {
    Failure::new(Exit::CheckFailed, error)
}
