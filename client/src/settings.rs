//! What the game remembers between runs, in `settings.toml` in the data folder.

use std::collections::BTreeMap;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bevy::prelude::{App, If, Last, Res, ResMut, Resource, default};
use serde::{Deserialize, Serialize};
use skulk_net::Invite;
use skulk_shared::{Outcome, Rank, Results, Ticks};

use crate::Game;
use crate::controls::Bindings;
use crate::feed::Notices;

/// The format of the file. A release opens every version up to its own.
const VERSION: u32 = 1;
const RECENT_SERVERS: usize = 5;

pub fn plugin(app: &mut App) {
    match SettingsFile::open(&app.world().resource::<Game>().data) {
        Ok(file) => app.insert_resource(file.saved.clone()).insert_resource(file),
        Err(error) => {
            let notice = format!("{error:#}. The defaults are in use, and no change is saved");
            bevy::log::warn!("{notice}");
            app.world_mut().resource_mut::<Notices>().post(notice);
            app.init_resource::<Settings>()
        }
    }
    .add_systems(Last, save);
}

fn save(mut file: If<ResMut<SettingsFile>>, settings: Res<Settings>, mut notices: ResMut<Notices>) {
    file.save(&settings).unwrap_or_else(|error| notices.post(error));
}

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
    /// Gives whether the match bettered anything.
    pub fn record(&mut self, level: &str, outcome: Outcome, score: u32, results: &Results) -> bool {
        let old = self.best.get(level).copied().unwrap_or_default();
        let time = (outcome == Outcome::Won).then_some(results.time);
        let new = Best {
            rank: old.rank.max(results.rank),
            score: old.score.max(score),
            ticks: old.ticks.into_iter().chain(time).min(),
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

    fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Stamp {
            version: Option<u32>,
        }

        let explain = |error: toml::de::Error| {
            let line = 1 + text[..error.span().unwrap_or_default().start].matches('\n').count();
            anyhow::anyhow!("line {line}: {}", error.message())
        };
        let version = toml::from_str::<Stamp>(text).map_err(explain)?.version.unwrap_or(VERSION);
        ensure!(version <= VERSION, "a newer release of Skulk wrote it");
        toml::from_str(text).map_err(explain)
    }
}

/// The file, and what it holds. There is none when it could not be read, so that it is never overwritten.
#[derive(Resource)]
pub struct SettingsFile {
    path: PathBuf,
    saved: Settings,
}

impl SettingsFile {
    /// With no file yet, it holds the defaults.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join("settings.toml");
        let saved = match std::fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Settings::default()),
            text => text.map_err(anyhow::Error::from).and_then(|text| Settings::parse(&text)),
        };
        let saved = saved.with_context(|| format!("Cannot read {}", path.display()))?;
        Ok(Self { path, saved })
    }

    pub fn settings(&self) -> &Settings {
        &self.saved
    }

    /// Replaces the file in one step, if anything changed.
    fn save(&mut self, settings: &Settings) -> Result<()> {
        if self.saved == *settings {
            return Ok(());
        }
        self.saved = settings.clone();
        let write = || -> Result<()> {
            let mut draft = tempfile::NamedTempFile::new_in(self.path.with_file_name(""))?;
            draft.write_all(toml::to_string(settings)?.as_bytes())?;
            draft.persist(&self.path)?;
            Ok(())
        };
        write().with_context(|| format!("Cannot save {}", self.path.display()))
    }
}
