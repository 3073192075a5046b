// The ground, cones and shapes. Colours are in sRGB until they are written, as in skulk-scene's own renderer.
// The constants in capitals are added by materials.rs.

import bevy_sprite_render::mesh2d::{functions::get_world_from_local, view_bindings::view};

@group(constants::MATERIAL_BIND_GROUP) @binding(0) var<uniform> to_fog_mask: vec4<f32>;
@group(constants::MATERIAL_BIND_GROUP) @binding(1) var fog_mask: texture_2d<f32>;
@group(constants::MATERIAL_BIND_GROUP) @binding(2) var fog_mask_sampler: sampler;

fn fog_mask_at(in_fog_mask: vec2<f32>) -> vec4<f32> {
    return textureSampleLevel(fog_mask, fog_mask_sampler, in_fog_mask, 0.0);
}

// A cubic that stays within 0.002 of the true curve, and spares a software renderer three powers for each pixel.
fn to_linear(colour: vec3<f32>) -> vec3<f32> {
    return colour * (colour * (colour * 0.3053 + 0.6822) + 0.0125);
}

fn ramp(value: f32, low: f32, high: f32) -> f32 {
    return saturate((value - low) * (1.0 / (high - low)));
}

@if(GROUND) {

@group(constants::MATERIAL_BIND_GROUP) @binding(3) var sheet: texture_2d<f32>;

struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(linear) in_fog_mask: vec2<f32>,
    @location(1) @interpolate(linear) texel: vec2<f32>,
}

@vertex
fn vertex(
    @builtin(instance_index) index: u32,
    @location(0) corner: vec3<f32>,
    @location(2) texel: vec2<f32>,
) -> Fragment {
    let place = get_world_from_local(index) * vec4(corner, 1.0);
    return Fragment(view.clip_from_world * place, place.xy * to_fog_mask.xy, texel);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let ground = textureLoad(sheet, vec2<i32>(in.texel), 0);
    let tint = fog_mask_at(in.in_fog_mask);
    let gain = tint.rgb * BRIGHTEST;
    let lit = saturate(ground.rgb * gain + HAZE * max(1.0 - gain.r, 0.0));
    return vec4(to_linear(mix(mix(BLUEPRINT, CHALK, ground.a), lit, tint.a)), 1.0);
}

}
@else {

// The fields of `Vertex` in mesh.rs.
struct Vertex {
    @location(0) place: vec3<f32>,
    @location(1) style: vec3<f32>,
    @location(2) offset: vec2<f32>,
    @location(3) size: vec4<f32>,
    @location(4) colour: vec4<f32>,
}

struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(linear) in_fog_mask: vec2<f32>,
    @location(1) @interpolate(linear) offset: vec2<f32>,
    @location(2) @interpolate(flat) style: vec3<f32>,
    @location(3) @interpolate(flat) size: vec4<f32>,
    @location(4) @interpolate(flat) colour: vec4<f32>,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let position = view.clip_from_world * vec4(in.place, 1.0);
    return Fragment(position, in.place.xy * to_fog_mask.xy, in.offset, in.style, in.size, in.colour);
}

// `Cone::colour_at`. The style is the line of its side, and the size its range in the dark and in light, and its meter.
@if(CONES)
@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let light = fog_mask_at(in.in_fog_mask);
    let distance = length(in.offset);
    let range = mix(in.size.x, in.size.y, light.r);
    let steepness = light.b * STEEPEST * (in.size.y - in.size.x) * step(in.size.x, distance);
    let depth = min((range - distance) / max(steepness, 1.0), dot(in.style, vec3(in.offset.x, abs(in.offset.y), 1.0)));
    let edge = 0.9 * (1.0 - ramp(depth, 0.08, 0.11)) + 0.22 * (1.0 - ramp(depth, 0.0, 0.7));
    let stripe = ramp(abs(fract(distance * 2.5) - 0.5), 0.2, 0.3);
    let filled = ramp(in.size.z * range - distance, 0.0, 0.05) * (0.35 + 0.3 * stripe);
    let body = 0.2 + 0.25 * (1.0 - distance / in.size.y) + edge + filled;
    let opacity = min(body * (0.22 + 0.85 * light.g), 0.9) * ramp(depth, 0.0, 0.02);
    return vec4(to_linear(in.colour.rgb * (0.3 + 0.7 * ramp(depth, 0.025, 0.05))), opacity * in.colour.a);
}

// The style is whether it is an oval, shown where seen, and shown where unseen. The size is its half width and
// height, the radius of its corners, and the width of its soft edge.
@else
@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let half = in.size.xy;
    var outside: f32;
    if in.style.x > 0.5 {
        let stretched = (abs(in.offset) + 0.001) / half;
        let radii = length(stretched);
        outside = radii * (radii - 1.0) / length(stretched / half);
    } else {
        let beyond = abs(in.offset) - half + in.size.z;
        outside = length(max(beyond, vec2(0.0))) + min(max(beyond.x, beyond.y), 0.0) - in.size.z;
    }
    let cover = saturate(0.5 - outside / in.size.w);
    let eased = cover * cover * (3.0 - 2.0 * cover);
    // A glow, whose edge is wide, falls off faster.
    var colour = vec4(in.colour.rgb, in.colour.a * eased * select(1.0, eased, in.size.w > 2.0));

    if in.style.y != in.style.z {
        let tint = fog_mask_at(in.in_fog_mask);
        let gain = mix(vec3(1.0), tint.rgb * BRIGHTEST, in.style.y * (1.0 - SHEEN));
        colour = saturate(colour * vec4(gain, mix(in.style.z, in.style.y, tint.a)));
    }
    return vec4(to_linear(colour.rgb), colour.a);
}

}
