//! What each character of a map stands for. Every source of levels draws a grid of these.

use std::sync::Arc;

use skulk_shared::{FloorPlan, Goal, Grid, ItemKind, Kind, KindId, Level, NpcSpawn, Species, Terrain};
use strum::IntoEnumIterator;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Glyph {
    Terrain(Terrain),
    Spawn,
    Item(ItemKind),
    Npc(Species),
}

/// All that is neither terrain nor an NPC, with its character and its name in Tiled.
pub(crate) const THINGS: [(Glyph, char, &str); 4] = [
    (Glyph::Spawn, 'P', "spawn"),
    (Glyph::Item(ItemKind::Loot), '$', "loot"),
    (Glyph::Item(ItemKind::Key), 'k', "key"),
    (Glyph::Item(ItemKind::Evidence), 'e', "evidence"),
];

impl Glyph {
    pub const WALL: Self = Self::Terrain(Terrain::Wall);
    pub const FLOOR: Self = Self::Terrain(Terrain::Floor);

    pub fn all() -> impl Iterator<Item = Self> {
        let npcs = Species::iter().filter(|species| species.glyph().is_some()).map(Self::Npc);
        Terrain::all().map(Self::Terrain).chain(THINGS.map(|(thing, ..)| thing)).chain(npcs)
    }

    pub fn from_char(character: char) -> Option<Self> {
        let terrain = if character == ' ' { Some(Terrain::Wall) } else { Terrain::from_glyph(character) };
        let thing = || THINGS.iter().find(|(_, its, _)| *its == character).map(|(thing, ..)| *thing);
        terrain.map(Self::Terrain).or_else(thing).or_else(|| Species::from_glyph(character).map(Self::Npc))
    }

    /// What has no character, as a construct has none, is drawn as the floor under it.
    pub fn to_char(self) -> char {
        let own = match self {
            Self::Terrain(terrain) => Some(terrain.glyph()),
            Self::Npc(species) => species.glyph(),
            _ => THINGS.iter().find(|(thing, ..)| *thing == self).map(|(_, character, _)| *character),
        };
        own.unwrap_or(Terrain::Floor.glyph())
    }

    /// What is underfoot.
    pub fn terrain(self) -> Terrain {
        if let Self::Terrain(terrain) = self { terrain } else { Terrain::Floor }
    }
}

/// Every level's list of kinds opens with the built-in ones, in this order.
pub(crate) fn kind_of(species: Species) -> KindId {
    KindId(species as u16)
}

/// The level that a map alone describes.
pub(crate) fn level(glyphs: &Grid<Glyph>) -> Level {
    let mut spawns = Vec::new();
    let mut items = Vec::new();
    let mut npcs = Vec::new();
    for (at, glyph) in glyphs.iter() {
        match *glyph {
            Glyph::Terrain(_) => {}
            Glyph::Spawn => spawns.push(at),
            Glyph::Item(kind) => items.push((kind, at)),
            Glyph::Npc(species) => npcs.push(NpcSpawn { kind: kind_of(species), at, ..NpcSpawn::default() }),
        }
    }
    let goal = if items.iter().any(|(kind, _)| *kind == ItemKind::Loot) { Goal::Heist } else { Goal::Evade };
    let plan = FloorPlan { goal, ..FloorPlan::new(glyphs.map(|glyph| glyph.terrain())) };
    Level { plan: Arc::new(plan), spawns, items, kinds: Species::iter().map(Kind::from).collect(), npcs }
}
