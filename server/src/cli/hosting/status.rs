//! `status`: the health check, which needs no secret.

use skulk_protocol::Invite;
use skulk_protocol::message::Hello;
use skulk_shared::printable;

use super::{ask, default_data_dir, local_server};
use crate::cli::{Done, Exit, Failure, output};

#[derive(clap::Args)]
pub struct Status {
    /// A host, host:port, or an invite [default: the server on this machine]
    addr: Option<Invite>,
    /// The data folder of the server on this machine
    #[arg(long, value_name = "DIR", default_value_os_t = default_data_dir())]
    data: std::path::PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Status {
    pub fn run(self) -> Done {
        let server = self.addr.unwrap_or_else(|| local_server(&self.data));
        let status: skulk_host::Status = ask(&server, &Hello::Status)?;
        let skulk_host::Status { version, rooms, players, spectators, uptime_seconds, .. } = &status;
        if self.json {
            output::json(&status)?;
        } else {
            output::line(format_args!(
                "{}: Skulk {}, up for {uptime_seconds} s; rooms: {rooms}, players: {players}, spectators: {spectators}; {}",
                if status.alive { "alive" } else { "hung" },
                printable(version),
                recording(&status),
            ))?;
        }
        if status.alive {
            Ok(())
        } else {
            Err(Failure::new(Exit::CheckFailed, "the tick loop is hung: restart the server"))
        }
    }
}

fn recording(status: &skulk_host::Status) -> String {
    let mut text = match status.not_recording {
        Some(obstacle) => format!("not recording, since {obstacle}; bytes held in memory: {}", status.held_bytes),
        None => "recording".to_owned(),
    };
    if status.lost_replays > 0 {
        text += &format!("; replays lost: {}", status.lost_replays);
    }
    text
}
