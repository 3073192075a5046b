//! The command line. Whatever can fail is tried before the window opens, and fails with one message.

use std::fmt::Display;
use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use etcetera::BaseStrategy;
use skulk_protocol::{Invite, JoinCode, Name};
use skulk_shared::limits;

use crate::common::{Game, Route, Screen};
use crate::platform::{OwnServer, shutdown, terminal};
use crate::screens::viewer::Viewer;
use crate::session::Session;
use crate::settings::SettingsFile;
use crate::{sound, window};

const NOTES: &str = "\
LEVEL is a built-in name, a .toml file, a Tiled map, random, or random:SEED (random:SEED:WxH sets the size).
ADDR is host, host:port, or an invite (skulk://...).

Keys: WASD move, Shift run, C sneak, E use, Q coin, F smoke, the mouse aims and shoots, R ping, \
Enter chat, Tab map, Esc pause.

Exit status: 0 fine, 1 a server is silent or refuses you, or no window can open, 2 bad usage or a bad file.";

/// A top-down co-op stealth game. With no command, it opens the menu.
#[derive(Parser)]
#[command(name = "skulk", version, after_help = NOTES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// The name that teammates see, in place of the one in the settings
    #[arg(long, global = true)]
    name: Option<Name>,
    /// The folder for settings, pinned certificates and replays [default: skulk in your user's data folder]
    #[arg(long, global = true, value_name = "DIR")]
    data: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Play alone, or with bots
    Play(Match),
    /// Play, and let friends drop in: prints their invite
    Host {
        #[command(flatten)]
        wanted: Match,
        /// Where to listen, in place of UDP port 7777 on every address
        #[arg(long, value_name = "IP:PORT")]
        listen: Option<SocketAddr>,
    },
    /// Join a server
    Join {
        /// A host, host:port, or an invite
        #[arg(value_name = "ADDR")]
        address: Invite,
        /// The room to enter, in place of the invite's or `main`
        #[arg(long)]
        room: Option<Name>,
        /// The server's join code, in place of the invite's
        #[arg(long)]
        code: Option<JoinCode>,
        /// Watch the team without playing
        #[arg(long)]
        spectate: bool,
    },
    /// Watch a replay
    Watch {
        /// A .skulk file
        file: PathBuf,
    },
}

#[derive(clap::Args)]
struct Match {
    /// A built-in name, a .toml file, a Tiled map, random, or random:SEED
    #[arg(default_value = skulk_host::Settings::DEFAULT_LEVEL)]
    level: String,
    /// How many bots join your team
    #[arg(long, default_value_t = 0, value_name = "N", value_parser = clap::value_parser!(u8).range(..limits::THIEVES as i64))]
    bots: u8,
}

/// What the window opens on.
enum Opening {
    Menu,
    /// It is joined once there is a window, so that the match does not start unseen.
    Local(OwnServer),
    Remote(Box<Session>),
    Replay(Box<Viewer>),
}

struct Failure {
    status: u8,
    message: String,
}

fn unavailable(cause: impl Display) -> Failure {
    Failure { status: 1, message: format!("{cause:#}") }
}

fn bad_input(cause: impl Display) -> Failure {
    Failure { status: 2, message: format!("{cause:#}") }
}

pub fn run() -> ExitCode {
    let cli = match Cli::try_parse() {
        Err(help) if !help.use_stderr() => help.exit(),
        parsed => parsed.map_err(|error| bad_input(error.render())),
    };
    let done = cli.and_then(Cli::run);
    terminal::flush_log();
    done.unwrap_or_else(|Failure { status, message }| {
        terminal::print_error(&message);
        status.into()
    })
}

impl Cli {
    fn run(self) -> Result<ExitCode, Failure> {
        terminal::start_log().map_err(|error| unavailable(format!("cannot start the log: {error}")))?;
        let game = Game { data: data_folder(self.data)?, name: self.name };
        skulk_host::close_abandoned_replays(&game.data);
        // Should the file be unreadable, the window says so.
        let settings = SettingsFile::open(&game.data).map(|file| file.settings().clone()).unwrap_or_default();
        let opening = match self.command {
            None => Opening::Menu,
            Some(Command::Play(wanted)) => Opening::Local(OwnServer::solo(&wanted.settings(&game)).map_err(bad_input)?),
            Some(Command::Host { wanted, listen }) => {
                let usual = wanted.settings(&game);
                let listen = listen.unwrap_or(usual.listen);
                let server = OwnServer::host(skulk_host::Settings { listen, ..usual }).map_err(bad_input)?;
                // With nobody reading, the invite is still in the menu.
                if let Some(invite) = server.invite() {
                    _ = writeln!(std::io::stdout(), "{invite}");
                }
                Opening::Local(server)
            }
            Some(Command::Join { address, room, code, spectate }) => {
                let invite = Invite { room: room.unwrap_or(address.room), code: code.or(address.code), ..address };
                let mut session = Session::join(invite, spectate, &game, &settings);
                session.wait_to_be_let_in().map_err(unavailable)?;
                Opening::Remote(session.into())
            }
            Some(Command::Watch { file }) => Opening::Replay(Viewer::open(&file).map_err(bad_input)?.into()),
        };

        shutdown::listen().map_err(|error| unavailable(format!("cannot listen for signals: {error}")))?;
        let mut app = window::open().map_err(unavailable)?;
        app.add_plugins((game.clone(), shutdown::plugin));
        app.world().resource::<sound::Output>().clone().start();
        match opening {
            Opening::Menu => &mut app,
            Opening::Local(server) => app.insert_resource(Session::on(server, &game, &settings)),
            Opening::Remote(session) => app.insert_resource(*session),
            Opening::Replay(viewer) => app.insert_resource(*viewer).insert_resource(Route::to(Screen::Viewer)),
        };
        Ok(if app.run().is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

impl Match {
    fn settings(self, game: &Game) -> skulk_host::Settings {
        skulk_host::Settings { level: self.level, bots: self.bots, ..skulk_host::Settings::hosting(&game.data) }
    }
}

fn data_folder(given: Option<PathBuf>) -> Result<PathBuf, Failure> {
    let usual = || Some(etcetera::base_strategy::choose_native_strategy().ok()?.data_dir().join("skulk"));
    let folder = given.or_else(usual).ok_or_else(|| bad_input("there is no home folder: give --data DIR"))?;
    std::fs::create_dir_all(&folder)
        .map_err(|error| bad_input(format!("cannot use {} as the data folder: {error}", folder.display())))?;
    Ok(folder)
}
