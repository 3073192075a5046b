//! `settings.toml` in the data folder: read at the start, and replaced whenever a setting changes.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bevy::prelude::{App, If, Last, Res, ResMut, Resource};
use serde::Deserialize;
use toml::{Table, Value};

use super::{RECENT_SERVERS, Settings, VERSION};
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
        Ok(Self { saved: read(&path)?, failed: None, path })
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
        let write = || -> Result<()> {
            let mut draft = tempfile::NamedTempFile::new_in(self.path.with_file_name(""))?;
            draft.write_all(toml::to_string(&merge(read(&self.path)?, &self.saved, settings)?)?.as_bytes())?;
            draft.persist(&self.path)?;
            Ok(())
        };
        write().with_context(|| format!("Cannot save {}", self.path.display()))?;
        (self.saved, self.failed) = (settings.clone(), None);
        Ok(())
    }
}

/// With no file yet, it gives the defaults.
fn read(path: &Path) -> Result<Settings> {
    let settings = match std::fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Settings::default()),
        text => text.map_err(anyhow::Error::from).and_then(|text| parse(&text)),
    };
    settings.with_context(|| format!("Cannot read {}", path.display()))
}

/// What is stored, with each setting that differs between `before` and `now`, and the better of each best.
fn merge(stored: Settings, before: &Settings, now: &Settings) -> Result<Settings> {
    let mut table = Table::try_from(&stored)?;
    apply(&mut table, &Table::try_from(before)?, Table::try_from(now)?);
    let mut merged: Settings = table.try_into()?;
    for (level, best) in stored.best {
        merged.improve(&level, best);
    }
    let is_new = |invite: &String| !before.recent_servers.contains(invite) && !merged.recent_servers.contains(invite);
    let joined_elsewhere: Vec<_> = stored.recent_servers.into_iter().filter(is_new).collect();
    merged.recent_servers.extend(joined_elsewhere);
    merged.recent_servers.truncate(RECENT_SERVERS);
    Ok(merged)
}

fn apply(table: &mut Table, before: &Table, now: Table) {
    table.retain(|key, _| now.contains_key(key) || !before.contains_key(key));
    for (key, value) in now.into_iter().filter(|(key, value)| before.get(key) != Some(value)) {
        match (table.get_mut(&key), before.get(&key), value) {
            (Some(Value::Table(table)), Some(Value::Table(before)), Value::Table(now)) => apply(table, before, now),
            (.., value) => _ = table.insert(key, value),
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::{Best, Percent};

    #[test]
    fn two_windows_keep_each_others_changes() {
        let folder = tempfile::tempdir().unwrap();
        let scored = |score| Best { score, ..Best::default() };
        let with_best = |scores: &[(&str, u32)]| Settings {
            best: scores.iter().map(|(level, score)| (level.to_string(), scored(*score))).collect(),
            ..Settings::default()
        };
        let [mut one, mut other] = [(); 2].map(|()| SettingsFile::open(folder.path()).unwrap());
        one.save(&Settings { name: "Ada".into(), ..with_best(&[("rooms", 9), ("manor", 4)]) }).unwrap();
        other.save(&Settings { music_volume: Percent(10), ..with_best(&[("rooms", 2), ("docks", 4)]) }).unwrap();
        let both = with_best(&[("rooms", 9), ("manor", 4), ("docks", 4)]);
        assert_eq!(read(&one.path).unwrap(), Settings { name: "Ada".into(), music_volume: Percent(10), ..both });
    }

    #[test]
    fn two_windows_keep_each_others_keys_and_servers() {
        let folder = tempfile::tempdir().unwrap();
        let [mut one, mut other] = [(); 2].map(|()| SettingsFile::open(folder.path()).unwrap());
        one.save(&parse("recent_servers = ['a']\ncontrols.legends.KeyW = 'Z'").unwrap()).unwrap();
        other.save(&parse("recent_servers = ['b']\ncontrols.legends.KeyA = 'Q'").unwrap()).unwrap();
        let both = "recent_servers = ['b', 'a']\ncontrols.legends = { KeyW = 'Z', KeyA = 'Q' }";
        assert_eq!(read(&one.path).unwrap(), parse(both).unwrap());

        other.save(&parse("recent_servers = ['b']").unwrap()).unwrap();
        assert_eq!(read(&one.path).unwrap().controls, parse("controls.legends.KeyW = 'Z'").unwrap().controls);
    }

    #[test]
    fn a_change_that_could_not_be_saved_goes_with_the_next() {
        let folder = tempfile::tempdir().unwrap();
        let mut file = SettingsFile::open(folder.path()).unwrap();
        let named = Settings { name: "Ada".into(), ..Settings::default() };
        std::fs::write(&file.path, "a slip").unwrap();
        assert!(file.save(&named).is_err() && file.save(&named).is_ok());
        std::fs::remove_file(&file.path).unwrap();
        let quiet = Settings { music_volume: Percent(0), ..named };
        file.save(&quiet).unwrap();
        assert_eq!(read(&file.path).unwrap(), quiet);
    }
}
