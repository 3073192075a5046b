//! The layers that are made anew for each frame: the veil, the cones and the shapes.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use super::materials::{ConeMaterial, ShapeMaterial};
use super::mesh::Triangles;
use super::{Lens, Scenery, Show};

/// The assets that are overwritten each frame. They suit one size of window and one scale.
#[derive(Resource)]
pub(super) struct Layers {
    suits: (UVec2, u32),
    pub to_veil: Vec4,
    pub tints: Handle<Image>,
    lights: Handle<Image>,
    cones: Handle<Mesh>,
    shapes: Handle<Mesh>,
}

/// Clears the stage and makes new layers when the window's size or the scale has changed.
pub(super) fn fit(
    mut commands: Commands,
    lens: Res<Lens>,
    layers: Option<Res<Layers>>,
    scenery: Query<Entity, With<Scenery>>,
    images: Res<Assets<Image>>,
    meshes: Res<Assets<Mesh>>,
    mut cone_materials: ResMut<Assets<ConeMaterial>>,
    mut shape_materials: ResMut<Assets<ShapeMaterial>>,
) {
    let (suits, veil) = ((lens.viewport.size, lens.viewport.scale), lens.viewport.tiles());
    if layers.is_some_and(|layers| layers.suits == suits) {
        return;
    }
    scenery.iter().for_each(|entity| commands.entity(entity).despawn());

    let to_veil = (IVec2::new(veil.width(), -veil.height()).as_vec2() * lens.viewport.scale as f32).recip().xyxy();
    let [tints, lights] = [(); 2].map(|()| images.reserve_handle());
    let [cones, shapes] = [(); 2].map(|()| meshes.reserve_handle());
    let layer =
        |mesh: &Handle<Mesh>, z| (Scenery, Mesh2d(mesh.clone()), Transform::from_xyz(0.0, 0.0, z), NoFrustumCulling);
    commands.spawn((
        layer(&cones, 1.0),
        MeshMaterial2d(cone_materials.add(ConeMaterial { to_veil, veil: lights.clone() })),
    ));
    commands.spawn((
        layer(&shapes, 2.0),
        MeshMaterial2d(shape_materials.add(ShapeMaterial { to_veil, veil: tints.clone() })),
    ));
    commands.insert_resource(Layers { suits, to_veil, tints, lights, cones, shapes });
}

pub(super) fn upload(
    show: Res<Show>,
    lens: Res<Lens>,
    layers: Res<Layers>,
    mut images: ResMut<Assets<Image>>,
    mut meshes: ResMut<Assets<Mesh>>,
) -> Result {
    let frame = show.scene.frame();
    let veil = &frame.veil;
    for (layer, texels) in [(&layers.tints, veil.tints()), (&layers.lights, veil.lights())] {
        images.insert(layer, texture(veil.size(), texels.as_flattened().to_vec()))?;
    }

    let [mut cones, mut shapes] = [(); 2].map(|()| Triangles::new(lens.projector(), lens.viewport.scale));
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
