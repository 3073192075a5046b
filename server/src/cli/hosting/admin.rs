//! `admin`: tells a running server what to do, with the token from its data folder.

use std::path::PathBuf;

use serde_json::json;
use skulk_host::DataFolder;
use skulk_host::ops::admin::{Answer, Command, RoomReport};
use skulk_protocol::message::Hello;
use skulk_protocol::{Invite, Name, Role};

use super::{ask, default_data_dir, local_server};
use crate::cli::{Done, Exit, Failure, output};

#[derive(clap::Args)]
pub struct Admin {
    /// The server's data folder, which holds its admin token
    #[arg(long, global = true, value_name = "DIR", default_value_os_t = default_data_dir())]
    data: PathBuf,
    /// A host, host:port, or an invite [default: the server that runs on the data folder]
    #[arg(long, global = true)]
    addr: Option<Invite>,
    /// The one room that the command is about
    #[arg(long, global = true)]
    room: Option<Name>,
    /// Print JSON, one object a line
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

impl Admin {
    pub fn run(self) -> Done {
        if self.room.is_some() && matches!(self.command, Command::Bans | Command::Unban { .. } | Command::Stop) {
            return Err(anyhow::anyhow!("this command is about the whole server, so it takes no --room").into());
        }
        let folder = DataFolder::at(&self.data);
        let hello = Hello::Admin { token: folder.token()?, command: serde_json::to_string(&self.command)? };
        // The token goes only to the server whose certificate lies beside it.
        let server = self.addr.unwrap_or_else(|| local_server(&self.data));
        let key = Some(server.key.map_or_else(|| folder.certificate().map(|own| own.fingerprint()), Ok)?);
        match (ask(&Invite { key, ..server }, &hello)?, self.json) {
            (Answer::Refused(why), _) => Err(Failure::new(Exit::CheckFailed, why)),
            (Answer::Rooms(rooms), true) => rooms.iter().try_for_each(output::json),
            (Answer::Rooms(rooms), false) if rooms.is_empty() => output::line("no rooms"),
            (Answer::Rooms(rooms), false) => rooms.iter().try_for_each(print_room),
            (Answer::Invite { invite, local }, true) => output::json(&json!({ "invite": invite, "local": local })),
            (Answer::Invite { invite, local }, false) => {
                if local {
                    output::remark(
                        "This invite is local. For others to use it, start the server with --advertise or SKULK_ADVERTISE.",
                    );
                }
                output::line(invite)
            }
            (Answer::Bans(bans), true) => bans.iter().try_for_each(output::json),
            (Answer::Bans(bans), false) if bans.is_empty() => output::line("no bans"),
            (Answer::Bans(bans), false) => bans.iter().try_for_each(output::line),
            (Answer::Done(what), true) => output::json(&json!({ "done": what })),
            (Answer::Banned { done, expelled }, true) => output::json(&json!({ "done": done, "expelled": expelled })),
            (Answer::Done(done) | Answer::Banned { done, .. }, false) => output::line(done),
        }
    }
}

fn print_room(report: &RoomReport) -> Done {
    let RoomReport { room, phase, level, tick, players, bots, .. } = report;
    let at = report.r#match.as_ref().map(|id| format!(", match {id} at {:.0} s", tick.to_f32())).unwrap_or_default();
    output::line(format_args!("{room}: {phase}, level {level}{at}; players: {players}, bots: {bots}"))?;
    report.members.iter().try_for_each(|member| {
        let address = member.address.map_or_else(|| "away".to_owned(), |address| address.to_string());
        let role = if member.role == Role::Spectator { "  spectator" } else { "" };
        output::line(format_args!("  {:24}  {}  {address}{role}", member.name, member.key))
    })
}
