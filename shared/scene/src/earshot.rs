//! Where a noise carries: round corners, and less far through a shut door.

use std::f32::consts::TAU;

use glam::Vec2;
use skulk_shared::paths::Flood;
use skulk_shared::{Barrier, Map, Metres, Point};

use crate::Colour;
use crate::pen::Pen;
use crate::plane::{FARTHEST, place, tile_at};

pub(crate) struct Earshot {
    at: Vec2,
    pub range: f32,
    heard: Flood,
}

impl Earshot {
    pub fn of(map: &Map, at: Point, range: Metres) -> Self {
        let (range, mut heard) = (range.clamp(Metres::ZERO, FARTHEST), Flood::default());
        let toll = |tile| {
            let muffle = if map.is_shut_door(tile) { map.tuning().door_muffle } else { Metres::ZERO };
            (!map.blocks(Barrier::Way, tile)).then_some(muffle)
        };
        // A tile's centre may be out of range while a ring still crosses its near side.
        heard.spread(map.plan().terrain.area(), at.tile(), range + Metres::ONE, toll);
        Self { at: place(at), range: range.to_f32(), heard }
    }

    /// The parts of a ring that lie where the noise is heard. The pen's origin is at the noise.
    pub fn ring(&self, pen: &mut Pen, radius: f32, width: f32, colour: Colour) {
        let steps = (radius * 16.0).clamp(24.0, 200.0) as u32;
        let ring: Vec<_> =
            (0..=steps).map(|step| Vec2::from_angle(TAU * step as f32 / steps as f32) * radius).collect();
        let arcs = ring.split(|offset| self.heard.cost(tile_at(self.at + *offset)).is_none());
        arcs.filter(|arc| arc.len() > 3).for_each(|arc| pen.line(arc.iter().copied(), width, colour));
    }
}
