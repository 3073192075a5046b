//! The layers that are made anew for each frame: the fog mask, the cones and the shapes.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use super::materials::{ConeMaterial, ShapeMaterial};
use super::mesh::Triangles;
use super::{Scenery, Show, WorldCamera};

/// The assets that are overwritten each frame. They suit one size of window and one scale.
#[derive(Resource)]
pub(super) struct Layers {
    suits: (UVec2, u32),
    pub to_fog_mask: Vec4,
    pub tints: Handle<Image>,
    lights: Handle<Image>,
    cones: Handle<Mesh>,
    shapes: Handle<Mesh>,
}

/// Clears the stage and makes new layers when the window's size or the scale has changed.
pub(super) fn fit(
    mut commands: Commands,
    world_camera: Res<WorldCamera>,
    layers: Option<Res<Layers>>,
    scenery: Query<Entity, With<Scenery>>,
    images: Res<Assets<Image>>,
    meshes: Res<Assets<Mesh>>,
    mut cone_materials: ResMut<Assets<ConeMaterial>>,
    mut shape_materials: ResMut<Assets<ShapeMaterial>>,
) {
    let suits = (world_camera.viewport.size, world_camera.viewport.scale);
    let fog_mask = world_camera.viewport.tiles();
    if layers.is_some_and(|layers| layers.suits == suits) {
        return;
    }
    scenery.iter().for_each(|entity| commands.entity(entity).despawn());

    let to_fog_mask = (IVec2::new(fog_mask.width(), -fog_mask.height()).as_vec2() * world_camera.viewport.scale as f32)
        .recip()
        .xyxy();
    let [tints, lights] = [(); 2].map(|()| images.reserve_handle());
    let [cones, shapes] = [(); 2].map(|()| meshes.reserve_handle());
    let layer =
        |mesh: &Handle<Mesh>, z| (Scenery, Mesh2d(mesh.clone()), Transform::from_xyz(0.0, 0.0, z), NoFrustumCulling);
    commands.spawn((
        layer(&cones, 1.0),
        MeshMaterial2d(cone_materials.add(ConeMaterial { to_fog_mask, fog_mask: lights.clone() })),
    ));
    commands.spawn((
        layer(&shapes, 2.0),
        MeshMaterial2d(shape_materials.add(ShapeMaterial { to_fog_mask, fog_mask: tints.clone() })),
    ));
    commands.insert_resource(Layers { suits, to_fog_mask, tints, lights, cones, shapes });
}

pub(super) fn upload(
    show: Res<Show>,
    world_camera: Res<WorldCamera>,
    layers: Res<Layers>,
    mut images: ResMut<Assets<Image>>,
    mut meshes: ResMut<Assets<Mesh>>,
) -> Result {
    let frame = show.scene.frame();
    let fog_mask = &frame.fog_mask;
    for (layer, texels) in [(&layers.tints, fog_mask.tints()), (&layers.lights, fog_mask.lights())] {
        images.insert(layer, texture(fog_mask.size(), texels.as_flattened().to_vec()))?;
    }

    let [mut cones, mut shapes] =
        [(); 2].map(|()| Triangles::new(world_camera.projector(), world_camera.viewport.scale));
    frame.cones.iter().for_each(|cone| cones.cone(cone));
    frame.shapes.iter().for_each(|shape| shapes.shape(shape));
    meshes.insert(&layers.cones, cones.into_mesh())?;
    meshes.insert(&layers.shapes, shapes.into_mesh())?;
    Ok(())
}

pub(super) fn texture(size: UVec2, rgba: Vec<u8>) -> Image {
    let extent = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    let image =
        Image::new(extent, TextureDimension::D2, rgba, TextureFormat::Rgba8Unorm, RenderAssetUsages::RENDER_WORLD);
    Image { sampler: ImageSampler::linear(), ..image }
}
