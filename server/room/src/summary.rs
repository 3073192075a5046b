//! A room as it is shown to its members, and to its server's host.

use std::net::IpAddr;

use skulk_protocol::{Lobby, Phase, Player, Role};
use skulk_shared::Tick;

use super::members::Member;
use super::stages::RoomState;
use super::{MatchId, Room};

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

/// A member who is not a bot.
#[derive(Clone, Debug)]
pub struct Person {
    pub member: skulk_protocol::Member,
    pub player: Player,
    /// While connected.
    pub address: Option<IpAddr>,
}

impl Room {
    pub fn summary(&self) -> Summary {
        let playing = match &self.state {
            RoomState::Resuming(resuming) => Some((resuming.id.clone(), Tick::START)),
            _ => self.game().map(|(id, game)| (id.clone(), game.sim().tick())),
        };
        Summary { lobby: self.lobby(), playing, people: self.people() }
    }

    pub(super) fn people(&self) -> Vec<Person> {
        let person = |member: &Member| {
            Some(Person { player: member.player?, member: member.shown(), address: member.address() })
        };
        self.members.iter().filter_map(person).collect()
    }

    pub(super) fn lobby(&self) -> Lobby {
        let ended = match &self.state {
            RoomState::Match(play) if play.is_over() => Some(&play.roster),
            _ => None,
        };
        Lobby {
            room: self.name.clone(),
            phase: self.phase(),
            members: self.members.iter().map(Member::shown).collect(),
            leader: self.members.leader(),
            finishers: ended.map(|roster| roster.members().collect()).unwrap_or_default(),
            crew: ended.map(|roster| roster.crew).unwrap_or_default(),
            level: self.config.level.clone(),
            levels: self.config.levels.to_vec(),
            solo: self.config.solo,
        }
    }

    pub(super) fn phase(&self) -> Phase {
        match &self.state {
            RoomState::Lobby => Phase::Lobby,
            RoomState::Starting | RoomState::Loading => Phase::Loading,
            RoomState::Resuming(_) => Phase::Paused { countdown: None },
            RoomState::Match(play) => play.phase(),
        }
    }
}
