//! A room for one player, on a thread of its own. It has no socket and no secrets, and keeps nothing but replays.

use std::net::Ipv4Addr;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Instant;

use skulk_net::{Client, Downlink, Upstream};
use skulk_protocol::{Fingerprint, Name, Player};
use skulk_room::{Guest, MatchId, NETWORK_TICK, Outgoing, Output, PeerId, RecordingQuota, Room, RoomConfig};
use skulk_session::Notice;

use crate::environment::Native;
use crate::storage::archive::Archive;
use crate::{Catalogue, DISK_TIME, Environment, LEVEL_SCAN, STOP_TIME, Settings, StartError};

const PLAYER: PeerId = PeerId(0);

/// Dropping it ends the match, and waits until the replay is written.
pub struct SoloRoom {
    commands: Sender<Command>,
    /// It is disconnected when the room's thread ends.
    running: Receiver<()>,
}

enum Command {
    Enter(Name, Downlink),
    Receive(Upstream),
    Notify(Notice),
    Close,
}

impl SoloRoom {
    /// Of the settings it uses the data folder and its reserve, the level and the bots.
    pub fn open(settings: &Settings) -> Result<Self, StartError> {
        let mut catalogue = Catalogue::of(&settings.data);
        let level = catalogue.offer(&settings.level)?;
        let archive = Archive::open(&Native, settings)?;
        catalogue.make_folder(&Native.disk());
        let config = RoomConfig {
            level,
            levels: catalogue.names(),
            bots: settings.bots,
            autostart: true,
            solo: true,
            origin: Instant::now(),
            recording_quota: RecordingQuota::new(1).into(),
        };
        let (commands, queue) = mpsc::channel();
        let (is_running, running) = mpsc::channel();
        let task = SoloTask { catalogue, archive, commands: commands.clone(), downlink: None };
        let thread = std::thread::Builder::new().name("skulk-solo".into()).spawn(move || {
            task.run(config, &queue);
            drop(is_running);
        });
        thread.map_err(StartError::Threads)?;
        Ok(Self { commands, running })
    }

    /// The match starts at once. Call it only once.
    pub fn join(&self, name: Name) -> Client {
        let commands = self.commands.clone();
        let (client, downlink) = Client::in_memory(move |upstream| _ = commands.send(Command::Receive(upstream)));
        _ = self.commands.send(Command::Enter(name, downlink));
        client
    }
}

impl Drop for SoloRoom {
    fn drop(&mut self) {
        _ = self.commands.send(Command::Close);
        // The thread is quicker than this unless it or the disk is hung.
        _ = self.running.recv_timeout(STOP_TIME + DISK_TIME);
    }
}

struct SoloTask {
    catalogue: Catalogue,
    archive: Archive,
    commands: Sender<Command>,
    downlink: Option<Downlink>,
}

impl SoloTask {
    fn run(mut self, config: RoomConfig, queue: &Receiver<Command>) {
        let mut room = Room::new(Name::main_room(), config);
        loop {
            let first = wait(queue, room.wake_at());
            if first.is_none() && room.wake_at().is_none() {
                room.set_levels(self.catalogue.names());
            }
            for command in first.into_iter().chain(queue.try_iter()) {
                match command {
                    Command::Enter(name, downlink) => {
                        self.downlink = Some(downlink);
                        room.enter(Instant::now(), guest(name));
                    }
                    Command::Receive(Upstream::Request(request)) => room.request(Instant::now(), PLAYER, request),
                    Command::Receive(Upstream::Datagram(datagram)) => room.receive_datagram(PLAYER, &datagram),
                    Command::Notify(notice) => self.downlink.iter().for_each(|link| link.notify(notice.clone())),
                    Command::Close => return self.close(room),
                }
            }
            self.advance(&mut room);
        }
    }

    fn advance(&mut self, room: &mut Room) {
        let mut to_load = None;
        for output in room.advance(Instant::now()) {
            match output {
                Output::Send(_, outgoing) => self.deliver(outgoing),
                Output::Record(id, record) => self.archive.record(id, record),
                Output::Load(level) => to_load = Some(level),
                Output::Ended(..) => {}
            }
        }
        if let Some(level) = to_load {
            let prepared = self.catalogue.new_match(&level, &Native);
            room.begin(Instant::now(), prepared);
            self.advance(room);
        }
    }

    fn deliver(&mut self, outgoing: Outgoing) {
        let Some(downlink) = &mut self.downlink else { return };
        match outgoing {
            Outgoing::Frames(frames) => downlink.send_frames(&frames),
            Outgoing::Datagram(datagram) => downlink.send_datagram(datagram),
            Outgoing::Refusal(why) => downlink.refuse(why),
            Outgoing::Replay(id) => self.announce_replay(id),
        }
    }

    /// The archive writes into the player's own folder, so there is nothing to send. The room does not wait for it.
    fn announce_replay(&self, id: MatchId) {
        let path = self.archive.store.replay(&id);
        let is_written = self.archive.is_written(id);
        let commands = self.commands.clone();
        std::thread::spawn(move || {
            let notice = if is_written.blocking_recv() == Ok(true) && path.exists() {
                Notice::ReplaySaved(path)
            } else {
                Notice::Denied("the replay cannot be written just now".to_owned())
            };
            _ = commands.send(Command::Notify(notice));
        });
    }

    fn close(self, room: Room) {
        for output in room.close(false) {
            if let Output::Record(id, record) = output {
                self.archive.record(id, record);
            }
        }
        _ = self.archive.finish().blocking_recv();
    }
}

/// For a command, or until something is due. With nothing due, it is soon time to look at the levels folder.
fn wait(queue: &Receiver<Command>, due: Option<Instant>) -> Option<Command> {
    let time = due.map_or(LEVEL_SCAN, |due| due.saturating_duration_since(Instant::now()));
    if time <= NETWORK_TICK {
        // On Windows a sleep is exact, and a time-out is up to 15 ms late.
        std::thread::sleep(time);
        return None;
    }
    queue.recv_timeout(time).ok()
}

fn guest(name: Name) -> Guest {
    let player = Player { id: Fingerprint::of(b"solo"), window: 0 };
    Guest { peer: PLAYER, address: Ipv4Addr::LOCALHOST.into(), player, name, spectate: false }
}
