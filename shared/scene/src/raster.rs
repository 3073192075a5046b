//! Shapes to pixels, through tiny-skia.

use glam::{UVec2, Vec2};
use tiny_skia::{
    Color, ColorSpace, FillRule, GradientStop, LineJoin, Paint, Path, PathBuilder, Pixmap, Point, RadialGradient, Rect,
    SpreadMode, Stroke, Transform,
};

use crate::{Colour, Form, Label, font};

/// Pixels that show a part of the plane.
#[derive(Clone)]
pub(crate) struct Canvas {
    pub pixels: Pixmap,
    /// From metres to pixels.
    transform: Transform,
    blending: ColorSpace,
}

impl Canvas {
    pub fn new(top_left: Vec2, size: UVec2, scale: u32, background: Colour) -> Self {
        let mut pixels = Pixmap::new(size.x.max(1), size.y.max(1)).expect("a picture is not gigapixels wide");
        pixels.fill(color(background));
        let transform = Transform::from_scale(scale as f32, scale as f32).pre_translate(-top_left.x, -top_left.y);
        Self { pixels, transform, blending: ColorSpace::Linear }
    }

    /// From here on, blends amounts of light, as a window does.
    pub fn blend_light(&mut self) {
        self.blending = ColorSpace::Gamma2;
    }

    pub fn draw(&mut self, form: &Form, colour: Colour) -> Option<()> {
        let paint = self.paint(colour);
        let frame = |at: Vec2, along: Vec2| Transform::from_row(along.x, along.y, -along.y, along.x, at.x, at.y);
        match *form {
            Form::Slab { at, along: Vec2::X, half, round: 0.0 } => self.crisp_rect(at - half, at + half, paint),
            Form::Slab { at, along, half, round } => self.fill(rounded(half, round)?, frame(at, along), &paint),
            Form::Oval { at, along, half } => self.fill(oval(half)?, frame(at, along), &paint),
            Form::Glow { at, radius } => self.glow(at, radius, colour),
            Form::Polygon { ref corners } => self.fill(path(corners)?, Transform::identity(), &paint),
            Form::Line { ref points, width } => self.stroke(path(points)?, width, &paint),
        }
    }

    pub fn write(&mut self, label: &Label) -> Option<()> {
        self.fill(font::outline(label)?, Transform::identity(), &self.paint(label.colour))
    }

    fn paint(&self, colour: Colour) -> Paint<'static> {
        let mut paint = Paint { colorspace: self.blending, ..Paint::default() };
        paint.set_color(color(colour));
        paint
    }

    /// Snapped to whole pixels, so that neighbours leave no seam. One thinner than a pixel is fainter instead.
    fn crisp_rect(&mut self, from: Vec2, to: Vec2, mut paint: Paint) -> Option<()> {
        let [from, to] = [from, to].map(|place| self.pixel(place));
        let size = (to.round() - from.round()).max(Vec2::ONE);
        let start = ((from + to - size) / 2.0).round();
        paint.anti_alias = false;
        paint.shader.apply_opacity((to - from).min_element().sqrt().min(1.0));
        self.pixels.fill_rect(Rect::from_xywh(start.x, start.y, size.x, size.y)?, &paint, Transform::identity(), None);
        Some(())
    }

    fn glow(&mut self, at: Vec2, radius: f32, colour: Colour) -> Option<()> {
        let stop = |share: f32| {
            GradientStop::new(share, color(colour.fade((1.0 - share * share * (3.0 - 2.0 * share)).powi(2))))
        };
        let stops = [0.0, 0.12, 0.25, 0.5, 0.62, 0.75, 0.87, 1.0].map(stop).to_vec();
        let Vec2 { x, y } = self.pixel(at);
        let middle = Point { x, y };
        let reach = radius * self.transform.sx;
        let shader = RadialGradient::new(middle, 0.0, middle, reach, stops, SpreadMode::Pad, Transform::identity())?;
        let disc = oval(Vec2::splat(radius))?;
        self.fill(disc, Transform::from_translate(at.x, at.y), &Paint { shader, anti_alias: false, ..Paint::default() })
    }

    // Paths go to pixels first, since tiny-skia's tolerances are in a path's own units.
    fn fill(&mut self, path: Path, frame: Transform, paint: &Paint) -> Option<()> {
        let path = path.transform(self.transform.pre_concat(frame))?;
        // It logs a warning for each path with no area.
        let visible = path.bounds().width().min(path.bounds().height()) > 0.01;
        visible.then(|| self.pixels.fill_path(&path, paint, FillRule::Winding, Transform::identity(), None))
    }

    fn stroke(&mut self, path: Path, width: f32, paint: &Paint) -> Option<()> {
        let stroke = Stroke { width: width * self.transform.sx, line_join: LineJoin::Round, ..Stroke::default() };
        let outline = path.transform(self.transform)?.stroke(&stroke, 1.0)?;
        self.fill(outline, self.transform.invert()?, paint)
    }

    fn pixel(&self, place: Vec2) -> Vec2 {
        place * self.transform.sx + Vec2::new(self.transform.tx, self.transform.ty)
    }
}

fn color(colour: Colour) -> Color {
    let [red, green, blue, alpha] = colour.to_array().map(|part| part.clamp(0.0, 1.0));
    Color::from_rgba(red, green, blue, alpha).unwrap_or(Color::TRANSPARENT)
}

pub(crate) fn path(points: &[Vec2]) -> Option<Path> {
    let (first, rest) = points.split_first()?;
    let mut path = PathBuilder::with_capacity(points.len(), points.len());
    path.move_to(first.x, first.y);
    rest.iter().for_each(|point| path.line_to(point.x, point.y));
    path.finish()
}

fn oval(half: Vec2) -> Option<Path> {
    rounded_by(half, half)
}

fn rounded(half: Vec2, round: f32) -> Option<Path> {
    rounded_by(half, Vec2::splat(round.min(half.min_element())))
}

/// A box about the origin, whose corners are quarters of an ellipse.
fn rounded_by(half: Vec2, radii: Vec2) -> Option<Path> {
    /// How far a cubic's handles reach, to pass for a quarter of a circle.
    const HANDLE: f32 = 0.5523;
    let mut path = PathBuilder::new();
    path.move_to(half.x, 0.0);
    for from in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        let to = from.perp();
        let pivot = (from + to) * (half - radii);
        let [start, first, second, end] =
            [from, from + to * HANDLE, to + from * HANDLE, to].map(|at| pivot + at * radii);
        path.line_to(start.x, start.y);
        path.cubic_to(first.x, first.y, second.x, second.y, end.x, end.y);
    }
    path.close();
    path.finish()
}
