//! The systems whose keyboards need different defaults.

use bevy::prelude::Resource;

#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    /// It keeps Ctrl with the arrows, and the function keys, for itself.
    Mac,
    /// Linux and Windows.
    Pc,
}

impl Default for Platform {
    /// The one that the game runs on.
    fn default() -> Self {
        if cfg!(target_os = "macos") { Self::Mac } else { Self::Pc }
    }
}
