//! The three shaders: for the ground, for cones and for shapes. Each reads the fog mask.

use bevy::asset::uuid_handle;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, CompareFunction, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;
use bevy::sprite_render::{AlphaMode2d, Material2d, Material2dKey, Material2dPipeline, Material2dPlugin};
use skulk_scene::{Colour, FogMask, palette};

const SHADER: Handle<Shader> = uuid_handle!("6f0c1d52-8b7e-4a39-9c41-5d2e7b90a3f6");

pub(super) fn plugin(app: &mut App) {
    let shader = Shader::from_wesl(include_str!("world.wesl").to_owned() + &constants(), "world.wesl");
    app.world_mut().resource_mut::<Assets<Shader>>().insert(&SHADER, shader).expect("a UUID is never stale");
    app.add_plugins((
        Material2dPlugin::<GroundMaterial>::default(),
        Material2dPlugin::<ConeMaterial>::default(),
        Material2dPlugin::<ShapeMaterial>::default(),
    ));
}

/// The scene's figures as WGSL. A software renderer would fetch a uniform anew for each pixel.
fn constants() -> String {
    let rgb = |colour: Colour| Vec4::from(colour.to_array()).truncate();
    let colours = [("BLUEPRINT", rgb(palette::BLUEPRINT)), ("CHALK", rgb(palette::CHALK)), ("HAZE", FogMask::HAZE)];
    let colours = colours.map(|(name, Vec3 { x, y, z })| format!("const {name} = vec3<f32>({x}, {y}, {z});\n"));
    let numbers = [("BRIGHTEST", FogMask::BRIGHTEST), ("SHEEN", FogMask::SHEEN), ("STEEPEST", FogMask::STEEPEST)];
    colours.concat() + &numbers.map(|(name, value)| format!("const {name}: f32 = {value};\n")).concat()
}

/// Declares a material. Each picks its own part of the one shader file.
macro_rules! material {
    ($material:ident { $($sheet:ident)? }, $part:literal, $alpha_mode:expr) => {
        #[derive(Asset, AsBindGroup, TypePath, Clone)]
        pub(super) struct $material {
            /// From Bevy's space to the fog mask's texture coordinates.
            #[uniform(0)]
            pub to_fog_mask: Vec4,
            #[texture(1)]
            #[sampler(2)]
            pub fog_mask: Handle<Image>,
            $(#[texture(3)] pub $sheet: Handle<Image>,)?
        }

        impl Material2d for $material {
            fn vertex_shader() -> ShaderRef {
                SHADER.into()
            }

            fn fragment_shader() -> ShaderRef {
                SHADER.into()
            }

            fn alpha_mode(&self) -> AlphaMode2d {
                $alpha_mode
            }

            fn specialize(
                _: &Material2dPipeline,
                descriptor: &mut RenderPipelineDescriptor,
                _: &MeshVertexBufferLayoutRef,
                _: Material2dKey<Self>,
            ) -> Result<(), SpecializedMeshPipelineError> {
                specialize(descriptor, $part);
                Ok(())
            }
        }
    };
}

material!(GroundMaterial { sheet }, "GROUND", AlphaMode2d::Opaque);
material!(ConeMaterial {}, "CONES", AlphaMode2d::Blend);
material!(ShapeMaterial {}, "SHAPES", AlphaMode2d::Blend);

fn specialize(descriptor: &mut RenderPipelineDescriptor, part: &'static str) {
    descriptor.vertex.shader_defs.push(part.into());
    descriptor.fragment.iter_mut().for_each(|fragment| fragment.shader_defs.push(part.into()));
    // The layers are drawn in order, so depth would only cost time.
    if let Some(depth) = &mut descriptor.depth_stencil {
        depth.depth_write_enabled = Some(false);
        depth.depth_compare = Some(CompareFunction::Always);
    }
}
