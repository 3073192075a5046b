//! What the game remembers between runs.

mod file;

use std::collections::BTreeMap;

use bevy::prelude::{Resource, default};
use serde::{Deserialize, Serialize};
use skulk_levels::BuiltIn;
use skulk_net::Invite;
use skulk_shared::{Goal, Outcome, Rank, Results, Ticks};

pub use file::{SettingsFile, plugin};

use crate::controls::Bindings;

/// The format of the file. A release opens every version up to its own.
const VERSION: u32 = 1;
const RECENT_SERVERS: usize = 5;

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    pub name: String,
    pub effects_volume: Percent<0, 100>,
    pub music_volume: Percent<0, 100>,
    pub captions: bool,
    pub full_screen: bool,
    pub interface_scale: Percent<75, 125>,
    pub screen_shake: bool,
    /// Invites, the latest first.
    pub recent_servers: Vec<String>,
    pub controls: Bindings,
    /// By level.
    pub best: BTreeMap<String, Best>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            name: String::new(),
            effects_volume: Percent(80),
            music_volume: Percent(60),
            captions: true,
            full_screen: false,
            interface_scale: Percent(100),
            screen_shake: true,
            recent_servers: default(),
            controls: default(),
            best: default(),
        }
    }
}

/// A percentage within a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "i32")]
pub struct Percent<const LEAST: i32, const MOST: i32>(pub i32);

impl<const LEAST: i32, const MOST: i32> Percent<LEAST, MOST> {
    pub fn share(self) -> f32 {
        self.0 as f32 / 100.0
    }
}

impl<const LEAST: i32, const MOST: i32> TryFrom<i32> for Percent<LEAST, MOST> {
    type Error = String;

    fn try_from(value: i32) -> Result<Self, String> {
        (LEAST..=MOST).contains(&value).then_some(Self(value)).ok_or_else(|| format!("must be from {LEAST} to {MOST}"))
    }
}

/// The best that the player has done on one level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Best {
    pub rank: Option<Rank>,
    pub score: u32,
    /// The quickest win.
    pub ticks: Option<Ticks>,
}

impl Settings {
    /// Gives whether the match bettered anything. Only an evasion, which is played until it is lost, counts unwon.
    pub fn record(&mut self, level: &BuiltIn, outcome: Outcome, score: u32, results: &Results) -> bool {
        if outcome != Outcome::Won && level.goal != Goal::Evade {
            return false;
        }
        let ticks = (outcome == Outcome::Won).then_some(results.time);
        self.improve(level.name, Best { rank: results.rank, score, ticks })
    }

    /// Keeps the better of each figure, and gives whether any changed.
    fn improve(&mut self, level: &str, Best { rank, score, ticks }: Best) -> bool {
        let old = self.best.get(level).copied().unwrap_or_default();
        let new = Best {
            rank: old.rank.max(rank),
            score: old.score.max(score),
            ticks: old.ticks.into_iter().chain(ticks).min(),
        };
        if new != old {
            self.best.insert(level.to_owned(), new);
        }
        new != old
    }

    /// It takes the place of an older invite to the same room.
    pub fn remember_server(&mut self, invite: &Invite) {
        let same_room = |old: Invite| (old.address(), &old.room) == (invite.address(), &invite.room);
        self.recent_servers.retain(|old| !old.parse().is_ok_and(same_room));
        self.recent_servers.insert(0, invite.to_string());
        self.recent_servers.truncate(RECENT_SERVERS);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_match_is_a_best_only_in_evasion() {
        for level in skulk_levels::BUILT_INS.iter() {
            let is_best = |outcome| Settings::default().record(level, outcome, 2, &Results::default());
            assert_eq!([Outcome::Won, Outcome::Lost].map(is_best), [true, level.goal == Goal::Evade], "{}", level.name);
        }
    }
}
