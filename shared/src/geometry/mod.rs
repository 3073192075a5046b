//! The plane: x runs east and y south, from the map's top left corner.

mod angle;
mod grid;
mod point;
pub mod ray;
mod tile;

pub use angle::Angle;
pub use grid::Grid;
pub use point::Point;
pub use tile::{Area, Tile};
