//! Turns Skulk's views into shapes and poses, for windows and picture files.

mod colour;
pub mod palette;
mod terrain;

pub use colour::Colour;
pub use terrain::follow;
