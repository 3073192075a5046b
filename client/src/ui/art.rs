//! The interface's pictures, drawn at start-up: the wordmark, the icons and the drafting paper.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::{Assets, Color, FromWorld, Handle, Image, Resource, World};
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use strum::{EnumIter, IntoEnumIterator};
use tiny_skia::{BlendMode, FillRule, LineCap, LineJoin, Mask, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use crate::world::palette::{BLUEPRINT, CHALK, GOLD, PAPER};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter)]
pub enum Icon {
    Heart,
    Coin,
    Smoke,
    Bolt,
    Key,
    Eye,
    Crosshair,
}

#[derive(Resource)]
pub struct Art {
    pub wordmark: Handle<Image>,
    /// One square of the grid that pages are drawn on.
    pub paper: Handle<Image>,
    icons: Vec<Handle<Image>>,
}

impl Art {
    /// It is white, and takes its element's colour.
    pub fn icon(&self, icon: Icon) -> super::Element {
        super::picture(&self.icons[icon as usize]).square(22.0)
    }
}

impl FromWorld for Art {
    fn from_world(world: &mut World) -> Self {
        let mut images = world.resource_mut::<Assets<Image>>();
        let mut add =
            |Board { pixmap, .. }| images.add(image(pixmap.width(), pixmap.height(), pixmap.take_demultiplied()));
        Self { wordmark: add(wordmark()), paper: add(paper()), icons: Icon::iter().map(icon).map(add).collect() }
    }
}

/// From rows of sRGB pixels with alpha.
pub fn image(width: u32, height: u32, rgba: Vec<u8>) -> Image {
    let size = Extent3d { width, height, depth_or_array_layers: 1 };
    Image::new(size, TextureDimension::D2, rgba, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default())
}

type Points<'a> = &'a [(f32, f32)];

/// A drawing board. Drawing in [`Color::NONE`] rubs out.
struct Board {
    pixmap: Pixmap,
    to_pixels: Transform,
    /// While there is one, nothing is drawn outside it.
    stencil: Option<Mask>,
}

impl Board {
    fn new(width: u32, height: u32, to_pixels: Transform) -> Self {
        Self { pixmap: Pixmap::new(width, height).expect("a board has a size"), to_pixels, stencil: None }
    }

    fn fill(&mut self, path: &Path, colour: Color) {
        self.pixmap.fill_path(path, &paint(colour), FillRule::Winding, self.to_pixels, self.stencil.as_ref());
    }

    fn stroke(&mut self, path: &Path, width: f32, colour: Color) {
        let stroke = Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        self.pixmap.stroke_path(path, &paint(colour), &stroke, self.to_pixels, self.stencil.as_ref());
    }

    fn within(&mut self, path: &Path, draw: impl FnOnce(&mut Self)) {
        self.stencil = Mask::new(self.pixmap.width(), self.pixmap.height());
        self.stencil.iter_mut().for_each(|mask| mask.fill_path(path, FillRule::Winding, true, self.to_pixels));
        draw(self);
        self.stencil = None;
    }
}

fn paint(colour: Color) -> Paint<'static> {
    let [red, green, blue, alpha] = bevy::color::ColorToPacked::to_u8_array(colour.to_srgba());
    let mut paint =
        Paint { blend_mode: if alpha == 0 { BlendMode::Clear } else { BlendMode::SourceOver }, ..Paint::default() };
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

fn lines(strokes: &[Points]) -> Path {
    let mut path = PathBuilder::new();
    for points in strokes {
        path.move_to(points[0].0, points[0].1);
        points[1..].iter().for_each(|&(x, y)| path.line_to(x, y));
    }
    path.finish().expect("a line has two points")
}

fn disc(x: f32, y: f32, radius: f32) -> Path {
    PathBuilder::from_circle(x, y, radius).expect("a disc has a radius")
}

/// On a grid of 24 by 24.
#[rustfmt::skip]
fn icon(icon: Icon) -> Board {
    let mut board = Board::new(48, 48, Transform::from_scale(2.0, 2.0));
    let ink = Color::WHITE;
    let gap = Color::NONE;
    match icon {
        Icon::Heart => {
            board.fill(&disc(7.2, 8.5, 5.3), ink);
            board.fill(&disc(16.8, 8.5, 5.3), ink);
            board.fill(&lines(&[&[(3.3, 12.1), (12.0, 8.0), (20.7, 12.1), (12.0, 21.5)]]), ink);
        }
        Icon::Coin => {
            board.fill(&disc(12.0, 12.0, 9.5), ink);
            board.stroke(&disc(12.0, 12.0, 6.8), 1.2, gap);
            board.fill(&lines(&[&[(12.0, 8.0), (15.0, 12.0), (12.0, 16.0), (9.0, 12.0)]]), gap);
        }
        Icon::Smoke => {
            [(6.0, 13.0, 4.5), (11.5, 8.5, 5.5), (17.5, 12.5, 5.0), (12.0, 14.0, 3.5)].iter().for_each(|&(x, y, radius)| board.fill(&disc(x, y, radius), ink));
            board.fill(&disc(7.5, 20.0, 2.0), ink);
            board.fill(&disc(3.5, 22.3, 1.2), ink);
        }
        Icon::Bolt => {
            board.fill(&lines(&[&[(22.0, 2.0), (19.5, 11.0), (13.0, 4.5)]]), ink);
            board.stroke(&lines(&[&[(17.0, 7.0), (4.0, 20.0)], &[(3.0, 16.0), (8.0, 16.0), (8.0, 21.0)]]), 2.2, ink);
        }
        Icon::Key => {
            board.stroke(&disc(6.5, 12.0, 4.0), 2.5, ink);
            board.stroke(&lines(&[&[(11.0, 12.0), (21.5, 12.0), (21.5, 16.5)], &[(17.0, 12.0), (17.0, 15.5)]]), 2.5, ink);
        }
        Icon::Eye => {
            board.within(&disc(12.0, 18.0, 13.0), |board| board.fill(&disc(12.0, 6.0, 13.0), ink));
            board.stroke(&disc(12.0, 12.0, 4.0), 2.2, gap);
        }
        Icon::Crosshair => {
            let ticks = lines(&[&[(12.0, 2.0), (12.0, 7.0)], &[(12.0, 17.0), (12.0, 22.0)], &[(2.0, 12.0), (7.0, 12.0)], &[(17.0, 12.0), (22.0, 12.0)], &[(12.0, 12.0), (12.1, 12.0)]]);
            board.stroke(&ticks, 3.6, Color::BLACK);
            board.stroke(&ticks, 1.8, ink);
        }
    }
    board
}

fn paper() -> Board {
    use bevy::color::Mix;

    let mut board = Board::new(80, 80, Transform::from_translate(0.5, 0.5));
    board.fill(&disc(40.0, 40.0, 80.0), BLUEPRINT);
    for (at, weight) in [(16.0, 0.03), (32.0, 0.03), (48.0, 0.03), (64.0, 0.03), (0.0, 0.075)] {
        let cross = lines(&[&[(at, -1.0), (at, 80.0)], &[(-1.0, at), (80.0, at)]]);
        board.stroke(&cross, 1.0, BLUEPRINT.mix(&CHALK, weight));
    }
    board
}

/// The name as the walls of a floor plan, half caught in a guard's light, with a thief's way round it.
#[rustfmt::skip]
fn wordmark() -> Board {
    use bevy::color::Alpha;

    const S: Points = &[(7.0, 0.0), (7.0, 2.2), (2.4, 2.2), (2.4, 3.9), (5.6, 3.9), (7.0, 5.3), (7.0, 8.6), (5.6, 10.0), (0.0, 10.0), (0.0, 7.8), (4.6, 7.8), (4.6, 6.1), (1.4, 6.1), (0.0, 4.7), (0.0, 1.4), (1.4, 0.0), (7.0, 0.0)];
    const K: Points = &[(0.0, 0.0), (2.4, 0.0), (2.4, 3.8), (4.6, 0.0), (7.3, 0.0), (4.4, 4.9), (7.4, 10.0), (4.6, 10.0), (2.4, 6.1), (2.4, 10.0), (0.0, 10.0), (0.0, 0.0)];
    const U: Points = &[(0.0, 0.0), (2.4, 0.0), (2.4, 7.8), (4.6, 7.8), (4.6, 0.0), (7.0, 0.0), (7.0, 8.6), (5.6, 10.0), (1.4, 10.0), (0.0, 8.6), (0.0, 0.0)];
    const L: Points = &[(0.0, 0.0), (2.4, 0.0), (2.4, 7.8), (6.2, 7.8), (6.2, 10.0), (0.0, 10.0), (0.0, 0.0)];

    let letters = [(S, 0.0), (K, 8.2), (U, 16.5), (L, 24.7), (K, 32.0)];
    let letters = letters.map(|(outline, left)| outline.iter().map(|&(x, y)| (x + left, y)).collect::<Vec<_>>());
    let name = lines(&letters.each_ref().map(Vec::as_slice));
    let mut board = Board::new(1000, 380, Transform::from_scale(21.0, 21.0).pre_translate(1.5, 4.0));

    let guides = lines(&[&[(-1.5, 0.0), (42.0, 0.0)], &[(-1.5, 10.0), (42.0, 10.0)], &[(0.0, -2.6), (0.0, 11.5)], &[(39.4, -2.6), (39.4, 11.5)]]);
    let dimension = lines(&[&[(0.0, -1.8), (39.4, -1.8)], &[(-0.4, -1.4), (0.4, -2.2)], &[(39.0, -1.4), (39.8, -2.2)]]);
    board.stroke(&guides, 0.06, CHALK.with_alpha(0.25));
    board.stroke(&dimension, 0.07, CHALK.with_alpha(0.45));
    board.fill(&name, BLUEPRINT);
    board.within(&name, |board| {
        for step in 0..80 {
            let x = step as f32 * 0.65;
            board.stroke(&lines(&[&[(x, 0.0), (x - 10.0, 10.0)]]), 0.09, CHALK.with_alpha(0.8));
        }
    });
    board.stroke(&name, 0.2, PAPER);

    let guard = (44.0, -2.2);
    board.within(&lines(&[&[guard, (-1.5, 5.0), (-1.5, 14.0), (29.0, 14.0)]]), |board| {
        for ring in 1..=24 { board.fill(&disc(guard.0, guard.1, ring as f32 * 0.6), GOLD.with_alpha(0.008 + 0.05 / ring as f32)); }
        board.fill(&name, GOLD);
        board.stroke(&name, 0.22, GOLD);
    });
    board.fill(&disc(guard.0, guard.1, 0.55), GOLD);
    board.stroke(&disc(guard.0, guard.1, 0.95), 0.1, GOLD);

    for step in 0..38 {
        let (x, y) = (step as f32 + 0.3, 11.7 + if step % 2 == 0 { 0.22 } else { -0.22 });
        board.stroke(&lines(&[&[(x, y), (x + 0.3, y)]]), 0.22, PAPER.with_alpha(0.05 + step as f32 / 45.0));
    }
    board
}
