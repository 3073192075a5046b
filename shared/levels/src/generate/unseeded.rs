//! `random` with no seed: a generated level that is another in each match.

use skulk_shared::{Level, Seed};

use super::{Recipe, build, size};
use crate::Error;

/// The name of an [`Unseeded`] level of the usual size.
pub const RANDOM: &str = "random";

/// `random` or `random:WxH`. Each match's own seed makes its level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unseeded {
    size: Option<(i32, i32)>,
}

impl Unseeded {
    /// None for any other name, such as one with a seed.
    pub fn parse(name: &str) -> Option<Self> {
        match name.trim().to_lowercase().strip_prefix(RANDOM)? {
            "" => Some(Self { size: None }),
            rest => Some(Self { size: Some(size(rest.strip_prefix(':')?)?) }),
        }
    }

    /// The level of a match with this seed. Its name leaves the seed out, since players are sent it.
    pub fn generate(self, seed: Seed) -> Result<Level, Error> {
        let usual = Recipe::new(seed);
        build(self.size.map_or(usual, |(width, height)| Recipe { width, height, ..usual }))
    }

    /// The LEVEL that makes the same level again.
    pub fn name_with(self, seed: Seed) -> String {
        match self.size {
            Some((width, height)) => format!("{RANDOM}:{seed}:{width}x{height}"),
            None => format!("{RANDOM}:{seed}"),
        }
    }
}

/// A seed that nobody can guess. It has 53 bits, so that any reader of JSON keeps it whole.
pub fn fresh_seed() -> Seed {
    Seed(getrandom::u64().expect("the system has a source of randomness") >> 11)
}
