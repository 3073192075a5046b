//! The convention: a map's layers, classes and objects are named for tiles and kinds.

use std::collections::BTreeMap;

use skulk_shared::{Species, Terrain};
use strum::IntoEnumIterator;

use super::model::{Layer, Object};
use super::read::LONGEST_WORD;
use crate::glyphs::{Glyph, THINGS};

/// What a name in the map stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning<'m> {
    Glyph(Glyph),
    Kind(&'m str),
    Hint,
}

const FLOOR: Meaning<'static> = Meaning::Glyph(Glyph::FLOOR);

/// By [`word`].
pub(super) struct Vocabulary<'m>(BTreeMap<String, Meaning<'m>>);

impl<'m> Vocabulary<'m> {
    /// With the kinds that the map's own properties derive.
    pub fn new(derived: impl Iterator<Item = &'m str>) -> Self {
        let terrain = Terrain::all().map(|terrain| (terrain.to_string(), Glyph::Terrain(terrain)));
        let things = THINGS.map(|(thing, _, name)| (name.to_owned(), thing));
        let glyphs = terrain.chain(things).chain([("player_start".to_owned(), Glyph::Spawn)]);
        let glyphs = glyphs.map(|(name, glyph)| (word(&name), Meaning::Glyph(glyph)));
        let kinds = derived.chain(Species::iter().map(|species| -> &'m str { <&'static str>::from(species) }));
        let kinds = kinds.map(|kind| (word(kind), Meaning::Kind(kind)));
        Self(glyphs.chain(kinds).chain([("hint".to_owned(), Meaning::Hint)]).collect())
    }

    /// One of Skulk's names, or its plural.
    pub fn exact(&self, name: &str) -> Option<Meaning<'m>> {
        if name.len() > LONGEST_WORD {
            return None;
        }
        let word = word(name);
        let sentry = word.strip_suffix("ies").map(|stem| format!("{stem}y"));
        let singulars = [Some(word.as_str()), word.strip_suffix('s'), word.strip_suffix("es"), sentry.as_deref()];
        singulars.into_iter().flatten().find_map(|word| self.0.get(word)).copied()
    }

    /// A second one of a name: `Walls 2`, `Walls (2)`, `Walls copy` or `Copy of Walls`.
    fn numbered(&self, name: &str) -> Option<Meaning<'m>> {
        if name.len() > LONGEST_WORD {
            return None;
        }
        let word = word(name);
        let stem = word.trim_end_matches(|letter: char| letter.is_ascii_digit() || "()#.".contains(letter));
        self.exact(stem.trim_start_matches("copyof").trim_end_matches("copy"))
    }

    /// What a layer or a group is named for, apart from the groups that it is in.
    pub fn layer(&self, layer: &Layer) -> Option<Meaning<'m>> {
        let names = [&layer.class, &layer.name];
        let numbered = names.iter().find_map(|name| self.numbered(name));
        // `Floor 2` is most often a storey, whose furniture must not cut holes in its walls.
        let is_storey = numbered == Some(FLOOR) && layer.blocks.is_empty();
        names.iter().find_map(|name| self.exact(name)).or(numbered.filter(|_| !is_storey))
    }

    /// An object's own names count before its layer's, unless they are numbered: `Exit 2` among hints is a hint.
    pub fn object(&self, object: &Object, of_layer: Option<Meaning<'m>>) -> Option<Meaning<'m>> {
        let names = [&*object.class, object.tile_info().map_or("", |tile| &tile.class), &object.name];
        let exact = names.iter().find_map(|name| self.exact(name));
        // `Floor 1` labels a storey, and must not erase its walls.
        let numbered = || names.iter().find_map(|name| self.numbered(name)).filter(|meaning| *meaning != FLOOR);
        exact.or(of_layer).or_else(numbered)
    }

    /// A tile's class counts before its layer. A numbered one does only on a layer of floor, which paints nothing.
    pub fn tile(&self, class: &str, of_layer: Option<Meaning<'m>>) -> Option<Meaning<'m>> {
        self.exact(class).or(of_layer.filter(|meaning| *meaning != FLOOR)).or_else(|| self.numbered(class)).or(of_layer)
    }
}

/// `Locked Door`, `lockedDoor` and `locked_door` are one word. `_walls`, which its author has set aside, is not `walls`.
pub(super) fn word(name: &str) -> String {
    let is_gap = |letter: char| letter.is_whitespace() || matches!(letter, '-' | '_');
    let letters = name.trim().chars().enumerate().filter(|(index, letter)| *index == 0 || !is_gap(*letter));
    letters.flat_map(|(_, letter)| letter.to_lowercase()).collect()
}
