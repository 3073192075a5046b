//! A whole server under many players, beside a bare `quinn` server with the same packets and no game.
//!
//! Each server is a process of its own, so that its CPU time and memory leave out the players'. The two run at the same
//! time: on a shared machine, the cost of the same work drifts by a third from one minute to the next.

mod bare;
mod subject;

use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use anyhow::Result;
use skulk_bot::Style;
use skulk_host::{Settings, Status};
use skulk_net::Client;
use skulk_protocol::Invite;
use skulk_protocol::message::Hello;
use skulk_tests::party::{Party, stranger};
use tokio::runtime::{Builder, Runtime};

pub use self::subject::{Kind, serve};
use self::subject::{Subject, Usage};
use crate::figure::{Figure, Report};

const PER_ROOM: usize = 4;
/// Players' frames come in this many phases, so that their packets do not all arrive together.
const PHASES: usize = 10;
/// Players have this part of a run's length to settle in first.
const WARM_UP: u32 = 4;

/// The level is a generated 64 x 64 heist with 32 NPCs.
pub fn standard_settings(data: &Path) -> Settings {
    let listen = (Ipv4Addr::LOCALHOST, 0).into();
    let level = "random:1".to_owned();
    Settings { listen, level, public: true, ..Settings::dedicated(data) }
}

/// What a server used while its players played.
pub struct Run {
    empty: Usage,
    first: Usage,
    last: Usage,
    player_seconds: f64,
}

impl Run {
    /// `snapshots` counts those that have reached the players.
    fn measure(server: &mut Subject, empty: Usage, length: Duration, snapshots: &AtomicU64) -> Result<Self> {
        let first = server.usage()?;
        let before = snapshots.load(Relaxed);
        std::thread::sleep(length);
        // By snapshots and not by the clock, so that a server cannot look cheap by falling behind.
        Ok(Self {
            empty,
            first,
            last: server.usage()?,
            player_seconds: (snapshots.load(Relaxed) - before) as f64 / 30.0,
        })
    }

    fn micros_for_each_player_second(&self) -> f64 {
        (self.last.cpu - self.first.cpu).as_secs_f64() * 1e6 / self.player_seconds
    }

    fn megabytes_for_each_room(&self, players: usize) -> f64 {
        self.last.memory.saturating_sub(self.empty.memory) as f64 / 1e6 / players.div_ceil(PER_ROOM) as f64
    }
}

#[derive(clap::Args)]
pub struct Load {
    /// How many players [default: 200]
    #[arg(long)]
    players: Option<usize>,
    /// How they play. Idle ones leave more of the machine to the server
    #[arg(long, default_value = "careful")]
    style: Style,
    /// Keep the server to this one core, with Linux's `taskset`, and run no peer
    #[arg(long)]
    core: Option<usize>,
}

pub fn run(Load { players, style, core }: Load, report: &mut Report) -> Result<()> {
    let players = players.unwrap_or(report.size(200, 8));
    let length = Duration::from_secs(report.size(40, 2));

    let mut server = Subject::start(Kind::Skulk, core)?;
    let started = server.usage()?;
    std::thread::sleep(length / 8);
    let idle = server.usage()?.cpu - started.cpu;
    report.add(Figure::new(
        "server CPU with no players",
        "µs/s",
        idle.as_secs_f64() * 1e6 / (length / 8).as_secs_f64(),
    ));
    let (ours, peer) = std::thread::scope(|scope| {
        let peer = core.is_none().then(|| scope.spawn(|| bare::run(players, length)));
        let ours = with_players(&mut server, players, style, length);
        (ours, peer.map(|peer| peer.join().expect("the peer's run does not panic")))
    });
    let ((ours, late), peer) = (ours?, peer.transpose()?);

    let compare = |name: &str, unit, figure: &dyn Fn(&Run) -> f64| {
        let alone = Figure::new(name, unit, figure(&ours));
        report.add(peer.iter().fold(alone, |ours, peer| ours.beside("quinn", figure(peer))));
    };
    compare(&format!("server CPU for each of {players} players"), "µs/s", &Run::micros_for_each_player_second);
    compare("memory for each room of 4", "MB", &|run| run.megabytes_for_each_room(players));
    report.add(Figure::new("late ticks", "%", 100.0 * late));
    let due = players as f64 * length.as_secs_f64();
    report.add(Figure::new("snapshots that never came", "%", 100.0 * (1.0 - ours.player_seconds / due).max(0.0)));
    Ok(())
}

/// For the players' ends of their connections.
fn players_runtime() -> Result<Runtime> {
    Ok(Builder::new_multi_thread().worker_threads(1).enable_all().build()?)
}

/// Also gives the share of ticks that were late.
fn with_players(server: &mut Subject, players: usize, style: Style, length: Duration) -> Result<(Run, f64)> {
    let runtime = players_runtime()?;
    let invite = server.invite.clone();
    let empty = server.usage()?;
    let snapshots = AtomicU64::new(0);
    let done = AtomicBool::new(false);
    let status = || -> Result<Status> {
        Ok(serde_json::from_slice(&runtime.block_on(skulk_net::quic::call(&invite, &Hello::Status))?)?)
    };
    let play = |phase: usize| {
        let mut party = Party::default();
        let mut counted = 0;
        let mut numbers = (phase..players).step_by(PHASES);
        party.play_while(|party| {
            if let Some(number) = numbers.next() {
                let room = format!("room-{}", number / PER_ROOM).parse().expect("the name is short");
                let (client, connection_task) =
                    Client::with_connection_task(stranger(&Invite { room, ..invite.clone() }, "bot"));
                runtime.spawn(connection_task);
                party.add(client, style);
            }
            let total = party.guests.iter().map(|guest| guest.client.tally().snapshots).sum::<u64>();
            snapshots.fetch_add(total - std::mem::replace(&mut counted, total), Relaxed);
            !done.load(Relaxed)
        });
    };
    std::thread::scope(|scope| {
        for phase in 0..PHASES {
            scope.spawn(move || play(phase));
            std::thread::sleep(Duration::from_secs(1) / 30 / PHASES as u32);
        }
        std::thread::sleep(length / WARM_UP);
        let before = status();
        let run = Run::measure(server, empty, length, &snapshots);
        let after = status();
        done.store(true, Relaxed);
        let (before, after) = (before?, after?);
        Ok((run?, (after.late_ticks - before.late_ticks) as f64 / (after.ticks - before.ticks).max(1) as f64))
    })
}
