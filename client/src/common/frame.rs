//! The order of a frame.

use bevy::prelude::SystemSet;

/// One frame of `Update`, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Frame {
    /// Send the player's input and take the server's news, or move through a replay.
    Advance,
    /// Settle which screen this frame shows.
    Route,
    /// Tell the world what to draw.
    Stage,
    /// The interface, from the back to the front.
    Hud,
    Page,
    Notices,
}
