//! The rings that show where a noise is heard.

use std::f32::consts::TAU;

use glam::Vec2;
use skulk_shared::paths::Flood;
use skulk_shared::{Earshot, Map, Metres, Point};

use crate::Colour;
use crate::pen::Pen;
use crate::plane::{FARTHEST, place, point};

/// A ring is judged this far inside itself, so that rounding does not break up the one at the full range.
const INSET: f32 = 0.002;

pub(crate) struct Ripples {
    earshot: Earshot,
    pub range: f32,
    flood: Flood,
}

impl Ripples {
    pub fn of(map: &Map, at: Point, range: Metres) -> Self {
        let earshot = Earshot { at, range: range.clamp(Metres::ZERO, FARTHEST) };
        let mut flood = Flood::default();
        earshot.spread(map, &mut flood);
        Self { earshot, range: earshot.range.to_f32(), flood }
    }

    /// The parts of a ring that lie where the noise is heard. The pen's origin is at the noise.
    pub fn ring(&self, pen: &mut Pen, map: &Map, radius: f32, width: f32, colour: Colour) {
        let steps = (radius * 16.0).clamp(24.0, 200.0) as u32;
        let ring: Vec<_> =
            (0..=steps).map(|step| Vec2::from_angle(TAU * step as f32 / steps as f32) * radius).collect();
        let arcs = ring.split(|offset| !self.is_heard(map, offset.move_towards(Vec2::ZERO, INSET)));
        arcs.filter(|arc| arc.len() > 3).for_each(|arc| pen.line(arc.iter().copied(), width, colour));
    }

    fn is_heard(&self, map: &Map, offset: Vec2) -> bool {
        let listener = point(place(self.earshot.at) + offset);
        self.earshot.distance_to(map, listener, |tile| self.flood.cost(tile)).is_some()
    }
}
