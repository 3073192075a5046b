//! How each effect looks, when a `share` of its life is gone.

use std::f32::consts::TAU;

use glam::Vec2;
use skulk_shared::Map;

use super::{Effect, Kind};
use crate::palette::PAPER;
use crate::pen::Pen;
use crate::plane::{burst, ramp, roll, tile_at};

/// Half the size of a piece of debris.
const CHIP: Vec2 = Vec2::new(0.085, 0.05);

impl Effect {
    pub(super) fn draw(&self, pen: &mut Pen, map: &Map, share: f32) {
        let left = 1.0 - share;
        match self.kind {
            Kind::Wave(ref noise, colour) => {
                let colour = colour.fade(ramp(share, 1.0, 0.5).powi(2) * (0.22 + noise.range * 0.02).min(0.5));
                let radius = noise.range * burst(share * 1.25);
                noise.ring(pen, map, radius, 0.035, colour);
                noise.ring(pen, map, (radius - 0.08).max(0.0), 0.13, colour.fade(0.18));
            }
            Kind::Echo(icon, colour) => {
                icon.draw(&mut pen.here().scaled(0.26), colour.fade(left * 1.5));
                pen.dashed_ring(0.4 + 0.5 * burst(share), 8, 0.035, colour.fade(left * 0.6));
            }
            Kind::Debris { colour, pieces, reach } => {
                if pieces > 10 {
                    let dust = colour.mix(PAPER, 0.5).fade(0.5 * left * left);
                    pen.glow(Vec2::ZERO, reach * (0.4 + 0.5 * burst(share)), dust);
                }
                let seed = tile_at(self.at * 16.0 + self.born * 60.0);
                for piece in 0..pieces {
                    let [far, heading, size, tone] = [0, 1, 2, 3].map(|purpose| roll(seed, piece * 4 + purpose));
                    let flight = burst(share * 2.5) * reach * (0.25 + 0.75 * far);
                    let mut pen =
                        pen.at(Vec2::from_angle(heading * TAU) * flight).turned(flight * 7.0).faded(left * 3.0);
                    pen.slab(Vec2::ZERO, CHIP * (0.6 + size), 0.01, colour.shade(0.8 + 0.4 * tone).inked());
                }
            }
            Kind::Flash(colour, size) => {
                pen.glow(Vec2::ZERO, 1.5 * size, colour.fade(left));
                let mut pen = pen.here().turned(self.born * 40.0).scaled(size * (0.4 + 0.4 * burst(share)));
                pen.star(Vec2::ZERO, 6, [1.0, 0.3 * left], PAPER.fade(left));
            }
            Kind::Slash { facing } => {
                let head = facing + 1.0 - 2.0 * burst(share * 1.5);
                for (radius, tail, width) in [(1.1, 1.0, 0.1), (0.9, 0.6, 0.05)] {
                    pen.arc(radius, [head, tail], width, PAPER.fade(left));
                }
            }
            Kind::Ray { to, colour } => {
                pen.limb(Vec2::ZERO, to - self.at, 0.22 * left, colour.fade(0.4 * left));
                pen.limb(Vec2::ZERO, to - self.at, 0.05, colour.mix(PAPER, 0.5).fade(left));
                pen.star(to - self.at, 4, [0.45 * left, 0.1 * left], PAPER.fade(left * 2.0));
            }
            Kind::Thread { to, colour } => {
                pen.dashes(Vec2::ZERO, (to - self.at) * burst(share * 3.0), 0.0, 0.04, colour.fade(left));
                pen.disc(to - self.at, 0.1, colour.fade(left));
            }
            Kind::Ping(_) | Kind::Shout(..) => {}
        }
    }
}
