//! The server's rooms. Each is a task on the tick threads, which carries out what its [`Room`] puts out.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use skulk_net::{Name, Refusal};
use skulk_shared::Seed;
use tokio::sync::{mpsc, oneshot};

use super::peer::Wires;
use super::room::{BEAT, Guest, MatchId, Output, PeerId, Post, Room, Seating, Summary};
use super::{Host, Mode};
use crate::game::Game;

/// A room that takes longer than this to answer is hung.
const ANSWER_TIME: Duration = Duration::from_secs(2);

enum Command {
    Enter(Guest, Wires),
    Run(Box<dyn FnOnce(&mut Room, Instant) + Send>),
    Close(oneshot::Sender<()>),
}

#[derive(Clone)]
pub struct Door(mpsc::UnboundedSender<Command>);

impl Door {
    /// Runs on the room's task. If the room is gone, it does not.
    pub fn run(&self, errand: impl FnOnce(&mut Room, Instant) + Send + 'static) {
        _ = self.0.send(Command::Run(Box::new(errand)));
    }

    /// The question is put at once. The answer is none if the room is gone or hung.
    pub fn ask<T, F>(&self, question: F) -> impl Future<Output = Option<T>> + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&mut Room) -> T + Send + 'static,
    {
        let (answer, answered) = oneshot::channel();
        self.run(move |room, _| _ = answer.send(question(room)));
        let answered = tokio::time::timeout(ANSWER_TIME, answered);
        async { answered.await.ok()?.ok() }
    }
}

#[derive(Default)]
pub struct Rooms(Mutex<BTreeMap<Name, Door>>);

impl Rooms {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<Name, Door>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, name: &Name) -> Option<Door> {
        self.lock().get(name).cloned()
    }

    pub fn all(&self) -> Vec<Door> {
        self.lock().values().cloned().collect()
    }

    /// Of each room that answers, by name; and whether every room did.
    pub async fn summaries(&self) -> (Vec<Summary>, bool) {
        let asked: Vec<_> = self.all().into_iter().map(|door| (door.ask(|room| room.summary()), door)).collect();
        let (mut summaries, mut all_answered) = (Vec::new(), true);
        for (answer, door) in asked {
            match answer.await {
                Some(summary) => summaries.push(summary),
                None => all_answered &= door.0.is_closed(),
            }
        }
        (summaries, all_answered)
    }

    pub async fn close_all(&self) {
        let close = |door: Door| {
            let (done, closed) = oneshot::channel();
            _ = door.0.send(Command::Close(done));
            closed
        };
        for closed in self.all().into_iter().map(close).collect::<Vec<_>>() {
            _ = closed.await;
        }
    }
}

impl Host {
    /// Opens the room if it is not there.
    pub fn enter(self: &Arc<Self>, name: Name, guest: Guest, wires: impl FnOnce() -> Wires) -> Result<Door, Refusal> {
        let mut rooms = self.rooms.lock();
        let may_open =
            |open: usize| open < self.settings.max_rooms && self.quotas.open_room(Instant::now(), guest.address);
        if !rooms.contains_key(&name) && !may_open(rooms.len()) {
            return Err(Refusal::ServerFull);
        }
        let door =
            rooms.entry(name.clone()).or_insert_with(|| self.open(&name, Room::new(name.clone(), self.charter())));
        _ = door.0.send(Command::Enter(guest, wires()));
        Ok(door.clone())
    }

    /// Opens a room for a match that a restart cut off. Its players can come in while it is simulated again.
    pub fn resume(self: &Arc<Self>, id: MatchId, seating: Seating) {
        let mut rooms = self.rooms.lock();
        if rooms.contains_key(&seating.room) {
            return self.archive.close(id);
        }
        let door =
            self.open(&seating.room, Room::resuming(Instant::now(), id.clone(), seating.clone(), self.charter()));
        rooms.insert(seating.room.clone(), door.clone());
        self.archive.mark_tried(&id, &seating);
        self.prepare(door, move |host| {
            let game = host.archive.resume(&id, &seating).map_err(|why| {
                tracing::warn!(room = %seating.room, r#match = %id, "it cannot be resumed: {why}");
                "The server restarted, and could not resume the match.".to_owned()
            })?;
            Ok((id, game))
        });
    }

    fn open(self: &Arc<Self>, name: &Name, room: Room) -> Door {
        let (door, commands) = mpsc::unbounded_channel();
        let (host, name, door) = (self.clone(), name.clone(), Door(door));
        let keeper = Keeper { host, name, door: door.clone(), commands, peers: BTreeMap::new(), unfinished: None };
        self.ticks.spawn(keeper.run(room));
        door
    }

    /// Makes a match on a thread that may block, and hands it to its room.
    fn prepare(
        self: &Arc<Self>,
        door: Door,
        make: impl FnOnce(&Self) -> Result<(MatchId, Game), String> + Send + 'static,
    ) {
        let host = self.clone();
        let making = self.ticks.spawn_blocking(move || make(&host));
        self.ticks.spawn(async move {
            let made = making.await.unwrap_or_else(|_| Err("The server failed to set up the match.".to_owned()));
            door.run(|room, now| room.begin(now, made));
        });
    }

    fn new_match(&self, name: &str) -> Result<(MatchId, Game), String> {
        let level = self.catalogue.load(name).ok_or_else(|| format!("The server no longer has the level {name}."))?;
        let level = level.map_err(|error| {
            tracing::warn!(
                level = name,
                line = error.line(),
                "it cannot be played: {}",
                skulk_net::printable(error.cause())
            );
            format!("The level {name} cannot be played: {}", error.cause())
        })?;
        let (seed, now) = (Seed(u64::from_le_bytes(skulk_net::random()) >> 11), jiff::Timestamp::now());
        Ok((MatchId::new(now), Game::recorded(level.into(), seed, Some(now))))
    }
}

struct Keeper {
    host: Arc<Host>,
    name: Name,
    door: Door,
    commands: mpsc::UnboundedReceiver<Command>,
    peers: BTreeMap<PeerId, Wires>,
    /// The match whose replay is open.
    unfinished: Option<MatchId>,
}

impl Keeper {
    async fn run(mut self, mut room: Room) {
        let (mut outputs, mut flush_again) = (Vec::new(), None);
        loop {
            let due = room.wake_at();
            let command = match due.into_iter().chain(flush_again).min() {
                Some(due) => tokio::time::timeout_at(due.into(), self.commands.recv()).await.ok().flatten(),
                None => self.commands.recv().await,
            };
            let now = Instant::now();
            match command {
                Some(Command::Enter(guest, wires)) => {
                    self.peers.insert(guest.peer, wires);
                    room.enter(now, guest);
                }
                Some(Command::Run(errand)) => errand(&mut room, now),
                Some(Command::Close(done)) => {
                    room.close(self.host.settings.mode == Mode::Dedicated)
                        .into_iter()
                        .for_each(|output| self.carry_out(now, output));
                    self.unfinished = None;
                    _ = done.send(());
                    return;
                }
                None => {}
            }
            self.peers.retain(|peer, wires| wires.receive(|datagram| room.receive_datagram(*peer, datagram)));

            let tick = |room: &Room| room.game().map(|(_, game)| game.sim().tick());
            let before = tick(&room);
            outputs.extend(room.advance(now));
            outputs.drain(..).for_each(|output| self.carry_out(now, output));
            flush_again = self.flush(now).then(|| now + BEAT);
            if let Some((ticks, due)) = tick(&room).zip(before).map(|(after, before)| after - before).zip(due) {
                self.host.metrics.ticked(ticks, now.elapsed(), due.elapsed() > BEAT);
            }
            if room.is_idle() && self.lock_up() {
                return;
            }
            // A room that is behind its clock never waits, and must not keep the thread from the others.
            tokio::task::coop::consume_budget().await;
        }
    }

    /// Gives whether anything is still waiting to be sent.
    fn flush(&mut self, now: Instant) -> bool {
        let flush =
            |wires: &mut Wires| wires.flush(now).inspect_err(|why| self.host.turn_away(&wires.connection, *why));
        self.peers.values_mut().map(flush).filter(|waiting| *waiting == Ok(true)).count() > 0
    }

    fn post(&mut self, now: Instant, peer: PeerId, post: Post) {
        let Some(wires) = self.peers.get_mut(&peer) else { return };
        match post {
            Post::Frames(frames) => wires.send(frames),
            Post::Datagram(datagram) => {
                // The news goes in the same packet.
                _ = wires.flush(now);
                self.host.metrics.sent(datagram.len());
                _ = wires.connection.send_datagram(datagram);
            }
            Post::Replay(id) => {
                let door = self.door.clone();
                wires.send_replay(&self.host, id, move || {
                    door.run(move |room, _| room.deny(peer, "that match was not recorded"))
                });
            }
            Post::Refusal(why) => self.host.turn_away(&wires.connection, why),
        }
    }

    fn carry_out(&mut self, now: Instant, output: Output) {
        match output {
            Output::Post(peer, post) => self.post(now, peer, post),
            Output::Load(level) => self.host.prepare(self.door.clone(), move |host| host.new_match(&level)),
            Output::Record(id, record) => {
                self.unfinished = Some(id.clone());
                self.host.archive.record(id, record);
            }
            Output::Ended(outcome) => {
                self.unfinished = None;
                self.host.metrics.ended(outcome);
            }
        }
    }

    /// Takes the room off the list, unless someone is at its door.
    fn lock_up(&mut self) -> bool {
        let mut rooms = self.host.rooms.lock();
        self.commands.is_empty() && rooms.remove(&self.name).is_some()
    }
}

/// After a panic, the room's name is free again and its replay is closed. Its players dial again into a new lobby.
impl Drop for Keeper {
    fn drop(&mut self) {
        if std::thread::panicking() {
            tracing::error!(room = %self.name, "the room failed, and was closed");
            self.host.metrics.room_failed();
            self.host.rooms.lock().remove(&self.name);
            self.unfinished.take().into_iter().for_each(|id| self.host.archive.close(id));
        }
    }
}

#[cfg(test)]
mod tests {
    use skulk_net::{Client, Invite, Join, Phase};

    use super::*;
    use crate::host::{Server, Settings, start};

    fn until(clients: &mut [Client], done: impl Fn(&[Client]) -> bool) {
        let end = Instant::now() + Duration::from_secs(60);
        while !done(clients) {
            assert!(Instant::now() < end);
            std::thread::sleep(BEAT);
            clients.iter_mut().for_each(|client| client.update(Instant::now(), Default::default()));
        }
    }

    fn playing_in<const N: usize>(data: &std::path::Path, rooms: [&str; N]) -> (Server, [Client; N]) {
        let server = start(Settings { level: "tutorial".into(), ..Settings::solo(data) }).unwrap();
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
        assert_eq!(replays.iter().filter(|replay| crate::rerun::verify(replay).is_ok()).count(), 3);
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
}
