//! What the game remembers between runs.

mod action;
mod bindings;
mod document;
mod file;
mod merge;
mod records;

use std::collections::BTreeMap;

use bevy::prelude::{Resource, default};
pub use file::{SettingsFile, plugin};
pub use records::{Best, Records};
use serde::{Deserialize, Serialize};
use skulk_protocol::Invite;

pub use self::action::{Action, Binding};
pub use self::bindings::Bindings;

/// The format of the file. A release opens every version up to its own.
const VERSION: u32 = 2;
const RECENT_SERVERS: usize = 5;

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    #[serde(default = "first_version")]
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
    pub records: Records,
    /// The bests of version 1, by level. It did not note the crew, so they count for none, and never change.
    #[serde(rename = "best")]
    pub bests_of_unknown_crews: BTreeMap<String, Best>,
}

fn first_version() -> u32 {
    1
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
            records: default(),
            bests_of_unknown_crews: default(),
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

impl Settings {
    /// Brings what an earlier release stored up to this one's version. Its bests stay as they are.
    fn migrate(&mut self) {
        if self.version == first_version() {
            self.controls.give_ping_a_key();
        }
        self.version = VERSION;
    }

    /// It takes the place of an older invite to the same room.
    pub fn remember_server(&mut self, invite: &Invite) {
        let same_room = |old: Invite| (old.address(), &old.room) == (invite.address(), &invite.room);
        self.recent_servers.retain(|old| !old.parse().is_ok_and(same_room));
        self.recent_servers.insert(0, invite.to_string());
        self.recent_servers.truncate(RECENT_SERVERS);
    }
}
