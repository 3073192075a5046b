//! A room and its players. The harness does for them what the server's tasks, the disk and QUIC would.

use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use skulk_bot::Style;
use skulk_protocol::frame::{self, FROM_CLIENT, FROM_SERVER, Frames};
use skulk_protocol::message::Message;
use skulk_protocol::{Fingerprint, Lobby, Name, Phase, Refusal, Request};
use skulk_replay::Reader;
use skulk_room::game::Game;
use skulk_room::{
    Guest, MatchId, Outgoing, Output, PeerId, Prepared, Record, RecordingQuota, Room, RoomConfig, Seating,
};
use skulk_session::{Notice, Session};
use skulk_shared::{Event, Input, Level, Order, Point, Rng, Seed, ThiefId, Tick, Ticks};
use skulk_tests::wire::{self, Wire};
use skulk_tests::{LinkConditions, check_agreement};
use skulk_tools::bot_client::BotClient;
use skulk_tools::rerun::verify_from;

/// How long a link may be dead before both ends give it up, as over QUIC.
const SILENCE: Duration = Duration::from_secs(2);

/// A long hall, with nobody in it.
pub fn hall() -> Level {
    level(&format!("map = '''\nP{0}\n.{0}\n.{0}\n'''", ".".repeat(80)))
}

pub fn level(text: &str) -> Level {
    skulk_levels::parse("level.toml", text).unwrap()
}

pub fn seconds(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

pub struct Player {
    pub session: Session,
    pub conditions: LinkConditions,
    pub frame_time: Duration,
    /// Held until changed, but for buttons, which last one frame.
    pub controls: Input,
    pub stand_in: Option<BotClient>,
    pub notices: Vec<Notice>,
    /// Where the own thief, and the picture's clock, were on each frame.
    pub frames: Vec<(Point, f32)>,
    pub refusal: Option<Refusal>,
    /// The number of each epoch that it has been given.
    pub epochs: Vec<u8>,
    pub guest: Guest,
    line: Option<Line>,
    dials_at: Option<Instant>,
    blocked: (Instant, Instant),
    next_frame: Instant,
    notices_seen: usize,
}

#[derive(Clone)]
enum Packet {
    Stream(Vec<u8>),
    Datagram(Vec<u8>),
}

impl wire::Packet for Packet {
    fn is_datagram(&self) -> bool {
        matches!(self, Self::Datagram(_))
    }
}

#[derive(Default)]
struct Line {
    up: Wire<Packet>,
    down: Wire<Packet>,
    requests: Frames<FROM_CLIENT>,
    messages: Frames<FROM_SERVER>,
}

impl Player {
    pub fn lobby(&self) -> &Lobby {
        self.session.lobby().unwrap()
    }

    pub fn is_connected(&self) -> bool {
        self.line.is_some()
    }

    pub fn thief(&self) -> ThiefId {
        self.session.me().unwrap().thief.unwrap()
    }

    pub fn events(&self) -> Vec<(Tick, Event)> {
        let event =
            |notice: &Notice| if let Notice::Event(tick, event) = notice { Some((*tick, event.clone())) } else { None };
        self.notices.iter().filter_map(event).collect()
    }

    pub fn was_denied(&self, why: &str) -> bool {
        self.notices.iter().any(|notice| matches!(notice, Notice::Denied(text) if text.contains(why)))
    }

    /// Whether the server has said this in the chat.
    pub fn was_told(&self, words: &str) -> bool {
        self.notices
            .iter()
            .any(|notice| matches!(notice, Notice::Chat { from: None, text } if text.as_str().contains(words)))
    }

    fn send(&mut self, now: Instant, packet: Packet, up: bool, rng: &mut Rng) {
        if let Some(line) = &mut self.line {
            if up { &mut line.up } else { &mut line.down }.send(now, packet, &self.conditions, self.blocked.1, rng);
        }
    }

    fn frame(&mut self, now: Instant, rng: &mut Rng) {
        while let Some(line) = &mut self.line
            && let Some((arrived, packet)) = line.down.receive(now)
        {
            match packet {
                Packet::Datagram(datagram) => self.session.receive_datagram(arrived, &datagram),
                Packet::Stream(bytes) => line.messages.push(&bytes),
            }
            while let Some(message) = line.messages.pop().unwrap() {
                if let Message::Epoch(epoch) = &message {
                    self.epochs.push(epoch.number);
                }
                self.session.receive(message).unwrap();
            }
        }
        if let Some(stand_in) = &mut self.stand_in {
            let unseen = std::mem::replace(&mut self.notices_seen, self.notices.len());
            self.controls = stand_in.frame(&self.session, &self.notices[unseen..]).0;
        }
        if let Some(datagram) = self.session.update(now, self.controls) {
            self.send(now, Packet::Datagram(datagram), true, rng);
        }
        self.controls.buttons = Default::default();
        self.notices.extend(self.session.take_notices());
        if let Some(picture) = self.session.picture() {
            let tick = picture.from.tick.0 as f32 + picture.share * (picture.to.tick - picture.from.tick).0 as f32;
            self.frames.extend(picture.own.map(|own| (own.motion.at, tick)));
        }
    }
}

pub struct Harness {
    pub now: Instant,
    pub room: Room,
    pub players: Vec<Player>,
    pub replays: BTreeMap<MatchId, Vec<u8>>,
    pub seatings: BTreeMap<MatchId, Seating>,
    pub seatings_written: usize,
    /// The matches that are on, and past their players' share of the disk.
    pub over_quota: BTreeSet<MatchId>,
    /// The id of each match that was loaded.
    pub loaded: Vec<MatchId>,
    /// While it is set, a level that the room asks for waits for [`Self::finish_loading`].
    pub slow_loading: bool,
    pub time_limit: Option<Ticks>,
    /// Where the next player comes from.
    pub address: IpAddr,
    pub rng: Rng,
    pub config: RoomConfig,
    level: Arc<Level>,
    peers: u64,
}

impl Harness {
    pub fn new(level: Level, seed: u64) -> Self {
        Self::with(level, seed, |_| ())
    }

    pub fn with(level: Level, seed: u64, amend: impl FnOnce(&mut RoomConfig)) -> Self {
        let now = Instant::now();
        let levels = ["first".to_owned(), "second".to_owned()].into();
        let recording_quota = RecordingQuota::new(64).into();
        let mut config = RoomConfig {
            level: "first".into(),
            levels,
            bots: 0,
            autostart: true,
            solo: false,
            origin: now,
            recording_quota,
        };
        amend(&mut config);
        let room = Room::new(Name::main_room(), config.clone());
        let rng = Rng::new(Seed(seed), "network", 0);
        Self {
            now,
            room,
            players: Vec::new(),
            replays: BTreeMap::new(),
            seatings: BTreeMap::new(),
            seatings_written: 0,
            over_quota: BTreeSet::new(),
            loaded: Vec::new(),
            slow_loading: false,
            time_limit: None,
            address: Ipv4Addr::LOCALHOST.into(),
            rng,
            config,
            level: level.into(),
            peers: 0,
        }
    }

    /// Gives the new player's place in `players`.
    pub fn seat(&mut self, name: &str, conditions: LinkConditions) -> usize {
        self.arrive(name, conditions, false)
    }

    pub fn seat_bot(&mut self, style: Style, conditions: LinkConditions) -> usize {
        let place = self.seat("bot", conditions);
        self.players[place].stand_in = Some(BotClient::new(style, Seed(self.rng.below(u32::MAX).into())));
        place
    }

    pub fn arrive(&mut self, name: &str, conditions: LinkConditions, spectate: bool) -> usize {
        let now = self.now;
        let place = self.players.len();
        let player = skulk_protocol::Player { id: Fingerprint::of(&place.to_le_bytes()), window: 0 };
        let address = self.address;
        let name = name.parse().unwrap();
        self.players.push(Player {
            session: Session::new(now),
            conditions,
            frame_time: Duration::from_secs(1) / 60,
            controls: Input::default(),
            stand_in: None,
            notices: Vec::new(),
            frames: Vec::new(),
            refusal: None,
            epochs: Vec::new(),
            guest: Guest { peer: PeerId(0), address, player, name, spectate },
            line: None,
            dials_at: None,
            blocked: (now, now),
            next_frame: now + Duration::from_millis(self.rng.below(16).into()),
            notices_seen: 0,
        });
        self.dial(place);
        place
    }

    /// A new connection, whether or not the server knows that the old one is gone.
    pub fn dial(&mut self, place: usize) {
        self.peers += 1;
        let player = &mut self.players[place];
        player.guest.peer = PeerId(self.peers);
        player.line = Some(Line::default());
        player.dials_at = None;
        player.refusal = None;
        self.room.enter(self.now, player.guest.clone());
        self.serve();
    }

    /// The player's game crashes, and is started again at once.
    pub fn crash(&mut self, place: usize) {
        self.players[place].session = Session::new(self.now);
        self.dial(place);
    }

    pub fn quit(&mut self, place: usize) {
        self.players[place].line = None;
        self.room.depart(self.now, self.players[place].guest.peer, true);
    }

    pub fn block(&mut self, place: usize, time: Duration) {
        self.players[place].blocked = (self.now, self.now + time);
    }

    pub fn ask(&mut self, place: usize, request: Request) {
        self.players[place].send(self.now, Packet::Stream(frame::encode(&request)), true, &mut self.rng);
    }

    pub fn send_datagram(&mut self, place: usize, datagram: Vec<u8>) {
        self.players[place].send(self.now, Packet::Datagram(datagram), true, &mut self.rng);
    }

    /// Stops the server cleanly, or kills it in the middle of a write, and starts it again.
    pub fn restart(&mut self, cleanly: bool) {
        self.restart_and(cleanly, |_| ());
    }

    /// `meanwhile` is done while the match is being resumed.
    pub fn restart_and(&mut self, cleanly: bool, meanwhile: impl FnOnce(&mut Room)) {
        let fresh = Room::new(Name::main_room(), RoomConfig { autostart: false, ..self.config.clone() });
        let old = std::mem::replace(&mut self.room, fresh);
        if cleanly {
            old.close(true).into_iter().for_each(|output| self.carry_out(output));
        }
        if let Some((id, seating)) = self.seatings.last_key_value() {
            let replay = self.replays.get_mut(id).unwrap();
            if !cleanly && Reader::new(&replay[..replay.len() - 20]).is_ok() {
                replay.truncate(replay.len() - self.rng.below(20) as usize);
            }
            let (game, keep) = Game::resume(Reader::new(std::io::Cursor::new(&replay)).unwrap()).unwrap();
            replay.truncate(keep as usize);
            self.room = Room::resuming(self.now, id.clone(), seating.clone(), self.config.clone());
            meanwhile(&mut self.room);
            self.room.begin(self.now, Ok(Prepared::new(id.clone(), game)));
        }
        for player in self.players.iter_mut().filter(|player| player.line.is_some()) {
            player.line = None;
            player.dials_at = Some(self.now + player.conditions.round_trip * 3);
        }
    }

    pub fn run(&mut self, time: Duration) {
        let end = self.now + time;
        while self.now < end {
            let frames = self.players.iter().map(|player| player.next_frame);
            self.now = frames.chain(self.room.wake_at()).fold(end, Instant::min).max(self.now);
            (0..self.players.len()).for_each(|place| self.attend(place));
            self.serve();
        }
    }

    #[track_caller]
    pub fn run_until(&mut self, most: Duration, done: impl Fn(&Self) -> bool) {
        let end = self.now + most;
        while !done(self) {
            assert!(self.now < end, "it did not happen within {most:?}");
            self.run(Duration::from_millis(20));
        }
    }

    fn attend(&mut self, place: usize) {
        let now = self.now;
        let player = &mut self.players[place];
        let (since, until) = player.blocked;
        if (since + SILENCE..until).contains(&now) && player.line.take().is_some() {
            self.room.depart(now, player.guest.peer, false);
            player.dials_at = Some(until + player.conditions.round_trip * 3);
        }
        while let Some(line) = &mut player.line
            && let Some((_, packet)) = line.up.receive(now)
        {
            match packet {
                Packet::Datagram(datagram) => self.room.receive_datagram(player.guest.peer, &datagram),
                Packet::Stream(bytes) => line.requests.push(&bytes),
            }
            while let Some(request) = line.requests.pop().unwrap() {
                self.room.request(now, player.guest.peer, request);
            }
        }
        if player.next_frame <= now {
            player.next_frame += player.frame_time;
            player.frame(now, &mut self.rng);
        }
        if player.dials_at.is_some_and(|then| then.max(until) <= now) {
            self.dial(place);
        }
    }

    fn serve(&mut self) {
        let outputs: Vec<_> = self.room.advance(self.now).collect();
        outputs.into_iter().for_each(|output| self.carry_out(output));
    }

    fn carry_out(&mut self, output: Output) {
        match output {
            Output::Send(peer, outgoing) => {
                let Some(player) = self.players.iter_mut().find(|player| player.guest.peer == peer) else { return };
                match outgoing {
                    Outgoing::Frames(bytes) => {
                        player.send(self.now, Packet::Stream(bytes.into()), false, &mut self.rng)
                    }
                    Outgoing::Datagram(bytes) => {
                        player.send(self.now, Packet::Datagram(bytes.into()), false, &mut self.rng)
                    }
                    Outgoing::Refusal(refusal) => (player.refusal, player.line) = (Some(refusal), None),
                    Outgoing::Replay(_) => {}
                }
            }
            Output::Load(_) if self.slow_loading => {}
            Output::Load(_) => self.finish_loading(),
            Output::Record(id, Record::Append(bytes)) => self.replays.entry(id).or_default().extend(bytes),
            Output::Record(id, Record::Seat(seating)) => {
                self.seatings.insert(id, seating);
                self.seatings_written += 1;
            }
            Output::Record(id, Record::OverQuota) => _ = self.over_quota.insert(id),
            Output::Record(id, Record::Finish) => {
                self.seatings.remove(&id);
                self.over_quota.remove(&id);
            }
            Output::Ended(..) => {}
        }
    }

    pub fn finish_loading(&mut self) {
        let game = Game::recorded(self.level.clone(), Seed(self.rng.below(u32::MAX).into()), None);
        let id = MatchId(format!("{:04}", self.loaded.len()));
        self.loaded.push(id.clone());
        self.room.begin(self.now, Ok(Prepared { time_limit: self.time_limit, ..Prepared::new(id, game) }));
    }

    pub fn game(&self) -> &Game {
        self.room.game().unwrap().1
    }

    pub fn phase(&self) -> Phase {
        self.room.summary().lobby.phase
    }

    /// Where the server has a player's thief.
    pub fn place_of(&self, place: usize) -> Point {
        self.game().team().view().thief(self.players[place].thief()).unwrap().motion.at
    }

    /// Ends the match, and gives each tick's orders, and the events that the team sensed, from its replay.
    pub fn finish(&mut self) -> (Vec<Order>, Vec<(Tick, Event)>) {
        self.ask(0, Request::ToLobby);
        self.run_until(seconds(5.0), |harness| {
            harness.players.iter().all(|player| player.lobby().phase == Phase::Lobby)
        });
        self.assert_replays_verify();
        let replay = Reader::new(&self.replays.last_key_value().unwrap().1[..]).unwrap();
        let mut game = Game::new(replay.level().unwrap(), replay.header().seed);
        let (mut orders, mut events) = (Vec::new(), Vec::new());
        for moment in replay.without_views().skip(1).take_while(|moment| !moment.orders.contains(&Order::Stop)) {
            events.extend(game.step(&moment.orders).events.iter().map(|event| (moment.tick, event.clone())));
            orders.extend(moment.orders);
        }
        (orders, events)
    }

    #[track_caller]
    pub fn assert_replays_verify(&self) {
        assert!(!self.replays.is_empty());
        for (id, replay) in &self.replays {
            verify_from(|| Ok(&replay[..])).unwrap_or_else(|error| panic!("replay {id}: {error}"));
        }
    }

    /// For a match whose clock has stopped, and whose news has had time to arrive.
    #[track_caller]
    pub fn assert_agreement(&self, place: usize) {
        let team = self.game().team();
        let picture = self.players[place].session.picture().unwrap();
        let truth = team.view();
        check_agreement(&picture, truth, &team.known().whole()).unwrap();
        if let Some(own) = picture.own {
            assert_eq!(own.motion, truth.thief(own.thief).unwrap().motion);
        }
    }
}
