//! The scene's text. An entity that already says the right words is kept, since laying text out is slow.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;

use super::{Fonts, Scenery, Show, WorldCamera, palette};

#[derive(Component)]
#[require(Scenery)]
pub(super) struct Words {
    /// In physical pixels.
    size: f32,
}

/// Bevy lays text out only for a camera that saw some in the last frame, so one blank label is always in view.
pub(super) fn prime(mut commands: Commands) {
    commands.spawn((Text2d::default(), NoFrustumCulling));
}

pub(super) fn write(
    mut commands: Commands,
    show: Res<Show>,
    world_camera: Res<WorldCamera>,
    fonts: Res<Fonts>,
    mut written: Query<(Entity, &Words, &Text2d, &mut TextColor, &mut Transform)>,
) {
    let project = world_camera.projector();
    let density = world_camera.density();
    let mut spare: Vec<_> = written.iter_mut().collect();
    for label in show.scene.frame().labels.iter().filter(|label| world_camera.viewport.shows(label.at, 4.0)) {
        let size = (label.size * world_camera.viewport.scale as f32).round().max(1.0);
        let colour = TextColor(palette::of(label.colour));
        // Bevy lays text out in logical pixels.
        let placed = Transform::from_translation(project(label.at).extend(3.0)).with_scale(Vec3::splat(density));

        if let Some(index) = spare.iter().position(|(_, words, text, ..)| words.size == size && text.0 == label.text) {
            let (.., mut old_colour, mut transform) = spare.swap_remove(index);
            *old_colour = colour;
            *transform = placed;
        } else {
            let font = TextFont::from(fonts.bold.clone()).with_font_size(size / density);
            commands.spawn((Words { size }, Text2d::new(&label.text), font, colour, placed));
        }
    }
    spare.into_iter().for_each(|(entity, ..)| commands.entity(entity).despawn());
}
