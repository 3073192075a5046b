//! The client's end as a state machine: messages, datagrams, controls and the time go in; a picture, notices
//! and datagrams come out.

mod pace;
mod prediction;
mod round;
mod timeline;

use std::path::PathBuf;

pub use prediction::Own;
use skulk_protocol::message::{Message, World};
use skulk_protocol::{ChatLine, Lobby, Malformed, Member, MemberId, Name, Phase};
use skulk_shared::{Change, Event, Input, Known, TICKS_PER_SECOND, Tick, View, printable};
use web_time::Instant;

use self::round::Round;

/// Something that happened, which the game may want to show or play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// There is a new floor plan, or all that is known has been replaced.
    MatchBegan,
    /// It has just been applied to the picture.
    Change(Change),
    /// The picture has just reached it.
    Event(Tick, Event),
    /// With no name, the server speaks.
    Chat {
        from: Option<Name>,
        text: ChatLine,
    },
    /// Why a request came to nothing.
    Denied(String),
    ReplaySaved(PathBuf),
}

/// All that there is to draw: the moment that is `share` of the way `from` one view `to` the next.
#[derive(Clone, Copy)]
pub struct Picture<'a> {
    pub known: &'a Known,
    pub from: &'a View,
    pub to: &'a View,
    pub share: f32,
    /// A spectator has none.
    pub own: Option<Own>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub snapshots: u64,
    /// Snapshots that moved the own thief by over 10 cm.
    pub corrections: u64,
}

pub struct Session {
    origin: Instant,
    /// When the last update was, in ticks from the origin.
    updated: f64,
    lobby: Option<(MemberId, Box<Lobby>)>,
    /// Waits for its first epoch.
    world: Option<World>,
    round: Option<Round>,
    notices: Vec<Notice>,
    tally: Tally,
}

impl Session {
    pub fn new(now: Instant) -> Self {
        Self {
            origin: now,
            updated: 0.0,
            lobby: None,
            world: None,
            round: None,
            notices: Vec::new(),
            tally: Tally::default(),
        }
    }

    pub fn receive(&mut self, message: Message) -> Result<(), Malformed> {
        match message {
            Message::Lobby { you, lobby } => {
                if lobby.phase == Phase::Lobby {
                    self.end_round();
                }
                self.lobby = Some((you, lobby));
            }
            Message::World(packed) => {
                let world = packed.unpack()?;
                world.plan.tuning.check().map_err(|_| Malformed)?;
                self.world = Some(world);
            }
            Message::Epoch(epoch) => match self.world.take() {
                Some(world) => {
                    self.end_round();
                    self.round = Some(Round::new(world, &epoch)?);
                    self.notices.push(Notice::MatchBegan);
                }
                None => self.round.as_mut().ok_or(Malformed)?.restart(&epoch)?,
            },
            Message::News(news) => self.round.as_mut().ok_or(Malformed)?.hear(news),
            Message::Chat { from, text } => self.notices.push(Notice::Chat { from, text }),
            Message::Denied(why) => self.notices.push(Notice::Denied(printable(&why))),
        }
        Ok(())
    }

    pub fn receive_datagram(&mut self, arrived: Instant, datagram: &[u8]) {
        let arrived = self.ticks_at(arrived);
        if let Some(round) = &mut self.round {
            round.receive(arrived, datagram, &mut self.tally);
        }
    }

    /// Call it once a frame. A button counts as pressed once for each call that holds it. Gives a datagram for
    /// the server when one is due.
    pub fn update(&mut self, now: Instant, controls: Input) -> Option<Vec<u8>> {
        let now = self.ticks_at(now).max(self.updated);
        let elapsed = now - std::mem::replace(&mut self.updated, now);
        self.round.as_mut()?.update(now, elapsed, controls, &mut self.notices)
    }

    /// The connection has ended. No input is sent until the next one has opened an epoch, since a server that has
    /// restarted may give it the old one's number.
    pub fn disconnect(&mut self) {
        if let Some(round) = &mut self.round {
            round.halt();
        }
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    pub fn lobby(&self) -> Option<&Lobby> {
        self.lobby.as_ref().map(|(_, lobby)| &**lobby)
    }

    pub fn me(&self) -> Option<&Member> {
        let (you, lobby) = self.lobby.as_ref()?;
        lobby.members.iter().find(|member| member.id == *you)
    }

    /// Whether the results are the player's own, and not those of a match that they watched or came too late for.
    pub fn is_finisher(&self) -> bool {
        self.lobby.as_ref().is_some_and(|(you, lobby)| lobby.finishers.contains(you))
    }

    /// There is one from a match's start until the room goes back to its lobby.
    pub fn picture(&self) -> Option<Picture<'_>> {
        self.round.as_ref().map(Round::picture)
    }

    /// The newest view, which the picture has yet to reach.
    pub fn latest_view(&self) -> Option<&View> {
        self.round.as_ref().map(Round::latest_view)
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// For what the transport has to tell, in order with the rest.
    pub fn notify(&mut self, notice: Notice) {
        self.notices.push(notice);
    }

    fn end_round(&mut self) {
        if let Some(mut round) = self.round.take() {
            round.play_news(Tick::NEVER, &mut self.notices);
        }
    }

    fn ticks_at(&self, time: Instant) -> f64 {
        time.saturating_duration_since(self.origin).as_secs_f64() * f64::from(TICKS_PER_SECOND)
    }
}
