//! A room as a state machine: people, requests and the time go in, and [`Output`]s come out. It does no I/O.
//!
//! Each call only changes the room's state. [`Room::advance`] then runs the ticks that are due, and brings every
//! member up to date with whatever changed.

mod members;
mod play;
mod requests;
mod seating;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use skulk_net::message::Message;
use skulk_net::{ChatLine, Lobby, MemberId, Name, Phase, Player, Refusal, Role, frame};
use skulk_shared::{Outcome, Tick};

use self::members::{Member, Members, Presence};
pub use self::play::{BEAT, until_beat};
use self::play::{Clock, Play};
pub use self::seating::{MatchId, Seating};
use crate::game::Game;

/// How long a seat waits for its player.
const SEAT_HELD: Duration = Duration::from_secs(30);
/// How long a match goes on with no player.
const DESERTED: Duration = Duration::from_secs(60);
/// How long a resumed match waits for its first player.
const RESUME_HELD: Duration = Duration::from_secs(10 * 60);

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
pub struct Charter {
    pub level: String,
    pub levels: Arc<[String]>,
    pub bots: u8,
    /// The first match starts when the first player comes.
    pub autostart: bool,
    pub solo: bool,
    /// Rooms with the same origin tick together, which saves the server from waking for each.
    pub origin: Instant,
}

#[derive(Debug)]
pub enum Output {
    Post(PeerId, Post),
    /// Load this level, and answer with [`Room::begin`].
    Load(String),
    Record(MatchId, Record),
    Ended(Outcome),
}

#[derive(Debug)]
pub enum Post {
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
}

#[derive(Default)]
struct Outbox(Vec<Output>);

impl Outbox {
    fn post(&mut self, peer: PeerId, post: Post) {
        self.0.push(Output::Post(peer, post));
    }

    fn tell(&mut self, peer: PeerId, message: &Message) {
        self.post(peer, Post::Frames(frame::encode(message).into()));
    }

    fn record(&mut self, id: &MatchId, record: Record) {
        self.0.push(Output::Record(id.clone(), record));
    }
}

enum Stage {
    Lobby,
    Loading,
    /// The match that a restart cut off is being simulated again.
    Resuming(MatchId),
    /// Until the next match, if this one is over.
    Match(Box<Play>),
}

pub struct Room {
    name: Name,
    charter: Charter,
    members: Members,
    stage: Stage,
    /// Chosen outside the lobby. Until the room is back there, the charter names the level of its match.
    next_level: Option<String>,
    fog_lifted: bool,
    last_finished: Option<MatchId>,
    /// When the last player went.
    deserted_since: Option<Instant>,
    /// The members, the phase or the level changed since the last [`Self::advance`].
    changed: bool,
    outbox: Outbox,
}

/// A room, for its server's host.
#[derive(Clone, Debug)]
pub struct Summary {
    pub lobby: Lobby,
    pub playing: Option<(MatchId, Tick)>,
    pub people: Vec<Person>,
}

impl Summary {
    pub fn connected(&self, role: Role) -> usize {
        self.lobby.members.iter().filter(|member| member.role == role && member.connected).count()
    }
}

#[derive(Clone, Debug)]
pub struct Person {
    pub member: skulk_net::Member,
    pub player: Player,
    /// While connected.
    pub address: Option<IpAddr>,
}

impl Room {
    pub fn new(name: Name, charter: Charter) -> Self {
        let (members, next_level, fog_lifted, last_finished, deserted_since, changed, outbox) = Default::default();
        Self {
            name,
            charter,
            members,
            stage: Stage::Lobby,
            next_level,
            fog_lifted,
            last_finished,
            deserted_since,
            changed,
            outbox,
        }
    }

    /// The room of a match that a restart cut off. Answer with [`Self::begin`].
    pub fn resuming(now: Instant, id: MatchId, seating: Seating, charter: Charter) -> Self {
        let room = Self::new(seating.room, Charter { level: seating.level, autostart: false, ..charter });
        let members = Members::from_seats(now, seating.seats);
        Self { members, stage: Stage::Resuming(id), next_level: seating.next_level, ..room }
    }

    pub fn enter(&mut self, now: Instant, guest: Guest) {
        let peer = guest.peer;
        if let Err(refusal) = self.members.admit(now, guest, &mut self.outbox) {
            return self.outbox.post(peer, Post::Refusal(refusal));
        }
        self.changed = true;
        if self.members.leader().is_some() {
            self.members.set_bots(self.members.bots().max(std::mem::take(&mut self.charter.bots).into()));
            if std::mem::take(&mut self.charter.autostart) {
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

    /// Answers [`Output::Load`] or [`Self::resuming`]: with a match, or with why there is none.
    pub fn begin(&mut self, now: Instant, loaded: Result<(MatchId, Game), String>) {
        let clock = match self.stage {
            Stage::Resuming(_) => Clock::Waiting { until: now + RESUME_HELD },
            _ => Clock::running(now, self.charter.origin),
        };
        self.changed = true;
        self.members.unready();
        match loaded {
            Ok((id, game)) => {
                let (room, level, tick) = (&self.name, &self.charter.level, game.sim().tick().0);
                match clock {
                    Clock::Waiting { .. } => {
                        tracing::info!(%room, r#match = %id, tick, "resumed, and waiting for its players")
                    }
                    _ => tracing::info!(%room, r#match = %id, level, "match began"),
                }
                self.stage = Stage::Match(Play::new(id, game, clock, self.fog_lifted, &mut self.members).into());
            }
            Err(why) => {
                self.open_lobby();
                self.announce(&why);
            }
        }
    }

    /// Call it after any other call, and at [`Self::wake_at`].
    pub fn advance(&mut self, now: Instant) -> impl Iterator<Item = Output> {
        self.keep_time(now);
        if let Stage::Match(play) = &mut self.stage {
            self.changed |= play.advance(now, self.charter.origin, &mut self.members, &mut self.outbox);
            if play.is_over() && self.last_finished.as_ref() != Some(&play.id) {
                self.last_finished = Some(play.id.clone());
                self.members.unready();
            }
        }
        if self.changed && matches!(self.phase(), Phase::Lobby | Phase::Results { .. }) && self.members.all_ready() {
            self.start();
        }
        if std::mem::take(&mut self.changed) {
            self.publish();
        }
        if let Stage::Match(play) = &mut self.stage {
            play.catch_up(&mut self.members, &mut self.outbox);
        }
        self.outbox.0.drain(..)
    }

    pub fn wake_at(&self) -> Option<Instant> {
        match &self.stage {
            Stage::Resuming(_) => None,
            Stage::Match(play) if play.wake_at().is_some() => play.wake_at(),
            Stage::Match(play) if !play.is_over() => self.deserted_since.map(|since| since + DESERTED),
            _ => self.members.longest_away().map(|since| since + SEAT_HELD),
        }
    }

    /// Nobody is here or expected, and nothing is going on.
    pub fn is_idle(&self) -> bool {
        let at_rest =
            matches!(&self.stage, Stage::Lobby) || matches!(&self.stage, Stage::Match(play) if play.is_over());
        at_rest && self.members.iter().all(|member| member.role == Role::Bot)
    }

    /// The server is stopping. A match is closed for good, or kept for the next start.
    pub fn close(mut self, resumable: bool) -> Vec<Output> {
        match &mut self.stage {
            Stage::Match(play) if resumable => play.suspend(&mut self.outbox),
            Stage::Resuming(id) => {
                let id = id.clone();
                self.outbox.record(&id, Record::Seat(self.seating()));
            }
            _ => self.abandon(),
        }
        self.outbox.0
    }

    pub fn has_seat_for(&self, player: Player) -> bool {
        self.members.iter().any(|member| member.player == Some(player))
    }

    /// The match that is being played, or whose results are up.
    pub fn game(&self) -> Option<(&MatchId, &Game)> {
        match &self.stage {
            Stage::Match(play) => Some((&play.id, &play.game)),
            _ => None,
        }
    }

    pub fn summary(&self) -> Summary {
        let person = |member: &Member| {
            Some(Person { player: member.player?, member: member.shown(), address: member.address() })
        };
        let playing = match &self.stage {
            Stage::Resuming(id) => Some((id.clone(), Tick::START)),
            _ => self.game().map(|(id, game)| (id.clone(), game.sim().tick())),
        };
        Summary { lobby: self.lobby(), playing, people: self.members.iter().filter_map(person).collect() }
    }

    /// Frees the seats of those who stayed away, and ends a match that everyone left.
    fn keep_time(&mut self, now: Instant) {
        if matches!(self.phase(), Phase::Paused { .. }) && !self.charter.solo {
            return self.members.restart_absences(now);
        }
        self.changed |= self.members.dismiss(|since| since + SEAT_HELD <= now);
        self.deserted_since = self.members.leader().is_none().then(|| self.deserted_since.unwrap_or(now));
        if let Stage::Match(play) = &mut self.stage
            && self.deserted_since.is_some_and(|since| since + DESERTED <= now)
        {
            self.changed |= play.stop(&mut self.members, &mut self.outbox);
        }
    }

    fn publish(&mut self) {
        let lobby = Box::new(self.lobby());
        for (member, peer) in self.members.peers() {
            self.outbox.tell(peer, &Message::Lobby { you: member, lobby: lobby.clone() });
        }
        if let Stage::Match(play) = &self.stage
            && !play.is_over()
        {
            self.outbox.record(&play.id, Record::Seat(self.seating()));
        }
    }

    fn lobby(&self) -> Lobby {
        Lobby {
            room: self.name.clone(),
            phase: self.phase(),
            members: self.members.iter().map(Member::shown).collect(),
            leader: self.members.leader(),
            finishers: match &self.stage {
                Stage::Match(play) if play.is_over() => play.players().collect(),
                _ => Vec::new(),
            },
            level: self.charter.level.clone(),
            levels: self.charter.levels.to_vec(),
            solo: self.charter.solo,
        }
    }

    fn phase(&self) -> Phase {
        match &self.stage {
            Stage::Lobby => Phase::Lobby,
            Stage::Loading => Phase::Loading,
            Stage::Resuming(_) => Phase::Paused { countdown: None },
            Stage::Match(play) => play.phase(),
        }
    }

    fn seating(&self) -> Seating {
        Seating {
            room: self.name.clone(),
            level: self.charter.level.clone(),
            next_level: self.next_level.clone(),
            attempts: 0,
            seats: self.members.seats(),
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

    /// Sends a member away. Their thief leaves the map at once.
    pub fn expel(&mut self, now: Instant, member: MemberId, why: Refusal) {
        if let Some(Member { presence: Presence::Here(link), .. }) = self.members.expel(now, member, why) {
            self.outbox.post(link.peer, Post::Refusal(why));
        }
        self.changed = true;
    }
}
