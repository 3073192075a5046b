//! A room's task on the tick threads. It feeds its [`Room`], and carries out what that puts out.

use std::future::poll_fn;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::task::Poll;
use std::time::{Duration, Instant};

use skulk_protocol::Name;
use skulk_room::{MatchId, NETWORK_TICK, Output, Room};
use tokio::sync::{mpsc, oneshot};

use super::RoomHandle;
use crate::environment::now;
use crate::transport::handover::Handover;
use crate::transport::peers::Peers;
use crate::{Host, Measurement, Mode};

/// A room that has taken this long over one turn is slow.
const SLOW_TURN: Duration = Duration::from_millis(4);
/// For how long it then counts as slow.
const SLOW_SPELL: Duration = Duration::from_secs(30);
/// A match with more NPCs or tiles than these counts as slow from its first turn.
const MANY_NPCS: usize = 200;
const MANY_TILES: i32 = 200 * 200;

pub enum Command {
    Enter(Handover),
    Run(Box<dyn FnOnce(&mut Room, Instant) + Send>),
    Close(oneshot::Sender<()>),
}

struct RoomTask {
    host: Arc<Host>,
    name: Name,
    handle: RoomHandle,
    commands: mpsc::UnboundedReceiver<Command>,
    peers: Peers,
    /// The match whose replay is open.
    unfinished: Option<MatchId>,
    slow_until: Instant,
}

pub fn start(host: &Arc<Host>, name: Name, room: Room) -> RoomHandle {
    let (handle, commands) = mpsc::unbounded_channel();
    let handle = RoomHandle(handle);
    let peers = Peers::new(host.clone(), handle.clone());
    let task = RoomTask {
        host: host.clone(),
        name,
        handle: handle.clone(),
        commands,
        peers,
        unfinished: None,
        slow_until: now(),
    };
    host.ticks.spawn(task.run(room));
    handle
}

impl RoomTask {
    async fn run(mut self, mut room: Room) {
        loop {
            let due = room.wake_at();
            let command = self.wait(due).await;
            let began = now();
            // A slow room hands its thread's other rooms to a new thread first, so that the system shares out the core.
            let flow = if began < self.slow_until || is_large(&room) {
                tokio::task::block_in_place(|| self.take_turn(&mut room, command, due))
            } else {
                self.take_turn(&mut room, command, due)
            };
            let ended = now();
            if ended - began > SLOW_TURN {
                self.slow_until = ended + SLOW_SPELL;
            }
            if let ControlFlow::Break(asker) = flow {
                if let Some(done) = asker {
                    self.peers.close_all();
                    self.carry_out(ended, room.close(self.host.settings.mode == Mode::Dedicated));
                    _ = done.send(());
                }
                return;
            }
            // A room that is behind its clock never waits, and must not keep the thread from the others.
            tokio::task::coop::consume_budget().await;
        }
    }

    /// Breaks when the room is idle, or with whoever has told it to close.
    fn take_turn(
        &mut self,
        room: &mut Room,
        command: Option<Command>,
        due: Option<Instant>,
    ) -> ControlFlow<Option<oneshot::Sender<()>>> {
        let began = now();
        self.peers.receive(began, room);
        match command {
            Some(Command::Enter(handover)) => self.peers.enter(began, room, handover),
            Some(Command::Run(errand)) => errand(room, began),
            Some(Command::Close(done)) => return ControlFlow::Break(Some(done)),
            None => {}
        }
        loop {
            let advanced = self.advance(room, due);
            if !self.peers.transmit(advanced, room) {
                break;
            }
        }
        if room.is_idle() && self.host.rooms.remove_if(&self.name, || self.commands.is_empty()) {
            return ControlFlow::Break(None);
        }
        ControlFlow::Continue(())
    }

    /// Runs the ticks that are due, and gives the time after them.
    fn advance(&mut self, room: &mut Room, due: Option<Instant>) -> Instant {
        let tick = |room: &Room| room.game().map(|(_, game)| game.sim().tick());
        let before = tick(room);
        let began = now();
        self.carry_out(began, room.advance(began));
        let ended = now();
        if let Some(((after, before), due)) = tick(room).zip(before).zip(due)
            && after > before
        {
            let late = ended - due > NETWORK_TICK;
            self.host.meter.record(Measurement::Ticked { ticks: after - before, took: ended - began, late });
        }
        ended
    }

    /// For a command, or until something is due. Packets wait for a network tick that is near, and so wake nobody.
    async fn wait(&mut self, due: Option<Instant>) -> Option<Command> {
        let due = due.into_iter().chain(self.peers.wake_at()).min();
        let now = now();
        let packets_can_wait = due.is_some_and(|due| due <= now + NETWORK_TICK) && !self.peers.is_hurried(now);
        let command = poll_fn(|context| match self.commands.poll_recv(context) {
            Poll::Pending if !packets_can_wait => self.peers.poll_ready(context).map(|()| None),
            command => command,
        });
        match (due, &self.host.metronome) {
            (Some(due), Some(metronome)) => tokio::select! {
                command = tokio::time::timeout_at(due.into(), command) => command.ok().flatten(),
                () = metronome.until(due) => None,
            },
            (Some(due), None) => tokio::time::timeout_at(due.into(), command).await.ok().flatten(),
            (None, _) => command.await,
        }
    }

    fn carry_out(&mut self, now: Instant, outputs: impl IntoIterator<Item = Output>) {
        for output in outputs {
            match output {
                Output::Send(peer, outgoing) => self.peers.send(now, peer, outgoing),
                Output::Load(level) => self.host.prepare(self.handle.clone(), level),
                Output::Record(id, record) => {
                    self.unfinished = Some(id.clone());
                    self.host.archive.record(id, record);
                }
                Output::Ended(outcome, reason) => {
                    self.unfinished = None;
                    self.host.meter.record(Measurement::MatchEnded(outcome, reason));
                }
            }
        }
    }
}

fn is_large(room: &Room) -> bool {
    room.game().is_some_and(|(_, game)| {
        let npcs = &game.sim().level().npcs;
        let terrain = &game.sim().level().plan.terrain;
        npcs.len() > MANY_NPCS || terrain.width() * terrain.height() > MANY_TILES
    })
}

/// After a panic, the room's name is free again and its replay is closed. Its players dial again into a new lobby.
impl Drop for RoomTask {
    fn drop(&mut self) {
        if std::thread::panicking() {
            tracing::error!(room = %self.name, "the room failed, and was closed");
            self.host.meter.record(Measurement::RoomFailed);
            self.host.rooms.remove_if(&self.name, || true);
            self.unfinished.take().into_iter().for_each(|id| self.host.archive.close(id));
        }
    }
}

#[cfg(test)]
mod tests {
    use skulk_net::{Client, Join};
    use skulk_protocol::{Invite, Phase};

    use super::*;
    use crate::ops::watchdog;
    use crate::settings::on_loopback;
    use crate::{Fault, Server, Settings, start};

    fn until(clients: &mut [Client], done: impl Fn(&[Client]) -> bool) {
        let end = Instant::now() + Duration::from_secs(60);
        while !done(clients) {
            assert!(Instant::now() < end);
            std::thread::sleep(NETWORK_TICK);
            clients.iter_mut().for_each(|client| client.update(Instant::now(), Default::default()));
        }
    }

    fn playing_in<const N: usize>(data: &std::path::Path, rooms: [&str; N]) -> (Server, [Client; N]) {
        let server = start(Settings { level: "tutorial".into(), ..on_loopback(data) }).unwrap();
        let mut clients = rooms.map(|room| {
            let invite = Invite { room: room.parse().unwrap(), ..server.local_invite() };
            Client::join(Join { name: invite.room.clone(), invite, spectate: false, data: None })
        });
        until(&mut clients, |clients| clients.iter().all(|client| client.tally().snapshots > 0));
        (server, clients)
    }

    #[test]
    fn a_panic_costs_one_room_its_match_and_nothing_more() {
        let data = tempfile::tempdir().unwrap();
        let (server, mut clients) = playing_in(data.path(), ["main", "other"]);
        server.host.rooms.get(&Name::main_room()).unwrap().run(|_, _| panic!("on purpose"));
        let snapshots = clients[1].tally().snapshots;
        let is_back = |client: &Client| client.reconnects() > 0 && client.lobby().unwrap().phase == Phase::Playing;
        until(&mut clients, |clients| is_back(&clients[0]) && clients[1].tally().snapshots > snapshots + 10);

        drop(server);
        let replays: Vec<_> =
            data.path().join("replays").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        assert_eq!(replays.iter().filter(|replay| skulk_tools::rerun::verify(replay).is_ok()).count(), 3);
    }

    #[test]
    fn a_hung_room_fails_the_health_check() {
        let data = tempfile::tempdir().unwrap();
        let (server, _clients) = playing_in(data.path(), ["main"]);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        let (release, held) = std::sync::mpsc::channel::<()>();
        assert!(runtime.block_on(server.host.status()).alive);
        server.host.rooms.get(&Name::main_room()).unwrap().run(move |_, _| _ = held.recv());
        assert!(!runtime.block_on(server.host.status()).alive);
        drop(release);
    }

    #[test]
    fn the_watchdog_finds_a_hung_room_and_no_other() {
        let data = tempfile::tempdir().unwrap();
        let (server, _clients) = playing_in(data.path(), ["main"]);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        let _inside = runtime.enter();
        let watch = |step, time| runtime.block_on(tokio::time::timeout(time, watchdog::watch(&server.host, step)));
        assert!(watch(Duration::from_millis(500), Duration::from_secs(4)).is_err());

        let (release, held) = std::sync::mpsc::channel::<()>();
        server.host.rooms.get(&Name::main_room()).unwrap().run(move |_, _| _ = held.recv());
        assert_eq!(watch(NETWORK_TICK, Duration::from_secs(60)), Ok(Fault::Hung));
        drop(release);
    }

    /// It takes the watchdog's real patience, which is over half a minute.
    #[test]
    fn a_server_with_a_hung_room_ends_with_a_fault() {
        let data = tempfile::tempdir().unwrap();
        let (server, _clients) = playing_in(data.path(), ["main"]);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        let _inside = runtime.enter();
        let (release, held) = std::sync::mpsc::channel::<()>();
        server.host.rooms.get(&Name::main_room()).unwrap().run(move |_, _| _ = held.recv());
        let ended = tokio::time::timeout(watchdog::STEP * watchdog::PATIENCE * 3, server.ended());
        assert_eq!(runtime.block_on(ended), Ok(Err(Fault::Hung)));
        drop(release);
    }

    /// A game's own server has one tick thread.
    #[test]
    fn a_slow_room_holds_up_no_other() {
        let data = tempfile::tempdir().unwrap();
        let (server, mut clients) = playing_in(data.path(), ["main", "other"]);
        let (release, held) = std::sync::mpsc::channel::<()>();
        let slow = server.host.rooms.get(&Name::main_room()).unwrap();
        slow.run(|_, _| std::thread::sleep(SLOW_TURN * 2));
        slow.run(move |_, _| _ = held.recv());

        let snapshots = clients[1].tally().snapshots;
        until(&mut clients, |clients| clients[1].tally().snapshots > snapshots + 30);
        drop(release);
    }

    #[test]
    fn a_hung_room_does_not_gather_connections() {
        let data = tempfile::tempdir().unwrap();
        let (server, mut clients) = playing_in(data.path(), ["main"]);
        let (release, held) = std::sync::mpsc::channel::<()>();
        server.host.rooms.get(&Name::main_room()).unwrap().run(move |_, _| _ = held.recv());
        let dials = || server.host.admitted.load(std::sync::atomic::Ordering::Relaxed);
        until(&mut clients, |_| dials() > 1);
        drop(clients);
        until(&mut [], |_| server.host.quotas.connections() == 0);
        drop(release);
    }
}
