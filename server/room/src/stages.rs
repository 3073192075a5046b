//! How a room goes from its lobby to a match, and back.

use std::sync::Arc;
use std::time::Duration;

use skulk_protocol::Crew;
use skulk_shared::{Order, Tick, Ticks};
use web_time::Instant;

use super::clock::Clock;
use super::play::{Play, Terms};
use super::recording::Recording;
use super::{MatchId, Output, Room};
use crate::game::Game;

/// How long a resumed match waits for its first player.
const RESUME_HELD: Duration = Duration::from_secs(10 * 60);
/// A room loads at most one match in this time. A start that is asked for sooner waits.
const LOAD_PERIOD: Duration = Duration::from_secs(1);

pub(super) enum RoomState {
    Lobby,
    /// A match is wanted, and will be loaded when that is due.
    Starting,
    Loading,
    /// The match that a restart cut off is being simulated again.
    Resuming(Resuming),
    /// Until the next match, if this one is over.
    Match(Box<Play>),
}

/// What the seating says of a match that is being resumed.
pub(super) struct Resuming {
    pub id: MatchId,
    pub time_limit: Option<Ticks>,
    pub crew: Crew,
}

/// What was asked for while a match was being loaded or resumed, in place of that match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Instead {
    Lobby,
    NewMatch,
}

/// A match that is ready for its room.
pub struct Prepared {
    pub id: MatchId,
    pub game: Game,
    /// The level's `seconds`. A resumed match has its seating's.
    pub time_limit: Option<Ticks>,
    /// What the room should be told of its level.
    pub notes: Vec<String>,
}

impl Prepared {
    pub fn new(id: MatchId, game: Game) -> Self {
        Self { id, game, time_limit: None, notes: Vec::new() }
    }
}

impl Room {
    /// For the next match.
    pub fn set_level(&mut self, level: String) {
        match self.state {
            RoomState::Lobby | RoomState::Starting => self.config.level = level,
            _ => self.next_level = Some(level),
        }
        self.changed = true;
    }

    pub fn set_levels(&mut self, levels: Arc<[String]>) {
        if levels == self.config.levels {
            return;
        }
        let chosen = self.next_level.as_ref().unwrap_or(&self.config.level);
        if self.config.levels.contains(chosen) && !levels.contains(chosen) {
            self.announce(&format!("The server no longer offers the level {chosen}. The leader can choose another."));
        }
        self.config.levels = levels;
        self.changed = true;
    }

    /// Starts a new match, ending any that runs.
    pub fn start(&mut self) {
        match self.state {
            RoomState::Loading if self.next_level.is_none() => self.instead = None,
            RoomState::Loading | RoomState::Resuming(_) => self.instead = Some(Instead::NewMatch),
            _ => {
                self.return_to_lobby();
                self.state = RoomState::Starting;
                self.changed = true;
            }
        }
    }

    /// A match that had not ended is stopped.
    pub(super) fn return_to_lobby(&mut self) {
        match &mut self.state {
            RoomState::Lobby => {}
            RoomState::Starting => self.open_lobby(),
            RoomState::Loading | RoomState::Resuming(_) => self.instead = Some(Instead::Lobby),
            RoomState::Match(play) => {
                play.stop_quietly(&mut self.outbox);
                self.note_end();
                self.open_lobby();
            }
        }
    }

    pub(super) fn load_if_due(&mut self, now: Instant) {
        if matches!(self.state, RoomState::Starting) && self.next_load <= now {
            self.state = RoomState::Loading;
            self.outbox.0.push(Output::Load(self.config.level.clone()));
            if !self.config.solo {
                self.next_load = now + LOAD_PERIOD;
            }
        }
    }

    /// Answers [`Output::Load`] or [`Self::resuming`]: with a match, or with why there is none.
    pub fn begin(&mut self, now: Instant, loaded: Result<Prepared, String>) {
        let instead = self.instead.take();
        match loaded {
            // A resumed match has a replay, which must be ended. A new one has none yet, and is dropped.
            Ok(_) if instead.is_some() && matches!(self.state, RoomState::Loading) => self.open_lobby(),
            Ok(prepared) => self.play(now, prepared),
            Err(why) => {
                self.open_lobby();
                self.announce(&why);
            }
        }
        match instead {
            Some(Instead::Lobby) => self.return_to_lobby(),
            Some(Instead::NewMatch) => self.start(),
            None => {}
        }
    }

    fn play(&mut self, now: Instant, prepared: Prepared) {
        let Prepared { id, game, time_limit, notes } = prepared;
        let quota = (!self.config.solo).then(|| self.config.recording_quota.clone());
        let mut terms = Terms {
            clock: Clock::running(now, self.config.origin),
            recording: Recording::new(now, id.clone(), quota, &self.members),
            time_limit,
            crew: Crew::default(),
            ends_when_idle: !self.config.solo,
        };
        let room = &self.name;
        let level = &self.config.level;
        let tick = game.sim().tick().0;
        if let RoomState::Resuming(resuming) = &self.state {
            tracing::info!(%room, r#match = %id, tick, "resumed, and waiting for its players");
            terms.clock = Clock::Waiting { until: now + RESUME_HELD };
            terms.recording = terms.recording.resumed();
            terms.time_limit = resuming.time_limit;
            terms.crew = resuming.crew;
        } else {
            tracing::info!(%room, r#match = %id, level_name = level, "match began");
        }
        self.state = RoomState::Match(Play::new(id, game, terms, self.is_omniscient, &mut self.members).into());
        self.members.unready();
        self.changed = true;

        notes.iter().for_each(|note| self.announce(note));
        if let Some(limit) = time_limit {
            self.announce(&format!("This match ends at {}.", skulk_replay::Clock(Tick::START + limit)));
        }
    }

    /// Ends a match that every player has left.
    pub(super) fn abandon(&mut self) {
        if let RoomState::Match(play) = &mut self.state {
            self.changed |= play.end(Order::Abandon, &mut self.members, &mut self.outbox);
        }
    }

    /// Once a match is over, its replay may be fetched, and the seed of a `random` level is no secret.
    pub(super) fn note_end(&mut self) {
        let RoomState::Match(play) = &self.state else { return };
        if !play.is_over() || self.last_finished.as_ref() == Some(&play.id) {
            return;
        }
        self.last_finished = Some(play.id.clone());
        self.members.unready();
        if let Some(name) = self.revealed_level() {
            self.announce(&format!("That level was {name}"));
        }
    }

    /// The name with a seed of the `random` level whose match is over.
    pub(super) fn revealed_level(&self) -> Option<String> {
        let RoomState::Match(play) = &self.state else { return None };
        let level = skulk_levels::Unseeded::parse(&self.config.level).filter(|_| play.is_over())?;
        Some(level.name_with(play.game.sim().seed()))
    }

    fn open_lobby(&mut self) {
        self.state = RoomState::Lobby;
        self.members.unready();
        self.changed = true;
        if let Some(level) = self.next_level.take() {
            self.set_level(level);
        }
    }
}
