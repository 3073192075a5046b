//! Produces a [`Level`]: from a level file, a Tiled map, the generator or the built-ins.
//!
//! [`load`] takes whatever a person may give as LEVEL. [`Scenario::load`] does too, and keeps a file's script and
//! expectations. Every level from here has passed [`Level::check`].

mod built_in;
mod error;
mod expect;
mod file;
mod generate;
mod glyphs;
mod scenario;
mod source;
mod tiled;
mod winnable;

use std::path::Path;

use skulk_shared::Level;

pub use built_in::{BUILT_INS, BuiltIn, TEMPLATE};
pub use error::Error;
pub use expect::{Checker, Expectation, ScriptStep};
pub use file::to_toml;
pub use generate::{RANDOM, Recipe, Unseeded, fresh_seed, generate, is_generated};
pub use scenario::{Basis, Scenario};
pub use source::FILE_BYTES;
pub use tiled::{Conversion, convert};
pub use winnable::doubts;

/// The level that a LEVEL argument stands for: a built-in name, `random[:SEED][:WxH]`, or a file.
pub fn load(argument: &str) -> Result<Level, Error> {
    Scenario::load(argument)?.into_level()
}

/// A built-in or generated level. It opens no file, so the name may come from a player.
pub fn named(name: &str) -> Option<Result<Level, Error>> {
    Some(Scenario::named(name)?.and_then(Scenario::into_level))
}

/// Whether a file's name is that of a level file or a Tiled map.
pub fn is_level_file(path: &Path) -> bool {
    ends_in(path, &["toml"]) || tiled::is_map(path)
}

/// Whether a file has one of these extensions, in any case.
pub fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}

/// The level in a level file or a Tiled map.
pub fn read(path: &Path) -> Result<Level, Error> {
    Scenario::read(path)?.into_level()
}

/// The level in the text of a level file. `path` names it in errors.
pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Level, Error> {
    Scenario::parse(path, text)?.into_level()
}
