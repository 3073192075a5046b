//! Skulk's window. It decides nothing: it draws what a server or a replay says, and sends what the player does.

mod cli;
mod controls;
mod feed;
mod hud;
mod notices;
mod platform;
mod screens;
mod session;
mod settings;
mod shown;
mod shutdown;
pub mod sound;
mod staging;
mod terminal;
mod ui;
mod viewer;
mod window;
mod words;
pub mod world;

use std::path::PathBuf;

use bevy::prelude::*;
pub use cli::run;
pub use shown::Shown;

/// One frame of `Update`, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Frame {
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

/// The whole game, to add after Bevy's own plugins. It opens on the title screen.
#[derive(Resource, Clone)]
pub struct Game {
    /// The folder for settings, pinned certificates and replays.
    pub data: PathBuf,
    /// A name for this run, in place of the one in the settings.
    pub name: Option<skulk_protocol::Name>,
}

impl Plugin for Game {
    fn build(&self, app: &mut App) {
        use Frame::*;

        app.insert_resource(self.clone())
            .configure_sets(Update, (Advance, Route, Stage, world::Drawing, Hud, Page, Notices).chain())
            .add_plugins((
                world::plugin,
                notices::plugin,
                settings::plugin,
                controls::plugin,
                ui::plugin,
                sound::plugin,
            ))
            .add_plugins((session::plugin, viewer::plugin, staging::plugin, hud::plugin, screens::plugin))
            .add_plugins((window::plugin, shown::plugin));
    }
}
