//! What is written over the world: badges, speech, prompts and arrows. Signs keep their size from afar.

mod bark;
mod icon;
pub(crate) mod npcs;
pub(crate) mod thieves;

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, vec2};

use crate::palette::{INK, PAPER};
use crate::pen::Pen;
use crate::plane::burst;
use crate::{Colour, Label, Shape, Viewport, font};
pub(crate) use bark::Bark;
pub(crate) use icon::Icon;

/// The size of text, and half the height of the plate behind it.
const TEXT: f32 = 0.34;
const PLATE: f32 = 0.27;
const BADGE: f32 = 0.3;
/// How far in from each side of the screen an arrow stands, clear of the HUD.
const ARROW_INSET: Vec2 = vec2(0.9, 2.2);

/// What leads the words on a plate.
#[derive(Clone, Copy)]
pub(crate) enum Lead<'a> {
    Nothing,
    Icon(Icon),
    Key(&'a str),
}

pub(crate) struct Signs<'a> {
    shapes: &'a mut Vec<Shape>,
    labels: &'a mut Vec<Label>,
    pub viewport: Viewport,
    /// The middle and half size of each sign so far, which later plates keep clear of.
    taken: Vec<(Vec2, Vec2)>,
}

impl<'a> Signs<'a> {
    pub fn new(shapes: &'a mut Vec<Shape>, labels: &'a mut Vec<Label>, viewport: Viewport) -> Self {
        Self { shapes, labels, viewport, taken: Vec::new() }
    }

    /// A pen in the world's own metres.
    pub fn pen(&mut self) -> Pen<'_> {
        Pen::new(self.shapes)
    }

    /// Draws at a place, in the size of signs.
    pub fn draw(&mut self, at: Vec2, draw: impl FnOnce(&mut Pen)) {
        let size = self.viewport.sign_size;
        draw(&mut self.pen().at(at).scaled(size));
    }

    /// The place that is `offset` from another, in the size of signs.
    pub fn beside(&self, at: Vec2, offset: Vec2) -> Vec2 {
        at + offset * self.viewport.sign_size
    }

    /// Keeps later plates off an actor.
    pub fn keep_clear(&mut self, at: Vec2) {
        self.taken.push((at, Vec2::splat(0.5)));
    }

    /// An icon in a disc. Its rim is filled clockwise to the share `gauge`.
    pub fn badge(&mut self, at: Vec2, size: f32, icon: Icon, colour: Colour, gauge: f32) {
        // Always the same room, so that no plate jumps aside while a badge swells.
        self.taken.push((at, Vec2::splat(BADGE * self.viewport.sign_size)));
        self.draw(at, |pen| {
            let mut pen = pen.here().scaled(BADGE * size).faded(colour.alpha);
            let colour = Colour { alpha: 1.0, ..colour };
            pen.disc(Vec2::ZERO, 1.12, INK);
            pen.disc(Vec2::ZERO, 1.0, colour.mix(INK, if gauge < 1.0 { 0.65 } else { 0.0 }));
            pen.disc(Vec2::ZERO, 0.86, INK);
            if (0.01..1.0).contains(&gauge) {
                pen.arc(0.97, [-FRAC_PI_2, TAU * gauge], 0.3, colour);
            }
            icon.draw(&mut pen.scaled(0.66), colour);
        });
    }

    pub fn text(&mut self, at: Vec2, size: f32, text: &str, colour: Colour) {
        self.labels.push(Label { text: text.to_owned(), at, size: size * self.viewport.sign_size, colour });
    }

    /// Small words on a plain strip.
    pub fn name(&mut self, at: Vec2, text: &str, colour: Colour) {
        const SIZE: f32 = 0.27;
        self.draw(at, |pen| pen.slab(Vec2::ZERO, (font::width(text) * SIZE / 2.0 + 0.12, 0.18), 0.18, INK.fade(0.9)));
        self.text(at, SIZE, text, colour);
    }

    pub fn caption(&mut self, at: Vec2, offset: Vec2, text: &str, colour: Colour) {
        self.plate(at, offset, Lead::Nothing, text, colour);
    }

    /// Words on a dark plate, `offset` from what they are about.
    pub fn plate(&mut self, about: Vec2, offset: Vec2, lead: Lead, text: &str, colour: Colour) {
        if !self.viewport.shows(about, 0.5) {
            return;
        }
        let lead_width = match lead {
            Lead::Nothing => 0.0,
            Lead::Icon(_) => 0.46,
            Lead::Key(key) => (font::width(key) * TEXT + 0.3).max(0.5),
        };
        let half = vec2((font::width(text) * TEXT + lead_width) / 2.0 + 0.18, PLATE);
        let at = self.make_room(about, offset, half * self.viewport.sign_size);
        self.tail(at, half, about, colour);
        let lead_at = vec2(lead_width / 2.0 + 0.08 - half.x, 0.0);
        self.draw(at, |pen| {
            let mut pen = pen.here().faded(colour.alpha);
            pen.slab(Vec2::ZERO, half + 0.025, 0.17, colour.mix(INK, 0.45));
            pen.slab(Vec2::ZERO, half, 0.15, INK);
            match lead {
                Lead::Nothing => {}
                Lead::Icon(icon) => icon.draw(&mut pen.at(lead_at).scaled(0.18), colour),
                Lead::Key(_) => pen.slab(lead_at, (lead_width / 2.0 - 0.03, PLATE - 0.06), 0.08, PAPER),
            }
        });
        if let Lead::Key(key) = lead {
            self.text(self.beside(at, lead_at), TEXT, key, INK);
        }
        self.text(self.beside(at, vec2(lead_width / 2.0, 0.0)), TEXT, text, colour);
    }

    /// Points from the screen's edge at a place beyond it. Gives false, and draws nothing, if the place is on screen.
    pub fn arrow(&mut self, to: Vec2, icon: Icon, colour: Colour, gauge: f32) -> bool {
        if self.viewport.shows(to, 0.0) {
            return false;
        }
        let away = to - self.viewport.centre;
        let room = self.viewport.half() - ARROW_INSET * self.viewport.sign_size;
        let at = self.viewport.centre + away * (room / away.abs()).min_element();
        self.draw(at, |pen| {
            pen.here().turned(away.to_angle()).polygon([(0.3, -0.3), (0.78, 0.0), (0.3, 0.3)], colour.inked());
        });
        self.badge(at, 1.25, icon, colour, gauge);
        true
    }

    pub fn ping(&mut self, at: Vec2, colour: Colour, age: f32, alpha: f32) {
        if self.arrow(at, Icon::Pin, colour.fade(alpha), 1.0) {
            return;
        }
        self.draw(at, |pen| {
            let ripple = (age * 1.2).fract();
            pen.ring(0.2 + 0.9 * burst(ripple), 0.05, colour.fade(alpha * (1.0 - ripple)));
            let drop = 0.45 + 0.8 * (1.0 - burst(age * 4.0)) + 0.05 * (age * 6.0).sin();
            Icon::Pin.draw(&mut pen.at((0.0, -drop)).scaled(0.58), INK.fade(alpha));
            Icon::Pin.draw(&mut pen.at((0.0, -drop)).scaled(0.48), colour.fade(alpha));
        });
    }

    /// A place for a plate that is on screen and covers no other sign: where it is wanted, opposite, or farther off.
    fn make_room(&mut self, about: Vec2, offset: Vec2, half: Vec2) -> Vec2 {
        let room = (self.viewport.half() - half).max(Vec2::ZERO);
        let wanted = [1.0, -1.4, 1.55, -2.0, 2.1, -2.6, 2.7].map(|times| self.beside(about, offset * times));
        let held = |at: Vec2| at.clamp(self.viewport.centre - room, self.viewport.centre + room);
        let is_free = |at: &Vec2| {
            held(*at).y == at.y
                && self.taken.iter().all(|(other, reach)| (held(*at) - *other).abs().cmpge(half + *reach).any())
        };
        let at = held(wanted.into_iter().find(is_free).unwrap_or(wanted[0]));
        self.taken.push((at, half));
        at
    }

    /// A point on the side of a plate that is towards its subject.
    fn tail(&mut self, at: Vec2, half: Vec2, about: Vec2, colour: Colour) {
        let away = (about - at) / self.viewport.sign_size;
        let root = vec2(away.x.clamp(0.25 - half.x.max(0.25), half.x.max(0.25) - 0.25), half.y.copysign(away.y));
        let corners = [root - Vec2::X * 0.13, root + Vec2::X * 0.13, root + (away - root).clamp_length_max(0.2)];
        self.draw(at, |pen| pen.polygon(corners, colour.mix(INK.fade(colour.alpha), 0.45)));
    }
}
