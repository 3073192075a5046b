//! Pictures of levels and matches, for files and previews. A `size` is the most pixels across and down.

mod composite;
mod film;
mod gif;
mod overdraw;
mod patrols;
mod routes;

use std::sync::Arc;

use glam::{UVec2, Vec2};
use skulk_shared::{Area, FloorPlan, Known, Level, Tile};
use tiny_skia::{FilterQuality, Pixmap, PixmapPaint, Transform};

use crate::palette::PAPER;
use crate::plane::{centre, extent};
use crate::{Moment, Options, Scene, Viewport, opening};
pub use film::{Film, Still};
pub use gif::{Gif, GifFrame};
pub use routes::Routes;

/// The most pixels to a metre.
const FINEST: u32 = 48;
/// Signs are drawn as large as they would be at this many pixels to a metre, if not larger.
const SIGN_SCALE: f32 = 32.0;
/// A picture has a caption for each so many pixels at most, unless that is fewer than `FEW`. More would hide each other.
const CAPTION_ROOM: u32 = 4000;
const FEW: u32 = 100;

/// Opaque pixels, in sRGB.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture(Pixmap);

impl Picture {
    /// The frame that a scene last drew, for the same viewport.
    pub fn of(scene: &Scene, viewport: &Viewport) -> Self {
        let frame = scene.frame();
        let sheet = scene.ground().paint(scene.map(), viewport.tiles(), viewport.scale);
        Self(composite::finish(composite::backdrop(&sheet, &frame.fog_mask, viewport), frame, viewport))
    }

    pub fn width(&self) -> u32 {
        self.0.width()
    }

    pub fn height(&self) -> u32 {
        self.0.height()
    }

    /// Four bytes for each pixel, in reading order.
    pub fn rgba(&self) -> &[u8] {
        self.0.data()
    }

    pub fn png(&self) -> Vec<u8> {
        self.0.encode_png().expect("a picture has pixels, and memory can be written")
    }

    /// Made smaller if need be: a level may have more tiles than the picture may have pixels.
    fn within(self, size: [u32; 2]) -> Self {
        let whole = UVec2::new(self.width(), self.height()).as_vec2();
        let share = (UVec2::from(size).as_vec2() / whole).min_element();
        let shrunk = (whole * share).as_uvec2().max(UVec2::ONE);
        let Some(mut small) = Pixmap::new(shrunk.x, shrunk.y).filter(|_| share < 1.0) else { return self };
        let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
        let by = shrunk.as_vec2() / whole;
        small.draw_pixmap(0, 0, self.0.as_ref(), &paint, Transform::from_scale(by.x, by.y), None);
        Self(small)
    }
}

/// The floor plan as a blueprint. It gives away nothing that a player would not know.
pub fn plan(plan: &Arc<FloorPlan>, size: [u32; 2]) -> Picture {
    let known = Known::new(plan.clone());
    let viewport = whole(plan, size);
    let mut scene = Scene::new(&known.map);
    scene.draw(&known, &Moment::default(), &viewport, &Options::default(), 0.0);
    Picture::of(&scene, &viewport).within(size)
}

/// A level as it starts, with its light, items, spawns, and each NPC's id, cone and route.
pub fn level(level: &Level, size: [u32; 2]) -> Picture {
    let (known, view) = opening(level);
    let viewport = whole(&level.plan, size);
    let mut scene = Scene::new(&known.map);
    scene.draw(&known, &Moment::of(&view), &viewport, &Options { omniscient: true, ..Options::default() }, 0.0);

    let mut signs = scene.signs(viewport);
    patrols::draw(&mut signs.pen(), level, viewport.scale, viewport.sign_size.min(4.0));
    if viewport.scale >= 12 {
        let captions = (viewport.size.element_product() / CAPTION_ROOM).max(FEW) as usize;
        for (id, npc) in level.npcs.iter().enumerate().take(captions) {
            let name = npc.name.as_ref().unwrap_or(&level.kinds[npc.kind.index()].name);
            signs.caption(centre(npc.at), Vec2::new(0.0, 0.85), &format!("{id} {name}"), PAPER);
        }
    }
    Picture::of(&scene, &viewport).within(size)
}

/// The whole of a floor plan, as large as fits.
fn whole(plan: &FloorPlan, size: [u32; 2]) -> Viewport {
    let tiles = extent(plan);
    let scale = (UVec2::from(size) / tiles.as_uvec2()).min_element().clamp(1, FINEST);
    viewport(tiles / 2.0, tiles.as_uvec2() * scale, scale)
}

fn viewport(centre: Vec2, size: UVec2, scale: u32) -> Viewport {
    Viewport { centre, size, scale, sign_size: (SIGN_SCALE / scale as f32).max(1.0) }
}

/// Joins tiles that follow each other in a row.
fn runs(tiles: &[Tile]) -> Vec<Area> {
    let runs = tiles.chunk_by(|tile, next| *next == *tile + Tile::new(1, 0));
    runs.map(|run| Area { min: run[0], max: run[run.len() - 1] }).collect()
}
