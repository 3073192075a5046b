//! The levels that a server offers, by name. A player's choice is looked up here, and never made into a path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use skulk_disk::Disk;
use skulk_levels::{BUILT_INS, BuiltIn, Error, RANDOM, Scenario};
use skulk_protocol::NameKey;
use skulk_room::game::Game;
use skulk_room::{MatchId, Prepared};
use skulk_shared::{Level, Seed, Ticks};

use crate::Environment;

/// Players are offered this many of the folder's files, the first by name.
const MOST_FILES: usize = 1000;
/// Of what a map leaves out, the log and the room are told this many lines.
const MOST_NOTES: usize = 4;
/// Ends the name of a file whose own is taken.
const COPY: &str = "-copy";

/// Its methods read the system's files, as `skulk-levels` does, and write none.
pub struct Catalogue {
    folder: PathBuf,
    /// The level that the server was started with, by name and as it was given.
    given: Option<(String, String)>,
    /// The folder had too many files when it was last listed, and the log has been told.
    is_overfull: AtomicBool,
}

/// A level, and what its file says of a match on it.
pub struct Playable {
    pub level: Level,
    pub seed: Option<Seed>,
    pub time_limit: Option<Ticks>,
    /// What was left out of a Tiled map.
    pub notes: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum Unplayable {
    #[error("its file is gone")]
    Gone,
    #[error("{}", .0.cause())]
    Broken(#[from] Error),
}

impl Unplayable {
    pub fn line(&self) -> Option<usize> {
        match self {
            Self::Gone => None,
            Self::Broken(error) => error.line(),
        }
    }
}

impl Catalogue {
    /// The built-in levels, and those in a data folder's `levels/`.
    pub fn of(data: &Path) -> Self {
        Self { folder: data.join("levels"), given: None, is_overfull: false.into() }
    }

    /// So that an author finds where levels go.
    pub(crate) fn make_folder(&self, disk: &Disk) {
        _ = disk.create_folder(&self.folder);
    }

    /// Adds any LEVEL, having checked that it loads, and gives the name that it is offered under.
    pub(crate) fn offer(&mut self, level: &str) -> Result<String, Error> {
        let is_path = name_of(Path::new(level)).is_some() && Path::new(level).exists();
        let name = match self.find(level).filter(|name| !is_path && !skulk_levels::is_generated(name) || name == RANDOM)
        {
            Some(name) => name,
            None => {
                let name =
                    name_of(Path::new(level)).unwrap_or_else(|| skulk_shared::printable(&level.trim().to_lowercase()));
                self.given.insert((name, level.to_owned())).0.clone()
            }
        };
        match self.playable(&name) {
            Err(Unplayable::Broken(error)) => Err(error),
            _ => Ok(name),
        }
    }

    /// What a room's leader may choose from.
    pub fn names(&self) -> Arc<[String]> {
        let files = self.files();
        let is_overfull = files.len() > MOST_FILES;
        if !self.is_overfull.swap(is_overfull, Ordering::Relaxed) && is_overfull {
            let files = files.len();
            tracing::warn!(
                files,
                limit = MOST_FILES,
                "levels/ has too many files: players are offered the first by name"
            );
        }
        let mut names: Vec<_> = BUILT_INS.iter().map(|built_in| built_in.name.to_owned()).collect();
        names.extend(files.into_keys().take(MOST_FILES));
        if let Some((given, _)) = self.given.as_ref().filter(|(given, _)| !names.contains(given)) {
            names.push(given.clone());
        }
        names.into()
    }

    /// The name of the level that a host means: in any case, or by the name of its file.
    pub(crate) fn find(&self, typed: &str) -> Option<String> {
        let files = self.files();
        let key = NameKey::of(typed);
        let names = || self.given.iter().map(|(name, _)| name).chain(files.keys());
        if names().any(|name| name == typed) {
            return Some(typed.to_owned());
        }
        if BuiltIn::find(typed).is_some() || skulk_levels::is_generated(typed) {
            return Some(typed.trim().to_lowercase());
        }
        let is_its_file = |path: &Path| NameKey::of(&path.file_name().unwrap_or_default().to_string_lossy()) == key;
        let by_file = files.iter().filter(|(_, path)| is_its_file(path));
        let by_file = by_file.min_by_key(|(_, path)| !path.ends_with(typed)).map(|(name, _)| name);
        names().find(|name| NameKey::of(name) == key).or(by_file).cloned()
    }

    pub fn load(&self, name: &str) -> Option<Result<Level, Error>> {
        Some(self.scenario(name)?.and_then(Scenario::into_level))
    }

    /// A file is read afresh each time, and `random` has a new seed each time.
    pub(crate) fn playable(&self, name: &str) -> Result<Playable, Unplayable> {
        let mut scenario = self.scenario(name).ok_or(Unplayable::Gone)??;
        let mut notes = std::mem::take(&mut scenario.notes);
        if notes.len() > MOST_NOTES {
            let more = notes.drain(MOST_NOTES - 1..).count();
            notes.push(format!("{more} more things are left out; `skulk-server level check` lists them"));
        }
        notes.iter().for_each(|note| tracing::warn!(level_name = name, note, "part of its map is left out"));
        Ok(Playable { seed: scenario.seed, time_limit: scenario.length, notes, level: scenario.into_level()? })
    }

    /// The error is for the room's players.
    pub(crate) fn new_match(&self, name: &str, environment: &dyn Environment) -> Result<Prepared, String> {
        let Playable { level, seed, time_limit, notes } = self.playable(name).map_err(|error| {
            tracing::warn!(level_name = name, line = error.line(), cause = error.to_string(), "it cannot be played");
            format!("The level {name} cannot be played, so the leader must choose another: {error}")
        })?;
        let seed = seed.unwrap_or_else(|| environment.fresh_seed());
        let now = jiff::Timestamp::try_from(environment.date()).unwrap_or_default();
        let game = Game::recorded(level.into(), seed, Some(now));
        Ok(Prepared { id: MatchId::new(now, environment.fresh_seed().0 as u32), game, time_limit, notes })
    }

    fn scenario(&self, name: &str) -> Option<Result<Scenario, Error>> {
        let given = self.given.as_ref().filter(|(given, _)| given == name).map(|(_, level)| Scenario::load(level));
        given.or_else(|| self.files().get(name).map(|file| Scenario::read(file))).or_else(|| Scenario::named(name))
    }

    fn files(&self) -> BTreeMap<String, PathBuf> {
        let entries = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let paths = entries.map(|entry| entry.path()).filter(|path| path.is_file());
        let mut found: Vec<_> = paths.filter_map(|path| Some((name_of(&path)?, path))).collect();
        // Of two that would share a name, a file that really has it comes first, and a level file before a Tiled map.
        found.sort_by_cached_key(|(name, path)| {
            (path.file_stem() != Some(name.as_ref()), !is_a(path, "toml"), path.clone())
        });
        let mut files = BTreeMap::new();
        for (mut name, path) in found {
            while files.contains_key(&name) {
                name += COPY;
            }
            files.insert(name, path);
        }
        files
    }
}

fn is_a(file: &Path, kind: &str) -> bool {
    file.extension().is_some_and(|end| end.eq_ignore_ascii_case(kind))
}

/// Editors' hidden files are not levels. No file takes a built-in level's name, which players keep their bests under,
/// or the generator's.
fn name_of(file: &Path) -> Option<String> {
    let is_level = skulk_levels::is_level_file(file);
    let name = file.file_stem()?.to_string_lossy();
    let suffix = if BuiltIn::find(&name).is_some() || skulk_levels::is_generated(&name) { COPY } else { "" };
    (is_level && !name.starts_with('.')).then(|| skulk_shared::printable(&name) + suffix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_file_passes_for_a_built_in_level() {
        let data = tempfile::tempdir().unwrap();
        let mut catalogue = Catalogue::of(data.path());
        let given = data.path().join("Docks.toml");
        std::fs::create_dir(&catalogue.folder).unwrap();
        for file in [&catalogue.folder.join("manor.toml"), &given] {
            std::fs::write(file, "map = 'P$X'").unwrap();
        }
        assert_eq!(catalogue.offer(given.to_str().unwrap()).unwrap(), "Docks-copy");
        assert_eq!(catalogue.names()[BUILT_INS.len()..], ["manor-copy", "Docks-copy"]);
        let is_guarded = |name| !catalogue.load(name).unwrap().unwrap().npcs.is_empty();
        assert_eq!(["manor", "manor-copy", "Docks", "Docks-copy"].map(is_guarded), [true, false, true, false]);
    }

    fn with_files(names: impl IntoIterator<Item = String>) -> (tempfile::TempDir, Catalogue) {
        let data = tempfile::tempdir().unwrap();
        let catalogue = Catalogue::of(data.path());
        std::fs::create_dir(&catalogue.folder).unwrap();
        names.into_iter().for_each(|name| std::fs::write(catalogue.folder.join(name), "map = 'P$X'").unwrap());
        (data, catalogue)
    }

    #[test]
    fn a_host_may_name_a_level_in_any_case_or_by_its_file() {
        let (_data, mut catalogue) =
            with_files(["Bank.toml", "Cafe\u{301}.TOML", "manor.toml", "random.toml"].map(String::from));
        for (typed, name) in [
            ("bank", "Bank"),
            ("bank.toml", "Bank"),
            ("café", "Cafe\u{301}"),
            ("MANOR", "manor"),
            ("manor.toml", "manor-copy"),
            ("Random", "random"),
            ("random.toml", "random-copy"),
        ] {
            assert_eq!(catalogue.find(typed).as_deref(), Some(name));
            assert_eq!(catalogue.offer(typed).unwrap(), name);
        }
        assert_eq!([catalogue.find("../Bank.toml"), catalogue.find("vault")], [None, None]);
    }

    #[test]
    fn past_the_limit_the_first_files_by_name_are_offered_and_a_host_can_choose_any() {
        let name = |number| format!("{number:04}");
        let (_data, catalogue) = with_files((0..1200).map(|number| name(number) + ".toml"));
        assert_eq!(catalogue.names()[BUILT_INS.len()..], (0..MOST_FILES).map(name).collect::<Vec<_>>());
        assert!(catalogue.playable(&catalogue.find("1199").unwrap()).is_ok());
    }

    #[test]
    fn files_that_would_share_a_name_are_all_offered() {
        let data = tempfile::tempdir().unwrap();
        let catalogue = Catalogue::of(data.path());
        std::fs::create_dir(&catalogue.folder).unwrap();
        let offered = [
            ("cave", "cave.toml"),
            ("cave-copy", "cave.tmx"),
            ("manor-copy", "manor-copy.toml"),
            ("manor-copy-copy", "manor.toml"),
        ];
        let offered = BTreeMap::from(offered.map(|(name, file)| (name.to_owned(), catalogue.folder.join(file))));
        offered.values().for_each(|file| std::fs::write(file, "").unwrap());
        assert_eq!(catalogue.files(), offered);
    }
}
