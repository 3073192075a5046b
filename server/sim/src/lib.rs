//! Skulk's rules. One pure function is the whole game: [`Sim::step`] takes orders and gives events.
//!
//! The same level, seed and orders give the same [`Sim::hash`] on every tick, on every CPU. So there is no I/O here,
//! and no clock, thread or float. `tick.rs` shows a whole tick, and `npc/table.rs` how every guard thinks.
//!
//! A [`Fog`] reads a sim and tells what the team may know of it. Both can be saved and restored at any tick.

#![deny(clippy::float_arithmetic)]

mod budget;
mod device;
mod events;
mod fog;
mod goal;
mod map_state;
mod missile;
mod npc;
mod roster;
mod save;
mod sim;
#[cfg(feature = "test-hooks")]
mod test_hooks;
mod thief;
mod tick;

pub use fog::{Fog, News};
pub use npc::sorts::hound;
pub use npc::table;
pub use save::RestoreError;
pub use sim::Sim;

/// Goes up with each release in which the same orders may give another match.
pub const RULES_VERSION: u32 = 2;
