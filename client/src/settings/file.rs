//! `settings.toml` in the data folder: read at the start, and replaced whenever a setting changes.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bevy::prelude::{App, If, Last, Res, ResMut, Resource};
use serde::Deserialize;

use super::{Settings, VERSION};
use crate::Game;
use crate::notices::Notices;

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
            text => text.map_err(anyhow::Error::from).and_then(|text| parse(&text)),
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

fn parse(text: &str) -> Result<Settings> {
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
