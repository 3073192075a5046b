//! The three shaders: for the ground, for cones and for shapes. Each reads the veil.

use bevy::asset::{AssetPath, embedded_asset, embedded_path};
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError};
use bevy::shader::ShaderRef;
use bevy::sprite_render::{AlphaMode2d, Material2d, Material2dKey, Material2dPlugin};
use skulk_scene::{Veil, palette};

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "world.wgsl");
    app.add_plugins((
        Material2dPlugin::<GroundMaterial>::default(),
        Material2dPlugin::<ConeMaterial>::default(),
        Material2dPlugin::<ShapeMaterial>::default(),
    ));
}

fn shader() -> ShaderRef {
    AssetPath::from_path_buf(embedded_path!("world.wgsl")).with_source("embedded").into()
}

/// Picks a material's part of the one shader file.
fn select(descriptor: &mut RenderPipelineDescriptor, part: &str) -> Result<(), SpecializedMeshPipelineError> {
    descriptor.vertex.shader_defs.push(part.into());
    descriptor.fragment.iter_mut().for_each(|fragment| fragment.shader_defs.push(part.into()));
    Ok(())
}

#[derive(ShaderType, Clone, Copy)]
pub(super) struct Constants {
    blueprint: Vec4,
    chalk: Vec4,
    haze: Vec4,
    /// From Bevy's space to the veil's texture coordinates.
    to_veil: Vec2,
    brightest: f32,
    sheen: f32,
}

impl Constants {
    /// For a veil that covers this many pixels.
    pub fn new(veil: Vec2) -> Self {
        Self {
            blueprint: palette::BLUEPRINT.to_array().into(),
            chalk: palette::CHALK.to_array().into(),
            haze: Veil::HAZE.extend(0.0),
            to_veil: Vec2::new(1.0, -1.0) / veil,
            brightest: Veil::BRIGHTEST,
            sheen: Veil::SHEEN,
        }
    }
}

#[derive(Asset, AsBindGroup, TypePath, Clone)]
pub(super) struct GroundMaterial {
    #[uniform(0)]
    pub constants: Constants,
    #[texture(1)]
    #[sampler(2)]
    pub tints: Handle<Image>,
    #[texture(3)]
    pub sheet: Handle<Image>,
}

impl Material2d for GroundMaterial {
    fn fragment_shader() -> ShaderRef {
        shader()
    }

    fn specialize(
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: Material2dKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        select(descriptor, "GROUND")
    }
}

/// Declares a material that is blended over the ground, and reads one of the veil's textures.
macro_rules! overlay {
    ($material:ident, $texture:ident, $part:literal) => {
        #[derive(Asset, AsBindGroup, TypePath, Clone)]
        pub(super) struct $material {
            #[uniform(0)]
            pub constants: Constants,
            #[texture(1)]
            #[sampler(2)]
            pub $texture: Handle<Image>,
        }

        impl Material2d for $material {
            fn vertex_shader() -> ShaderRef {
                shader()
            }

            fn fragment_shader() -> ShaderRef {
                shader()
            }

            fn alpha_mode(&self) -> AlphaMode2d {
                AlphaMode2d::Blend
            }

            fn specialize(
                descriptor: &mut RenderPipelineDescriptor,
                _: &MeshVertexBufferLayoutRef,
                _: Material2dKey<Self>,
            ) -> Result<(), SpecializedMeshPipelineError> {
                select(descriptor, $part)
            }
        }
    };
}

overlay!(ConeMaterial, lights, "CONES");
overlay!(ShapeMaterial, tints, "SHAPES");
