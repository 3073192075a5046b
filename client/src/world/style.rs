//! The palette and the fonts, in Bevy's types, for the world and the interface alike.

use bevy::prelude::*;

/// The scene's palette.
pub mod palette {
    use bevy::color::Color;
    use skulk_scene::{Colour, palette as scene};
    use skulk_shared::{State, ThiefId};

    pub const INK: Color = of(scene::INK);
    pub const BLUEPRINT: Color = of(scene::BLUEPRINT);
    pub const PANEL: Color = of(scene::PANEL);
    pub const CHALK: Color = of(scene::CHALK);
    pub const PAPER: Color = of(scene::PAPER);
    pub const GOLD: Color = of(scene::GOLD);
    pub const AMBER: Color = of(scene::AMBER);
    pub const DANGER: Color = of(scene::DANGER);
    pub const SAFE: Color = of(scene::SAFE);
    pub const EVIDENCE: Color = of(scene::EVIDENCE);
    pub const ICE: Color = of(scene::ICE);

    pub const fn thief(id: ThiefId) -> Color {
        of(scene::thief(id))
    }

    pub const fn state(state: State) -> Color {
        of(scene::state(state))
    }

    pub const fn of(colour: Colour) -> Color {
        Color::srgba(colour.red, colour.green, colour.blue, colour.alpha)
    }
}

/// Each has Latin, Greek and Cyrillic letters.
#[derive(Resource, Clone)]
pub struct Fonts {
    pub regular: Handle<Font>,
    pub bold: Handle<Font>,
    /// For titles.
    pub display: Handle<Font>,
}

impl FromWorld for Fonts {
    fn from_world(world: &mut World) -> Self {
        let mut fonts = world.resource_mut::<Assets<Font>>();
        let mut add = |bytes: &[u8]| fonts.add(Font::from_bytes(bytes.to_vec()));
        Self {
            regular: add(dejavu::sans_condensed::regular()),
            bold: add(dejavu::sans_condensed::bold()),
            display: add(dejavu::serif_condensed::bold_italic()),
        }
    }
}
