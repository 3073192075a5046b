//! What members may ask of a room.

use skulk_protocol::message::Message;
use skulk_protocol::{MemberId, Refusal, Request};
use skulk_shared::{Tick, Ticks};
use web_time::Instant;

use super::clock::Clock;
use super::stages::RoomState;
use super::{Outgoing, PeerId, Room};

/// A younger match is not restarted: that was a double click.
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
                self.outbox.send(peer, Outgoing::Replay(id));
                return Ok(());
            }
            Request::Ready(ready) => member.ready = ready,
            _ if leader != Some(member.id) => return Err("only the room's leader can do that"),
            Request::Kick(whom) if whom == member.id => return Err("you cannot kick yourself"),
            Request::Kick(whom) => {
                let leader = member.id;
                self.kick(now, whom, leader);
            }
            Request::Level(level) if self.offers(&level) => self.set_level(level),
            Request::Level(_) => {
                return Err("the server has no such level: choose from its list, random or random:SEED");
            }
            Request::Bots(count) => self.members.set_bots(count.into()),
            Request::Start if matches!(&self.state, RoomState::Match(play) if play.runs_before(YOUNGEST)) => {}
            Request::Start => self.start(),
            Request::ToLobby => self.return_to_lobby(),
            Request::Pause(_) | Request::LiftFog(_) if !self.config.solo => return Err("that is for solo play only"),
            Request::Pause(pause) => {
                if let RoomState::Match(play) = &mut self.state {
                    let clock = if pause { Clock::Paused } else { Clock::running(now, self.config.origin) };
                    play.set_clock(clock, &mut self.members);
                }
            }
            Request::LiftFog(lift) => {
                self.is_omniscient = lift;
                if let RoomState::Match(play) = &mut self.state {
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
        let legal = |recipe: &str| recipe.parse::<u64>().is_ok() && recipe.len() <= 20 || self.config.solo;
        let is_listed = self.config.levels.iter().any(|listed| listed == level);
        let is_retry = self.revealed_level().is_some_and(|revealed| revealed == level);
        level == skulk_levels::RANDOM || generated.is_some_and(legal) || is_listed || is_retry
    }

    /// Each of the player's windows goes, unless the leader has the same key.
    fn kick(&mut self, now: Instant, whom: MemberId, leader: MemberId) {
        let key_of = |id| Some(self.members.iter().find(|member| member.id == id)?.player?.id);
        let (key, leaders) = (key_of(whom), key_of(leader));
        self.remove(whom, Refusal::Kicked);
        if let Some(key) = key {
            self.members.kicks.add(now, key);
            self.expel(Refusal::Kicked, |person| person.player.id == key && Some(key) != leaders);
        }
    }
}
