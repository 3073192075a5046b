//! The measure and outline of a label's text.

use std::sync::LazyLock;

use glam::Vec2;
use tiny_skia::{Path, PathBuilder, Transform};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use crate::Label;

static FACE: LazyLock<Face> =
    LazyLock::new(|| Face::parse(dejavu::sans_condensed::bold(), 0).expect("the built-in font is sound"));

/// Each glyph, and how far it moves the pen, in the font's units.
fn glyphs(text: &str) -> impl Iterator<Item = (GlyphId, f32)> {
    let glyphs = text.chars().map(|letter| FACE.glyph_index(letter).unwrap_or_default());
    glyphs.map(|glyph| (glyph, FACE.glyph_hor_advance(glyph).unwrap_or_default().into()))
}

/// In ems.
pub(crate) fn width(text: &str) -> f32 {
    glyphs(text).map(|(_, advance)| advance).sum::<f32>() / f32::from(FACE.units_per_em())
}

/// None if the text is blank.
pub(crate) fn outline(label: &Label) -> Option<Path> {
    let mut tracer = Tracer { path: PathBuilder::new(), left: 0.0 };
    for (glyph, advance) in glyphs(&label.text) {
        FACE.outline_glyph(glyph, &mut tracer);
        tracer.left += advance;
    }
    let unit = label.size / f32::from(FACE.units_per_em());
    let start = label.at + Vec2::new(-tracer.left, f32::from(FACE.ascender() + FACE.descender())) * unit / 2.0;
    tracer.path.finish()?.transform(Transform::from_row(unit, 0.0, 0.0, -unit, start.x, start.y))
}

struct Tracer {
    path: PathBuilder,
    left: f32,
}

impl OutlineBuilder for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.left + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.left + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.left + x1, y1, self.left + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.left + x1, y1, self.left + x2, y2, self.left + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
