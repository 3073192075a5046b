//! A level with a script and expectations. A plain level is a scenario with neither.

use std::path::{Path, PathBuf};

use skulk_shared::{Level, Seed, Ticks};

use crate::source::Source;
use crate::{BUILT_INS, BuiltIn, Conversion, Error, Expectation, Recipe, ScriptStep, Unseeded, file, tiled};

#[derive(Clone, Debug)]
pub struct Scenario {
    pub basis: Basis,
    pub seed: Option<Seed>,
    /// How long to play it: the file's `seconds`.
    pub length: Option<Ticks>,
    pub steps: Vec<ScriptStep>,
    pub expectations: Vec<Expectation>,
    /// What was left out of a Tiled map. Each is one line that is safe to show.
    pub notes: Vec<String>,
    /// For `random` with no seed. The basis is the level that `seed` makes, and another seed makes another.
    pub unseeded: Option<Unseeded>,
}

/// What a scenario is played on.
#[derive(Clone, Debug)]
pub enum Basis {
    Level(Level),
    /// The level, seed and inputs of this replay. The path is ready to open.
    Inputs(PathBuf),
}

impl Scenario {
    /// From a LEVEL argument: a built-in name, `random[:SEED][:WxH]`, or a file.
    pub fn load(argument: &str) -> Result<Self, Error> {
        let path = Path::new(argument);
        match Self::named(argument) {
            Some(scenario) => scenario,
            None if path.extension().is_some() || path.exists() => Self::read(path),
            None => {
                let error = Error::new(format!("there is no level called `{argument}`"));
                let files = ["toml"].into_iter().chain(tiled::EXTENSIONS).map(|it| path.with_extension(it));
                let file = files.into_iter().find(|file| file.is_file());
                let names = BUILT_INS.iter().map(|built_in| built_in.name);
                Err(match file {
                    Some(file) => error.help(format_args!("did you mean `{}`?", file.display())),
                    None => error.suggest(argument, names.chain(["random", "random:SEED", "FILE.toml", "FILE.tmx"])),
                })
            }
        }
    }

    /// A built-in or generated level. It opens no file, so the name may come from a player.
    pub fn named(name: &str) -> Option<Result<Self, Error>> {
        if let Some(built_in) = BuiltIn::find(name) {
            return Some(Ok(built_in.level().into()));
        }
        if let Some(unseeded) = Unseeded::parse(name) {
            let seed = crate::fresh_seed();
            return Some(unseeded.generate(seed).map(|level| Self {
                seed: Some(seed),
                unseeded: Some(unseeded),
                ..level.into()
            }));
        }
        Some(Recipe::parse(name)?.and_then(crate::generate).map(Self::from))
    }

    /// From a level file or a Tiled map.
    pub fn read(path: &Path) -> Result<Self, Error> {
        if tiled::is_map(path) {
            tiled::load(path).map(|Conversion { level, notes }| Self { notes, ..level.into() })
        } else if crate::ends_in(path, &["ldtk", "ldtkl"]) {
            Err(tiled::ldtk_refusal().in_file(path))
        } else {
            file::parse(Source::read(path)?)
        }
    }

    /// From the text of a level file. `path` names it in errors, and `inputs` is relative to it.
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Self, Error> {
        file::parse(Source::new(path.as_ref(), text)?)
    }

    /// How many thieves the script needs. They take the first ids.
    pub fn scripted_thieves(&self) -> usize {
        self.steps.iter().map(|it| it.step.thief.index() + 1).max().unwrap_or(0)
    }

    /// For `random` with no seed: how to make the same level again.
    pub fn seed_note(&self) -> Option<String> {
        Some(format!("this level is {}", self.unseeded?.name_with(self.seed?)))
    }

    pub fn into_level(self) -> Result<Level, Error> {
        match self.basis {
            Basis::Level(level) => Ok(level),
            Basis::Inputs(replay) => {
                let cause = format!("this scenario has no map of its own: it plays the inputs of {}", replay.display());
                Err(Error::new(cause).help("run it with `skulk-server simulate`"))
            }
        }
    }
}

impl From<Level> for Scenario {
    fn from(level: Level) -> Self {
        Self {
            basis: Basis::Level(level),
            seed: None,
            length: None,
            steps: Vec::new(),
            expectations: Vec::new(),
            notes: Vec::new(),
            unseeded: None,
        }
    }
}
