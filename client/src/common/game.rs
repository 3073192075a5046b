//! What a run of the game starts from.

use std::path::PathBuf;

use bevy::prelude::Resource;

/// The whole game, to add after Bevy's own plugins. It opens on the title screen.
#[derive(Resource, Clone)]
pub struct Game {
    /// The folder for settings, pinned certificates and replays.
    pub data: PathBuf,
    /// A name for this run, in place of the one in the settings.
    pub name: Option<skulk_protocol::Name>,
}
