//! The convention: a map's layers, classes and objects are named for tiles and kinds.

use std::collections::{BTreeMap, BTreeSet};

use skulk_shared::{Species, Terrain};
use strum::IntoEnumIterator;
use tiled::{Map, Object};

use super::layers::Flat;
use crate::glyphs::{Glyph, THINGS};

/// What a name in the map stands for.
#[derive(Clone)]
pub(super) enum Meaning {
    Glyph(Glyph),
    Kind(String),
    Hint,
}

pub(super) struct Vocabulary(BTreeMap<String, Meaning>);

impl Vocabulary {
    /// With the kinds that the map's own properties derive.
    pub fn of(map: &Map) -> Self {
        let terrain = Terrain::all().map(|terrain| (terrain.to_string(), Glyph::Terrain(terrain)));
        let things = THINGS.map(|(thing, _, name)| (name.to_owned(), thing));
        let glyphs = terrain.chain(things).chain([("player_start".to_owned(), Glyph::Spawn)]);
        let glyphs = glyphs.map(|(name, glyph)| (name, Meaning::Glyph(glyph)));
        let derived =
            map.properties.keys().filter_map(|key| Some(key.strip_prefix("kinds.")?.split('.').next()?.to_lowercase()));
        let kinds: BTreeSet<_> = Species::iter().map(|species| species.to_string()).chain(derived).collect();
        let kinds = kinds.into_iter().map(|kind| (word(&kind), Meaning::Kind(kind)));
        Self(glyphs.chain(kinds).chain([("hint".to_owned(), Meaning::Hint)]).collect())
    }

    pub fn name(&self, name: &str) -> Option<&Meaning> {
        let word = word(name);
        let singulars = [Some(word.as_str()), word.strip_suffix('s'), word.strip_suffix("es")];
        singulars.into_iter().flatten().find_map(|word| self.0.get(word))
    }

    /// What a tile of this name puts on the map.
    pub fn tile(&self, name: &str) -> Option<Glyph> {
        match self.name(name)? {
            Meaning::Glyph(glyph) => Some(*glyph),
            Meaning::Kind(kind) => kind.parse::<Species>().ok()?.glyph().and_then(Glyph::from_char),
            Meaning::Hint => None,
        }
    }

    pub fn object(&self, layer: &Flat, object: &Object) -> Option<Meaning> {
        let tile = object.get_tile().and_then(|tile| tile.get_tile());
        let own = [&object.user_type].into_iter().chain(tile.as_ref().map(|tile| &tile.user_type));
        let mut names = own.chain([&object.name, &layer.layer.user_type]).chain(&layer.names);
        names.find_map(|name| self.name(name)).cloned()
    }
}

/// `Locked Door` and `locked-door` are both `locked_door`.
pub(super) fn word(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '-'], "_")
}
