//! A room as a state machine: people, requests and the time go in, and [`Output`]s come out. It does no I/O.
//!
//! Each call only changes the room's state. [`Room::advance`] then runs the ticks that are due, and brings every
//! member up to date with whatever changed.

pub mod allowance;
mod clock;
mod feed;
pub mod game;
mod kicks;
mod members;
mod play;
mod recording;
mod requests;
mod roster;
mod seating;
mod stages;
mod summary;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use skulk_protocol::message::Message;
use skulk_protocol::{ChatLine, Crew, MemberId, Name, Phase, Player, Refusal, Role, frame};
use skulk_shared::{EndReason, Outcome};
use web_time::Instant;

pub use self::clock::{NETWORK_TICK, until_network_tick};
pub use self::kicks::Kicks;
use self::members::{Member, Members, Presence};
pub use self::recording::RecordingQuota;
pub use self::seating::{MatchId, Seating};
pub use self::stages::Prepared;
use self::stages::{Instead, Resuming, RoomState};
pub use self::summary::{Person, Summary};
use crate::game::Game;

/// How long a seat waits for its player.
const SEAT_HELD: Duration = Duration::from_secs(30);
/// How long a match goes on with no player.
const DESERTED: Duration = Duration::from_secs(60);

/// One connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeerId(pub u64);

/// Someone whom the server has let in.
#[derive(Clone, Debug)]
pub struct Guest {
    pub peer: PeerId,
    pub address: IpAddr,
    pub player: Player,
    pub name: Name,
    pub spectate: bool,
}

/// What a new room starts from.
#[derive(Clone, Debug)]
pub struct RoomConfig {
    pub level: String,
    pub levels: Arc<[String]>,
    pub bots: u8,
    /// The first match starts when the first player comes.
    pub autostart: bool,
    pub solo: bool,
    /// Rooms with the same origin tick together, which saves the server from waking for each.
    pub origin: Instant,
    pub recording_quota: Arc<RecordingQuota>,
}

#[derive(Debug)]
pub enum Output {
    Send(PeerId, Outgoing),
    /// Load this level, and answer with [`Room::begin`].
    Load(String),
    Record(MatchId, Record),
    Ended(Outcome, EndReason),
}

#[derive(Debug)]
pub enum Outgoing {
    /// For the stream.
    Frames(Bytes),
    Datagram(Bytes),
    Replay(MatchId),
    /// The last that the peer gets.
    Refusal(Refusal),
}

#[derive(Debug)]
pub enum Record {
    /// More of the replay.
    Append(Vec<u8>),
    /// Replaces the seating that is kept beside the replay. While one is kept, the match can be resumed.
    Seat(Seating),
    /// The match will not be resumed.
    Finish,
    /// The match goes on unrecorded, since its players have used up their share. Its end is told by another `Finish`.
    OverQuota,
}

#[derive(Default)]
struct Outbox(Vec<Output>);

impl Outbox {
    fn send(&mut self, peer: PeerId, outgoing: Outgoing) {
        self.0.push(Output::Send(peer, outgoing));
    }

    fn tell(&mut self, peer: PeerId, message: &Message) {
        self.send(peer, Outgoing::Frames(frame::encode(message).into()));
    }

    fn record(&mut self, id: &MatchId, record: Record) {
        self.0.push(Output::Record(id.clone(), record));
    }
}

pub struct Room {
    name: Name,
    config: RoomConfig,
    members: Members,
    state: RoomState,
    /// Chosen outside the lobby. Until the room is back there, the config names the level of its match.
    next_level: Option<String>,
    instead: Option<Instead>,
    /// When the next match may be loaded.
    next_load: Instant,
    is_omniscient: bool,
    last_finished: Option<MatchId>,
    /// When the last player went.
    deserted_since: Option<Instant>,
    /// The members, the phase or the level changed since the last [`Self::advance`].
    changed: bool,
    outbox: Outbox,
}

impl Room {
    pub fn new(name: Name, config: RoomConfig) -> Self {
        Self {
            name,
            members: Members::default(),
            state: RoomState::Lobby,
            next_level: None,
            instead: None,
            next_load: config.origin,
            is_omniscient: false,
            last_finished: None,
            deserted_since: None,
            changed: false,
            outbox: Outbox::default(),
            config,
        }
    }

    /// The room of a match that a restart cut off. Answer with [`Self::begin`].
    pub fn resuming(now: Instant, id: MatchId, seating: Seating, config: RoomConfig) -> Self {
        let room = Self::new(seating.room, RoomConfig { level: seating.level, bots: 0, autostart: false, ..config });
        let members = Members::from_seats(now, seating.seats);
        let state = RoomState::Resuming(Resuming { id, time_limit: seating.time_limit, crew: seating.crew });
        Self { members, state, next_level: seating.next_level, ..room }
    }

    pub fn enter(&mut self, now: Instant, guest: Guest) {
        let peer = guest.peer;
        if let Err(refusal) = self.members.admit(now, guest, &mut self.outbox) {
            return self.outbox.send(peer, Outgoing::Refusal(refusal));
        }
        self.changed = true;
        if self.members.leader().is_some() {
            self.members.set_bots(self.members.bots().max(std::mem::take(&mut self.config.bots).into()));
            if std::mem::take(&mut self.config.autostart) {
                self.start();
            }
        }
    }

    /// The connection is gone, by the player's choice or not.
    pub fn depart(&mut self, now: Instant, peer: PeerId, on_purpose: bool) {
        let has_thief = matches!(self.phase(), Phase::Playing | Phase::Paused { .. });
        self.changed |= self.members.depart(now, peer, on_purpose, has_thief);
    }

    pub fn receive_datagram(&mut self, peer: PeerId, datagram: &[u8]) {
        if let Some(feed) = self.members.by_peer(peer).and_then(Member::feed) {
            feed.receive(datagram);
        }
    }

    /// Call it after any other call, and at [`Self::wake_at`].
    pub fn advance(&mut self, now: Instant) -> impl Iterator<Item = Output> {
        self.keep_time(now);
        if let RoomState::Match(play) = &mut self.state {
            self.changed |= play.advance(now, self.config.origin, &mut self.members, &mut self.outbox);
        }
        self.note_end();
        if self.changed && matches!(self.phase(), Phase::Lobby | Phase::Results { .. }) && self.members.all_ready() {
            self.start();
        }
        self.load_if_due(now);
        if std::mem::take(&mut self.changed) {
            self.publish();
        }
        if let RoomState::Match(play) = &mut self.state {
            play.save(&mut self.outbox);
            play.catch_up(&mut self.members, &mut self.outbox);
            std::mem::take(&mut play.announcements).into_iter().for_each(|text| self.announce(text));
        }
        self.outbox.0.drain(..)
    }

    pub fn wake_at(&self) -> Option<Instant> {
        match &self.state {
            RoomState::Starting => Some(self.next_load),
            RoomState::Resuming(_) => None,
            RoomState::Match(play) if play.wake_at().is_some() => play.wake_at(),
            RoomState::Match(play) if !play.is_over() => self.deserted_since.map(|since| since + DESERTED),
            _ => self.members.longest_away().map(|since| since + SEAT_HELD),
        }
    }

    /// Nobody is here or expected, and nothing is going on.
    pub fn is_idle(&self) -> bool {
        let at_rest =
            matches!(&self.state, RoomState::Lobby) || matches!(&self.state, RoomState::Match(play) if play.is_over());
        at_rest && self.members.iter().all(|member| member.role == Role::Bot)
    }

    /// The server is stopping. A match is closed for good, or kept for the next start.
    pub fn close(mut self, resumable: bool) -> Vec<Output> {
        match &mut self.state {
            RoomState::Match(play) if resumable => play.recording.suspend(&mut play.game, &mut self.outbox),
            RoomState::Resuming(resuming) => {
                let id = resuming.id.clone();
                self.outbox.record(&id, Record::Seat(self.seating()));
            }
            _ => self.return_to_lobby(),
        }
        self.outbox.0
    }

    pub fn has_seat_for(&self, player: Player) -> bool {
        self.members.iter().any(|member| member.player == Some(player))
    }

    /// The match that is being played, or whose results are up.
    pub fn game(&self) -> Option<(&MatchId, &Game)> {
        match &self.state {
            RoomState::Match(play) => Some((&play.id, &play.game)),
            _ => None,
        }
    }

    /// Frees the seats of those who stayed away, and ends a match that everyone left.
    fn keep_time(&mut self, now: Instant) {
        if matches!(self.phase(), Phase::Paused { .. }) && !self.config.solo {
            return self.members.restart_absences(now);
        }
        self.changed |= self.members.dismiss(|since| since + SEAT_HELD <= now);
        self.deserted_since = self.members.leader().is_none().then(|| self.deserted_since.unwrap_or(now));
        if self.deserted_since.is_some_and(|since| since + DESERTED <= now) {
            self.abandon();
        }
    }

    fn publish(&mut self) {
        let lobby = Box::new(self.lobby());
        for (member, peer) in self.members.peers() {
            self.outbox.tell(peer, &Message::Lobby { you: member, lobby: lobby.clone() });
        }
        let seating = self.seating();
        if let RoomState::Match(play) = &mut self.state {
            play.recording.set_seating(seating);
        }
    }

    fn seating(&self) -> Seating {
        let (time_limit, crew) = match &self.state {
            RoomState::Resuming(resuming) => (resuming.time_limit, resuming.crew),
            RoomState::Match(play) => (play.time_limit, play.roster.crew),
            _ => (None, Crew::default()),
        };
        Seating {
            room: self.name.clone(),
            level: self.config.level.clone(),
            next_level: self.next_level.clone(),
            attempts: 0,
            seats: self.members.seats(),
            time_limit,
            crew,
        }
    }

    fn say(&mut self, from: Option<Name>, text: ChatLine) {
        let message = Message::Chat { from, text };
        self.members.peers().for_each(|(_, peer)| self.outbox.tell(peer, &message));
    }

    /// The server speaks to the room.
    pub fn announce(&mut self, text: &str) {
        let line: String = skulk_shared::printable(text).chars().take(ChatLine::LIMIT).collect();
        if let Ok(line) = line.parse() {
            self.say(None, line);
        }
    }

    /// Sends people away. Their thieves leave the map at once.
    pub fn expel(&mut self, why: Refusal, is_meant: impl Fn(&Person) -> bool) {
        for person in self.people().into_iter().filter(is_meant) {
            self.remove(person.member.id, why);
        }
    }

    fn remove(&mut self, member: MemberId, why: Refusal) {
        if let Some(Member { presence: Presence::Here(link), .. }) = self.members.remove(member) {
            self.outbox.send(link.peer, Outgoing::Refusal(why));
        }
        self.changed = true;
    }
}
