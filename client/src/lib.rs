//! Skulk's window. It decides nothing: it draws what a server or a replay says, and sends what the player does.
//!
//! The modules below are layers, from the bottom up. Each uses only those before it, which `tests/layers.rs` checks.

mod platform;

mod common;

mod settings;

mod controls;
pub mod world;

mod session;
pub mod sound;

mod ui;

mod hud;
mod shown;
mod window;

mod screens;

mod cli;

use bevy::prelude::*;

pub use self::cli::run;
use self::common::Frame;
pub use self::common::Game;
pub use self::shown::Shown;

impl Plugin for Game {
    fn build(&self, app: &mut App) {
        use Frame::*;

        app.insert_resource(self.clone())
            .configure_sets(Update, (Advance, Route, Stage, world::Drawing, Hud, Page, Notices).chain())
            .add_plugins((common::plugin, settings::plugin, controls::plugin, world::plugin))
            .add_plugins((session::plugin, sound::plugin, ui::plugin))
            .add_plugins((hud::plugin, shown::plugin, window::plugin, screens::plugin));
    }
}
