//! The four layers of a frame, put together on the CPU as the window's shaders do it.

use glam::{IVec2, UVec2, Vec2, Vec3};
use skulk_shared::Area;
use tiny_skia::Pixmap;

use super::overdraw::Overdraw;
use super::runs;
use crate::fog_mask::{bounds, cover};
use crate::palette::{BLUEPRINT, CHALK};
use crate::plane::corner;
use crate::raster::Canvas;
use crate::{Colour, Cone, FogMask, Frame, Sheet, Shown, Viewport};

/// In a crowd, a cone is drawn in squares of about this many pixels a side.
const MASK_SIDE: u32 = 128;

/// The ground under the fog mask. The sheet is of the viewport's tiles.
pub(super) fn backdrop(sheet: &Sheet, fog_mask: &FogMask, viewport: &Viewport) -> Canvas {
    let pixels = Pixels::of(viewport);
    let mut canvas = Canvas::new(pixels.top_left / pixels.scale, viewport.size, viewport.scale, BLUEPRINT);
    let picture = canvas.pixels.data_mut();
    for (pixel, texel, place) in pixels.over(viewport.tiles(), viewport.tiles()) {
        let (tint, seen) = fog_mask.tint(place);
        let blueprint = rgb(BLUEPRINT).lerp(rgb(CHALK), f32::from(sheet.pixels[texel * 4 + 3]) / 255.0);
        let lit = read(&sheet.pixels, texel) * tint + FogMask::HAZE * (1.0 - tint.x).max(0.0);
        write(picture, pixel, blueprint.lerp(lit.min(Vec3::ONE), seen));
    }
    canvas
}

/// Draws the rest of a frame on its backdrop.
pub(super) fn finish(mut canvas: Canvas, frame: &Frame, viewport: &Viewport) -> Pixmap {
    draw_cones(canvas.pixels.data_mut(), frame, viewport);

    canvas.blend_light();
    for shape in &frame.shapes {
        let (tint, seen) = frame.fog_mask.tint(shape.form.anchor());
        let colour = match shape.shown {
            Shown::Always => shape.colour,
            Shown::Seen => {
                let Vec3 { x: red, y: green, z: blue } = rgb(shape.colour) * tint.lerp(Vec3::ONE, FogMask::SHEEN);
                Colour { red, green, blue, ..shape.colour.fade(seen) }
            }
            Shown::Unseen => shape.colour.fade(1.0 - seen),
        };
        if colour.alpha > 0.0 {
            canvas.draw(&shape.form, colour);
        }
    }
    frame.labels.iter().for_each(|label| _ = canvas.write(label));
    canvas.pixels
}

/// Where a picture's pixels lie on the plane.
struct Pixels {
    /// In pixels from the plane's origin.
    top_left: Vec2,
    size: UVec2,
    scale: f32,
}

impl Pixels {
    fn of(viewport: &Viewport) -> Self {
        let scale = viewport.scale as f32;
        Self { top_left: (viewport.top_left() * scale).round(), size: viewport.size, scale }
    }

    /// For each pixel over a part of an area: its index in the picture, its index among the area's pixels, and its
    /// place.
    fn over(&self, part: Area, area: Area) -> impl Iterator<Item = (usize, usize, Vec2)> {
        let start = |area: Area| (corner(area.min) * self.scale - self.top_left).as_ivec2();
        let size = |area: Area| ((corner(area.max - area.min) + 1.0) * self.scale).as_ivec2();
        let (first, span) = (start(area), size(area));
        let (from, to) = (start(part).max(IVec2::ZERO), (start(part) + size(part)).min(self.size.as_ivec2()));
        (from.y..to.y).flat_map(move |y| {
            (from.x..to.x).map(move |x| {
                let place = (self.top_left + Vec2::new(x as f32, y as f32) + 0.5) / self.scale;
                ((y * self.size.x as i32 + x) as usize, ((y - first.y) * span.x + x - first.x) as usize, place)
            })
        })
    }
}

fn draw_cones(picture: &mut [u8], frame: &Frame, viewport: &Viewport) {
    let pixels = Pixels::of(viewport);
    let shown = viewport.tiles();
    let mut overdraw = Overdraw::of(&frame.cones, &frame.fog_mask, shown);
    for cone in &frame.cones {
        let Some(overdraw) = &mut overdraw else {
            let area = bounds(cone.eye, &cone.rim).overlap(shown);
            draw_cone(picture, &pixels, cone, &frame.fog_mask, area, &[area]);
            continue;
        };
        // One mask for each square keeps both the masks' number and their size small.
        let bits = (MASK_SIDE / viewport.scale).max(1).ilog2();
        let mut tiles = overdraw.claim(cone);
        tiles.sort_by_key(|tile| tile.block(bits));
        for square in tiles.chunk_by(|a, b| a.block(bits) == b.block(bits)) {
            let area = square.iter().copied().fold(Area::around(square[0], 0), Area::including);
            draw_cone(picture, &pixels, cone, &frame.fog_mask, area, &runs(square));
        }
    }
}

/// Draws a cone over some `parts` of an area.
fn draw_cone(
    picture: &mut [u8],
    pixels: &Pixels,
    cone: &Cone,
    fog_mask: &FogMask,
    area: Area,
    parts: &[Area],
) -> Option<()> {
    let scale = pixels.scale as i32;
    let mask = cover(&cone.outline(), corner(area.min), [area.width() * scale, area.height() * scale], scale)?;

    let wanted = parts.iter().flat_map(|part| pixels.over(*part, area));
    for (pixel, covered, place) in wanted.filter(|(_, covered, _)| mask.data()[*covered] > 0) {
        let colour = cone.colour_at(place, fog_mask).fade(f32::from(mask.data()[covered]) / 255.0);
        let under = read(picture, pixel);
        write(picture, pixel, (under * under).lerp(rgb(colour) * rgb(colour), colour.alpha).map(f32::sqrt));
    }
    Some(())
}

fn rgb(colour: Colour) -> Vec3 {
    Vec3::new(colour.red, colour.green, colour.blue)
}

fn read(bytes: &[u8], pixel: usize) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|part| f32::from(bytes[pixel * 4 + part]))) / 255.0
}

fn write(bytes: &mut [u8], pixel: usize, colour: Vec3) {
    bytes[pixel * 4..][..3].copy_from_slice(&(colour * 255.0 + 0.5).to_array().map(|part| part as u8));
}
