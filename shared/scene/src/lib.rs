//! Turns Skulk's views into shapes and poses, for windows and picture files.
//!
//! A picture has four layers, and a renderer needs to know nothing else of the game:
//!
//! 1. The [`Ground`]: what stands still, painted once in colour and as a blueprint.
//! 2. The [`FogMask`]: where the ground is seen, and how it is lit.
//! 3. [`Cone`]s of sight, which the fog mask's light cuts short.
//! 4. [`Shape`]s and [`Label`]s: doors, items, actors, effects and signs.
//!
//! A [`Scene`] makes the last three from a [`Moment`] between two views. The [`picture`] module is the renderer for
//! files. Places are in metres with y down, and angles are in radians, clockwise from east.

mod actors;
mod cast;
mod colour;
mod cone;
mod debug;
mod earshot;
mod effects;
mod fog_mask;
mod font;
mod ground;
mod items;
mod moment;
mod opening;
pub mod palette;
mod pen;
pub mod picture;
mod plane;
mod props;
mod raster;
mod scene;
mod shape;
mod sight;
mod signs;

pub use colour::Colour;
pub use cone::Cone;
pub use fog_mask::FogMask;
pub use ground::{Ground, Sheet};
pub use moment::{Moment, Own, Placed};
pub use opening::opening;
pub use plane::{Viewport, extent, place, point};
pub use scene::{Frame, Options, Scene, follow};
pub use shape::{Form, Label, Shape, Shown};
