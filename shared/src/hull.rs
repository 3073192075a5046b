//! A construct's body: a grid of small cells, centred on where it stands, that never rotates.

use serde::{Deserialize, Serialize};

use crate::{Grid, Hp, Metres, Point, Tile};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    #[default]
    Empty,
    /// Bolts pass it, and it does not count.
    Trim,
    Solid,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hull {
    /// As it was built.
    pub parts: Grid<Part>,
    /// What is left of each solid part; [`Hp::GONE`] everywhere else.
    pub hp: Grid<Hp>,
}

impl Hull {
    /// Cells to a metre.
    pub const SCALE: i32 = 4;
    pub const CELL: Metres = Metres(Metres::ONE.0 / Self::SCALE);

    pub fn new(parts: Grid<Part>, cell_hp: Hp) -> Self {
        Self { hp: parts.map(|part| if *part == Part::Solid { cell_hp } else { Hp::GONE }), parts }
    }

    /// The offset from its centre to its bottom right corner.
    pub fn half_size(&self) -> Point {
        Self::half_size_of(&self.parts)
    }

    pub fn half_size_of(parts: &Grid<Part>) -> Point {
        Point::new(Self::CELL * parts.width(), Self::CELL * parts.height()) / 2
    }

    /// An offset from its centre, in the grid's own coordinates, where a cell is a tile.
    pub fn to_grid(&self, offset: Point) -> Point {
        (offset + self.half_size()) * Self::SCALE
    }

    /// The reverse of [`Self::to_grid`].
    pub fn to_offset(&self, in_grid: Point) -> Point {
        in_grid / Self::SCALE - self.half_size()
    }

    pub fn is_solid(&self, cell: Tile) -> bool {
        self.hp.get(cell).is_some_and(|hp| *hp > Hp::GONE)
    }

    pub fn solid_cells(&self) -> impl Iterator<Item = Tile> {
        self.hp.iter().filter(|(_, hp)| **hp > Hp::GONE).map(|(cell, _)| cell)
    }
}
