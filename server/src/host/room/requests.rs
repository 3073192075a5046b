//! What members and the host may ask of a room.

use std::sync::Arc;
use std::time::Instant;

use skulk_net::message::Message;
use skulk_net::{Refusal, Request};
use skulk_shared::{Tick, Ticks};

use super::play::Clock;
use super::{Output, PeerId, Post, Room, Stage};

/// A younger match is not restarted: that was a double click, or someone filling the disk with replays.
const YOUNGEST: Tick = Tick(Ticks::SECOND.0 / 2);

impl Room {
    pub fn request(&mut self, now: Instant, peer: PeerId, request: Request) {
        if let Err(why) = self.grant(now, peer, request) {
            self.deny(peer, why);
        }
    }

    pub fn deny(&mut self, peer: PeerId, why: &str) {
        self.outbox.tell(peer, &Message::Denied(why.to_owned()));
    }

    fn grant(&mut self, now: Instant, peer: PeerId, request: Request) -> Result<(), &'static str> {
        let leader = self.members.leader();
        let Some(member) = self.members.by_peer(peer) else { return Ok(()) };
        match request {
            Request::Chat(text) => {
                let from = member.name.clone();
                self.say(Some(from), text);
                return Ok(());
            }
            Request::FetchReplay => {
                let id = self.last_finished.clone().ok_or("no match has finished in this room yet")?;
                self.outbox.post(peer, Post::Replay(id));
                return Ok(());
            }
            Request::Ready(ready) => member.ready = ready,
            _ if leader != Some(member.id) => return Err("only the room's leader can do that"),
            Request::Kick(whom) if whom == member.id => return Err("you cannot kick yourself"),
            Request::Kick(whom) => self.expel(now, whom, Refusal::Kicked),
            Request::Level(level) if self.offers(&level) => self.set_level(level),
            Request::Level(_) => return Err("the server has no such level: choose from its list, or random:SEED"),
            Request::Bots(count) => self.members.set_bots(count.into()),
            Request::Start if matches!(&self.stage, Stage::Match(play) if play.runs_before(YOUNGEST)) => {}
            Request::Start => self.start(),
            Request::ToLobby => self.abandon(),
            Request::Pause(_) | Request::LiftFog(_) if !self.charter.solo => return Err("that is for solo play only"),
            Request::Pause(pause) => {
                if let Stage::Match(play) = &mut self.stage {
                    let clock = if pause { Clock::Paused } else { Clock::running(now, self.charter.origin) };
                    play.set_clock(clock, &mut self.members, &mut self.outbox);
                }
            }
            Request::LiftFog(lift) => {
                self.fog_lifted = lift;
                if let Stage::Match(play) = &mut self.stage {
                    play.set_fog(lift, &mut self.members);
                }
            }
        }
        self.changed = true;
        Ok(())
    }

    /// Only on their own server may a player choose a generated level's size.
    fn offers(&self, level: &str) -> bool {
        let generated = level.strip_prefix("random:");
        let legal = |recipe: &str| recipe.parse::<u64>().is_ok() && recipe.len() <= 20 || self.charter.solo;
        generated.is_some_and(legal) || self.charter.levels.iter().any(|listed| listed == level)
    }

    /// For the next match.
    pub fn set_level(&mut self, level: String) {
        match self.stage {
            Stage::Lobby => self.charter.level = level,
            _ => self.next_level = Some(level),
        }
        self.changed = true;
    }

    pub fn set_levels(&mut self, levels: Arc<[String]>) {
        self.charter.levels = levels;
        self.changed = true;
    }

    /// Starts a match with a new seed, ending any that runs.
    pub fn start(&mut self) {
        self.abandon();
        if matches!(self.stage, Stage::Lobby) {
            self.stage = Stage::Loading;
            self.outbox.0.push(Output::Load(self.charter.level.clone()));
        }
    }

    /// Goes back to the lobby from a match, which ends as `time_up` if it had not ended.
    pub(super) fn abandon(&mut self) {
        if let Stage::Match(play) = &mut self.stage {
            play.abandon(&mut self.outbox);
            self.last_finished = Some(play.id.clone());
            self.open_lobby();
        }
    }

    pub(super) fn open_lobby(&mut self) {
        self.stage = Stage::Lobby;
        self.members.unready();
        self.changed = true;
        if let Some(level) = self.next_level.take() {
            self.set_level(level);
        }
    }
}
