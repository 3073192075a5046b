//! `settings.toml` in the data folder: read at the start, and replaced whenever a setting changes.

#[cfg(test)]
mod tests;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bevy::prelude::{App, AppExit, If, IntoScheduleConfigs, Last, MessageReader, Res, ResMut, Resource};

use super::merge::merge;
use super::{Settings, document};
use crate::common::{Game, Notices};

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
    .add_systems(Last, save.after(bevy::window::ExitSystems));
}

fn save(
    mut file: If<ResMut<SettingsFile>>,
    settings: Res<Settings>,
    mut notices: ResMut<Notices>,
    exits: MessageReader<AppExit>,
) {
    // A change that could not be saved gets a last try.
    if !exits.is_empty() {
        file.failed = None;
    }
    file.save(&settings).unwrap_or_else(|error| notices.post(error));
}

/// The file, and the settings as this window last read or saved them. There is none when it could not be read.
#[derive(Resource)]
pub struct SettingsFile {
    path: PathBuf,
    saved: Settings,
    /// What could not be saved, so that it is not tried in every frame.
    failed: Option<Settings>,
}

impl SettingsFile {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join("settings.toml");
        let saved = read(&path).and_then(|text| document::parse(&text));
        let saved = saved.with_context(|| format!("Cannot read {}", path.display()))?;
        Ok(Self { path, saved, failed: None })
    }

    pub fn settings(&self) -> &Settings {
        &self.saved
    }

    /// Replaces the file in one step, if anything changed. What another window has saved meanwhile stays.
    fn save(&mut self, settings: &Settings) -> Result<()> {
        if self.saved == *settings || self.failed.as_ref() == Some(settings) {
            return Ok(());
        }
        self.failed = Some(settings.clone());
        self.write(settings).with_context(|| format!("Cannot save {}", self.path.display()))?;
        self.saved = settings.clone();
        self.failed = None;
        Ok(())
    }

    fn write(&self, settings: &Settings) -> Result<()> {
        let _lock = skulk_disk::lock(&self.path)?;
        let text = read(&self.path)?;
        let merged = merge(&document::parse(&text)?, &self.saved, settings)?;
        // The invites of recent servers hold their join codes.
        skulk_disk::replace_secret(&self.path, document::rewrite(&text, &merged)?.as_bytes())?;
        Ok(())
    }
}

/// With no file yet, it gives the text of the defaults.
fn read(path: &Path) -> Result<String> {
    match std::fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(toml::to_string(&Settings::default())?),
        text => Ok(text?),
    }
}
