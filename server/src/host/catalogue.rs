//! The levels that a server offers, by name. A player's choice is looked up here, and never made into a path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skulk_levels::{BUILT_INS, Error};
use skulk_shared::Level;

/// More files than this in the folder are not offered.
const MOST_FILES: usize = 1000;

/// Its methods read the disk.
pub struct Catalogue {
    folder: PathBuf,
    /// The level that the server was started with, by name and as it was given.
    given: (String, String),
}

impl Catalogue {
    /// Also gives the name that `level` is offered under, having checked that it loads.
    pub fn new(folder: PathBuf, level: &str) -> Result<(Self, String), Error> {
        let name = name_of(Path::new(level)).unwrap_or_else(|| skulk_net::printable(&level.trim().to_lowercase()));
        let mut catalogue = Self { folder, given: (name.clone(), level.to_owned()) };
        if let Some((name, file)) = catalogue.files().remove_entry(level) {
            catalogue.given = (name, file.to_string_lossy().into_owned());
        }
        let name = catalogue.given.0.clone();
        catalogue.load(&name).transpose()?;
        Ok((catalogue, name))
    }

    pub fn names(&self) -> Arc<[String]> {
        let mut names: Vec<_> = BUILT_INS.iter().map(|built_in| built_in.name.to_owned()).collect();
        for name in self.files().into_keys().chain([self.given.0.clone()]) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names.into()
    }

    /// A file is read afresh each time, and hides a built-in level of its name.
    pub fn load(&self, name: &str) -> Option<Result<Level, Error>> {
        let given = (name == self.given.0).then(|| skulk_levels::load(&self.given.1));
        given
            .or_else(|| self.files().get(name).map(|file| skulk_levels::read(file)))
            .or_else(|| skulk_levels::named(name))
    }

    fn files(&self) -> BTreeMap<String, PathBuf> {
        let paths = std::fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter_map(|path| Some((name_of(&path)?, path))).take(MOST_FILES).collect()
    }
}

/// Editors' hidden files are not levels.
fn name_of(file: &Path) -> Option<String> {
    let is_level =
        ["toml", "tmx"].iter().any(|kind| file.extension().is_some_and(|end| end.eq_ignore_ascii_case(kind)));
    let name = file.file_stem()?.to_string_lossy();
    (is_level && !name.starts_with('.')).then(|| skulk_net::printable(&name))
}
