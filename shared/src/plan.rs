//! What every player knows of a level from the start.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString};

use crate::{Grid, Terrain, Tile, Tuning};

/// The public part of a level. It holds no NPC, item or seed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FloorPlan {
    pub name: String,
    /// A line or two that set the scene.
    #[serde(default)]
    pub briefing: String,
    pub goal: Goal,
    pub terrain: Grid<Terrain>,
    pub tuning: Tuning,
    #[serde(default)]
    pub hints: Vec<Hint>,
}

impl FloorPlan {
    /// The terrain of a tile. All beyond the map's edge is wall.
    #[inline]
    pub fn at(&self, tile: Tile) -> Terrain {
        self.terrain.get(tile).copied().unwrap_or_default()
    }

    /// In reading order.
    pub fn tiles_of(&self, wanted: Terrain) -> impl Iterator<Item = Tile> {
        self.terrain.iter().filter(move |(_, terrain)| **terrain == wanted).map(|(tile, _)| tile)
    }

    /// A plan from rows of terrain glyphs, with the default figures. Any other character is floor.
    pub fn sketch(rows: &[&str]) -> Self {
        let glyph = |tile: Tile| rows[tile.y as usize].chars().nth(tile.x as usize).unwrap_or('#');
        let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
        let terrain = Grid::from_fn(width as i32, rows.len() as i32, |tile| {
            Terrain::from_glyph(glyph(tile)).unwrap_or(Terrain::Floor)
        });
        Self::new(terrain)
    }

    /// An unnamed plan for `evade`, with the default figures.
    pub fn new(terrain: Grid<Terrain>) -> Self {
        Self {
            name: String::new(),
            briefing: String::new(),
            goal: Goal::Evade,
            terrain,
            tuning: Tuning::default(),
            hints: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, EnumIter, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Goal {
    /// Shake off pursuers, for points.
    Evade,
    /// Take all loot, then bring everyone standing to the exit.
    Heist,
    /// Outlast an inspection.
    Coverup,
    /// Defeat every construct.
    Siege,
}

/// Advice shown to a thief who is in the same room as `at`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hint {
    pub at: Tile,
    pub text: String,
}
