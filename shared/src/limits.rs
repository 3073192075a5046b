//! The bounds on a match. Every sum in the rules is safe within them.

use crate::Ticks;

/// Tiles along one side of a level.
pub const MAP_SIDE: i32 = 1024;
/// NPCs in a level.
pub const NPCS: usize = 10_000;
/// NPCs that may arrive in a match, besides those of its level.
pub const ARRIVALS: usize = 1000;
/// Cells along one side of a construct.
pub const HULL_SIDE: i32 = 64;
/// Thieves in a match. Their ids are below this.
pub const THIEVES: usize = 16;
/// The length of a match.
pub const MATCH: Ticks = Ticks::seconds(4 * 60 * 60);
/// How far back a takedown may be judged.
pub const REWIND: Ticks = Ticks::new(0.2);
