//! A value for each tile of a rectangle.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::{Area, Tile, limits};

/// Its first tile is `[0, 0]`. Indexing panics outside it; [`Grid::get`] does not.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Unchecked<T>")]
pub struct Grid<T> {
    width: i32,
    height: i32,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    pub fn from_fn(width: i32, height: i32, value: impl FnMut(Tile) -> T) -> Self {
        let area = Area { min: Tile::new(0, 0), max: Tile::new(width - 1, height - 1) };
        let mut cells = Vec::with_capacity((width * height) as usize);
        area.tiles().map(value).for_each(|cell| cells.push(cell));
        Self { width, height, cells }
    }

    pub fn filled(width: i32, height: i32, value: T) -> Self
    where
        T: Clone,
    {
        Self { width, height, cells: vec![value; (width * height) as usize] }
    }

    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { width: self.width, height: self.height, cells: self.cells.iter().map(convert).collect() }
    }

    pub const fn width(&self) -> i32 {
        self.width
    }

    pub const fn height(&self) -> i32 {
        self.height
    }

    pub const fn area(&self) -> Area {
        Area { min: Tile::new(0, 0), max: Tile::new(self.width - 1, self.height - 1) }
    }

    #[inline]
    pub const fn contains(&self, tile: Tile) -> bool {
        (tile.x as u32) < self.width as u32 && (tile.y as u32) < self.height as u32
    }

    #[inline]
    pub fn get(&self, tile: Tile) -> Option<&T> {
        self.cells.get(self.offset(tile)?)
    }

    #[inline]
    pub fn get_mut(&mut self, tile: Tile) -> Option<&mut T> {
        let offset = self.offset(tile)?;
        self.cells.get_mut(offset)
    }

    /// The values in reading order.
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// In reading order.
    pub fn iter(&self) -> impl Iterator<Item = (Tile, &T)> {
        self.area().tiles().zip(&self.cells)
    }

    #[inline]
    fn offset(&self, tile: Tile) -> Option<usize> {
        self.contains(tile).then(|| tile.y as usize * self.width as usize + tile.x as usize)
    }
}

impl<T> Index<Tile> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, tile: Tile) -> &T {
        self.get(tile).expect("the tile is on the grid")
    }
}

impl<T> IndexMut<Tile> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, tile: Tile) -> &mut T {
        self.get_mut(tile).expect("the tile is on the grid")
    }
}

#[derive(Deserialize)]
struct Unchecked<T> {
    width: i32,
    height: i32,
    cells: Vec<T>,
}

impl<T> TryFrom<Unchecked<T>> for Grid<T> {
    type Error = String;

    fn try_from(Unchecked { width, height, cells }: Unchecked<T>) -> Result<Self, String> {
        let side = 1..=limits::MAP_SIDE;
        if side.contains(&width) && side.contains(&height) && cells.len() == (width * height) as usize {
            Ok(Self { width, height, cells })
        } else {
            Err(format!("{} cells do not make a grid of {width} x {height}", cells.len()))
        }
    }
}
