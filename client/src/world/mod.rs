//! All that is drawn in the world, and the camera.
//!
//! The rest of the client fills a [`Stage`] and writes [`Happened`] and [`Cut`], before [`Drawing`].

mod stage;
mod style;

use bevy::prelude::*;

pub use skulk_scene::Own;
pub use stage::{Cut, Focus, Happened, Stage};
pub use style::{Fonts, palette};

/// The systems in `Update` that draw the [`Stage`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Drawing;

/// Where the camera looks. Window places are in logical pixels from the top left, as the cursor's are.
#[derive(Resource, Clone, Copy, Debug)]
pub struct Lens {
    /// The place in the middle of the window, in metres.
    pub centre: Vec2,
    pub pixels_per_metre: f32,
    window: Vec2,
}

impl Default for Lens {
    fn default() -> Self {
        Self { centre: Vec2::ZERO, pixels_per_metre: 42.0, window: Vec2::new(1280.0, 720.0) }
    }
}

impl Lens {
    pub fn to_world(&self, in_window: Vec2) -> Vec2 {
        self.centre + (in_window - self.window / 2.0) / self.pixels_per_metre
    }

    pub fn to_window(&self, place: Vec2) -> Vec2 {
        (place - self.centre) * self.pixels_per_metre + self.window / 2.0
    }
}

/// Add it after `DefaultPlugins`. It spawns the one camera, which draws the interface too.
pub fn plugin(app: &mut App) {
    app.init_resource::<Fonts>()
        .init_resource::<Lens>()
        .insert_resource(ClearColor(palette::BLUEPRINT))
        .add_message::<Happened>()
        .add_message::<Cut>()
        .configure_sets(Update, Drawing.run_if(resource_exists::<Stage>))
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn((Camera2d, Msaa::Off)));
}
