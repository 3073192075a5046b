//! The levels that a server offers, by name. A player's choice is looked up here, and never made into a path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skulk_levels::{BUILT_INS, BuiltIn, Error};
use skulk_shared::Level;

/// More files than this in the folder are not offered.
const MOST_FILES: usize = 1000;
/// Ends the name of a file whose own is taken.
const COPY: &str = "-copy";

/// Its methods read the disk.
pub struct Catalogue {
    folder: PathBuf,
    /// The level that the server was started with, by name and as it was given.
    given: Option<(String, String)>,
}

impl Catalogue {
    /// The built-in levels, and those in a data folder's `levels/`.
    pub fn of(data: &Path) -> Self {
        Self { folder: data.join("levels"), given: None }
    }

    /// Adds any LEVEL, having checked that it loads, and gives the name that it is offered under.
    pub(super) fn offer(&mut self, level: &str) -> Result<String, Error> {
        let name = match self.files().remove_entry(level) {
            Some((name, _)) => name,
            None => {
                let name =
                    name_of(Path::new(level)).unwrap_or_else(|| skulk_shared::printable(&level.trim().to_lowercase()));
                self.given.insert((name, level.to_owned())).0.clone()
            }
        };
        self.load(&name).transpose().map(|_| name)
    }

    pub fn names(&self) -> Arc<[String]> {
        let mut names: Vec<_> = BUILT_INS.iter().map(|built_in| built_in.name.to_owned()).collect();
        for name in self.files().into_keys().chain(self.given.iter().map(|(name, _)| name.clone())) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names.into()
    }

    /// A file is read afresh each time.
    pub fn load(&self, name: &str) -> Option<Result<Level, Error>> {
        let given = self.given.as_ref().filter(|(given, _)| given == name).map(|(_, level)| skulk_levels::load(level));
        given
            .or_else(|| self.files().get(name).map(|file| skulk_levels::read(file)))
            .or_else(|| skulk_levels::named(name))
    }

    fn files(&self) -> BTreeMap<String, PathBuf> {
        let paths = std::fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut found: Vec<_> = paths.filter_map(|path| Some((name_of(&path)?, path))).take(MOST_FILES).collect();
        // Of two that would share a name, a file that really has it comes first, and a level file before a Tiled map.
        found.sort_by_cached_key(|(name, path)| {
            (path.file_stem() != Some(name.as_ref()), is_a(path, "tmx"), path.clone())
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

/// Editors' hidden files are not levels. No file takes a built-in level's name, which players keep their bests under.
fn name_of(file: &Path) -> Option<String> {
    let is_level = is_a(file, "toml") || is_a(file, "tmx");
    let name = file.file_stem()?.to_string_lossy();
    let suffix = if BuiltIn::find(&name).is_some() { COPY } else { "" };
    (is_level && !name.starts_with('.')).then(|| skulk_shared::printable(&name) + suffix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_file_passes_for_a_built_in_level() {
        let data = tempfile::tempdir().unwrap();
        let (mut catalogue, given) = (Catalogue::of(data.path()), data.path().join("Docks.toml"));
        std::fs::create_dir(&catalogue.folder).unwrap();
        for file in [&catalogue.folder.join("manor.toml"), &given] {
            std::fs::write(file, "map = 'P$X'").unwrap();
        }
        assert_eq!(catalogue.offer(given.to_str().unwrap()).unwrap(), "Docks-copy");
        assert_eq!(catalogue.names()[BUILT_INS.len()..], ["manor-copy", "Docks-copy"]);
        let is_guarded = |name| !catalogue.load(name).unwrap().unwrap().npcs.is_empty();
        assert_eq!(["manor", "manor-copy", "Docks", "Docks-copy"].map(is_guarded), [true, false, true, false]);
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
