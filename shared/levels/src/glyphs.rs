//! What each character of a map stands for. Every source of levels draws a grid of these.

use std::sync::Arc;

use skulk_shared::{FloorPlan, Goal, Grid, ItemKind, Kind, KindId, Level, NpcSpawn, Species, Terrain};
use strum::IntoEnumIterator;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Glyph {
    Terrain(Terrain),
    Spawn,
    Loot,
    Key,
    Evidence,
    Npc(Species),
}

impl Glyph {
    pub const WALL: Self = Self::Terrain(Terrain::Wall);

    pub fn all() -> impl Iterator<Item = Self> {
        let npcs = Species::iter().filter(|species| species.glyph().is_some()).map(Self::Npc);
        Terrain::all().map(Self::Terrain).chain([Self::Spawn, Self::Loot, Self::Key, Self::Evidence]).chain(npcs)
    }

    pub fn from_char(character: char) -> Option<Self> {
        match character {
            ' ' => Some(Self::WALL),
            'P' => Some(Self::Spawn),
            '$' => Some(Self::Loot),
            'k' => Some(Self::Key),
            'e' => Some(Self::Evidence),
            other => {
                Terrain::from_glyph(other).map(Self::Terrain).or_else(|| Species::from_glyph(other).map(Self::Npc))
            }
        }
    }

    pub fn to_char(self) -> char {
        match self {
            Self::Terrain(terrain) => terrain.glyph(),
            Self::Spawn => 'P',
            Self::Loot => '$',
            Self::Key => 'k',
            Self::Evidence => 'e',
            Self::Npc(species) => species.glyph().unwrap_or('.'),
        }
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
    let (mut spawns, mut items, mut npcs) = (Vec::new(), Vec::new(), Vec::new());
    for (at, glyph) in glyphs.iter() {
        match *glyph {
            Glyph::Terrain(_) => {}
            Glyph::Spawn => spawns.push(at),
            Glyph::Loot => items.push((ItemKind::Loot, at)),
            Glyph::Key => items.push((ItemKind::Key, at)),
            Glyph::Evidence => items.push((ItemKind::Evidence, at)),
            Glyph::Npc(species) => npcs.push(NpcSpawn { kind: kind_of(species), at, ..NpcSpawn::default() }),
        }
    }
    let goal = if items.iter().any(|(kind, _)| *kind == ItemKind::Loot) { Goal::Heist } else { Goal::Evade };
    let plan = FloorPlan { goal, ..FloorPlan::new(glyphs.map(|glyph| glyph.terrain())) };
    Level { plan: Arc::new(plan), spawns, items, kinds: Species::iter().map(Kind::from).collect(), npcs }
}
