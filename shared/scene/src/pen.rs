//! Draws shapes in a thing's own coordinates. One drawing serves in colour, in the dark and as a chalk outline.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::palette::INK;
use crate::{Colour, Form, Shape, Shown};

/// The width of an outline.
const OUTLINE: f32 = 0.028;

/// A fill, with or without an outline. In chalk, only what has an outline is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Paint {
    fill: Colour,
    outlined: bool,
}

impl From<Colour> for Paint {
    fn from(fill: Colour) -> Self {
        Self { fill, outlined: false }
    }
}

impl Colour {
    pub(crate) const fn inked(self) -> Paint {
        Paint { fill: self, outlined: true }
    }
}

#[derive(Clone, Copy)]
enum Medium {
    /// Fills go a share of the way to another colour.
    Colour {
        wash: Colour,
        share: f32,
    },
    Chalk {
        line: Colour,
        paper: Colour,
    },
}

pub(crate) struct Pen<'a> {
    shapes: &'a mut Vec<Shape>,
    origin: Vec2,
    along: Vec2,
    size: f32,
    alpha: f32,
    shown: Shown,
    medium: Medium,
}

impl<'a> Pen<'a> {
    pub fn new(shapes: &'a mut Vec<Shape>) -> Self {
        let medium = Medium::Colour { wash: INK, share: 0.0 };
        Self { shapes, origin: Vec2::ZERO, along: Vec2::X, size: 1.0, alpha: 1.0, shown: Shown::Always, medium }
    }

    /// A pen whose origin is at a place of this one's.
    pub fn at(&mut self, at: impl Into<Vec2>) -> Pen<'_> {
        let origin = self.locate(at);
        let Self { along, size, alpha, shown, medium, .. } = *self;
        Pen { shapes: self.shapes, origin, along, size, alpha, shown, medium }
    }

    /// A copy, to be changed for a few strokes.
    pub fn here(&mut self) -> Pen<'_> {
        self.at(Vec2::ZERO)
    }

    pub fn turned(self, angle: f32) -> Self {
        Self { along: self.along.rotate(Vec2::from_angle(angle)), ..self }
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self { size: self.size * factor, ..self }
    }

    pub fn faded(self, share: f32) -> Self {
        Self { alpha: self.alpha * share, ..self }
    }

    pub fn shown(self, shown: Shown) -> Self {
        Self { shown, ..self }
    }

    pub fn washed(self, wash: Colour, share: f32) -> Self {
        Self { medium: Medium::Colour { wash, share }, ..self }
    }

    pub fn chalk(self, line: Colour, paper: Colour) -> Self {
        Self { medium: Medium::Chalk { line, paper }, ..self }
    }

    pub fn slab(&mut self, at: impl Into<Vec2>, half: impl Into<Vec2>, round: f32, paint: impl Into<Paint>) {
        let at = self.locate(at);
        let along = self.along;
        let half = half.into() * self.size;
        let round = round * self.size;
        self.paint(paint.into(), |rim| Form::Slab { at, along, half: half + rim, round: round + rim });
    }

    /// A sharp box from one corner to the other.
    pub fn rect(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>, paint: impl Into<Paint>) {
        let (from, to) = (from.into(), to.into());
        self.slab(from.midpoint(to), (to - from).abs() / 2.0, 0.0, paint);
    }

    /// A straight stroke with round ends.
    pub fn limb(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>, width: f32, paint: impl Into<Paint>) {
        let (from, to) = (from.into(), to.into());
        let half = Vec2::new(from.distance(to) + width, width) / 2.0;
        self.at(from.midpoint(to)).turned((to - from).to_angle()).slab(Vec2::ZERO, half, width / 2.0, paint);
    }

    pub fn oval(&mut self, at: impl Into<Vec2>, half: impl Into<Vec2>, paint: impl Into<Paint>) {
        let at = self.locate(at);
        let along = self.along;
        let half = half.into() * self.size;
        self.paint(paint.into(), |rim| Form::Oval { at, along, half: half + rim });
    }

    pub fn disc(&mut self, at: impl Into<Vec2>, radius: f32, paint: impl Into<Paint>) {
        self.oval(at, Vec2::splat(radius), paint);
    }

    pub fn glow(&mut self, at: impl Into<Vec2>, radius: f32, colour: Colour) {
        let at = self.locate(at);
        let radius = radius * self.size;
        self.paint(colour.into(), |_| Form::Glow { at, radius });
    }

    pub fn polygon(&mut self, corners: impl IntoIterator<Item = impl Into<Vec2>>, paint: impl Into<Paint>) {
        let corners: Vec<_> = corners.into_iter().map(|corner| self.locate(corner)).collect();
        self.paint(paint.into(), |rim| {
            if rim == 0.0 {
                return Form::Polygon { corners: corners.clone() };
            }
            // Starts half way along a side, so that every corner is joined.
            let start = corners[0].midpoint(corners[corners.len() - 1]);
            Form::Line { points: [&[start], &corners[..], &[start]].concat(), width: rim * 2.0 }
        });
    }

    /// A polygon whose corners lie in turn at two distances from its middle.
    pub fn star(&mut self, at: impl Into<Vec2>, points: u32, radii: [f32; 2], paint: impl Into<Paint>) {
        let at = at.into();
        let step = TAU / (2 * points) as f32;
        let corner = |index: u32| at + Vec2::from_angle(step * index as f32) * radii[index as usize % 2];
        self.polygon((0..2 * points).map(corner), paint);
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = impl Into<Vec2>>, width: f32, paint: impl Into<Paint>) {
        let points: Vec<_> = points.into_iter().map(|point| self.locate(point)).collect();
        let width = width * self.size;
        if points.len() > 1 {
            self.paint(paint.into(), |rim| Form::Line { points: points.clone(), width: width + rim * 2.0 });
        }
    }

    /// Part of a circle, from an angle and through a `sweep`.
    pub fn arc(&mut self, radius: f32, [from, sweep]: [f32; 2], width: f32, paint: impl Into<Paint>) {
        let steps = (sweep.abs() * (radius * self.size).sqrt().max(0.5) * 7.0).ceil().max(1.0);
        let point = |step: u32| Vec2::from_angle(from + sweep * step as f32 / steps) * radius;
        self.line((0..=steps as u32).map(point), width, paint);
    }

    pub fn ring(&mut self, radius: f32, width: f32, paint: impl Into<Paint>) {
        self.arc(radius, [0.0, TAU], width, paint);
    }

    pub fn dashed_ring(&mut self, radius: f32, dashes: u32, width: f32, paint: impl Into<Paint> + Copy) {
        let step = TAU / dashes as f32;
        for dash in 0..dashes {
            self.arc(radius, [step * dash as f32, step * 0.55], width, paint);
        }
    }

    /// Dashes that creep forward as `shift` grows, by one dash for each 1.
    pub fn dashes(&mut self, from: Vec2, to: Vec2, shift: f32, width: f32, paint: impl Into<Paint> + Copy) {
        const MOST: f32 = 200.0;
        let along = (to - from).normalize_or_zero();
        let length = from.distance(to);
        let period = (width * 7.0).max(length / MOST);
        let starts = (0..).map(|dash| (dash as f32 + shift.fract()) * period);
        for start in starts.take_while(|start| *start < length) {
            self.limb(from + along * start, from + along * (start + period * 0.4).min(length), width, paint);
        }
    }

    fn locate(&self, at: impl Into<Vec2>) -> Vec2 {
        self.origin + self.along.rotate(at.into()) * self.size
    }

    /// `form` gives the shape with a rim of some width round it.
    fn paint(&mut self, Paint { fill, outlined }: Paint, form: impl Fn(f32) -> Form) {
        let (line, fill) = match self.medium {
            Medium::Colour { wash, share } => (INK.fade(fill.alpha), fill.mix(wash.fade(fill.alpha), share)),
            Medium::Chalk { line, paper } if outlined => (line, paper),
            Medium::Chalk { .. } => return,
        };
        let layers = [(line, OUTLINE * self.size), (fill, 0.0)];
        for (colour, rim) in layers.into_iter().skip(usize::from(!outlined)) {
            let colour = colour.fade(self.alpha);
            if colour.alpha > 0.0 {
                self.shapes.push(Shape { form: form(rim), colour, shown: self.shown });
            }
        }
    }
}
