//! Small pictures that say what colour also says. Each fills a circle of radius 1.

use std::f32::consts::{PI, TAU};

use glam::Vec2;
use skulk_shared::{State, Why};

use crate::Colour;
use crate::palette::INK;
use crate::pen::Pen;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Icon {
    Footprints,
    Sleep,
    Talk,
    Cog,
    Question,
    Horn,
    Exclamation,
    Lens,
    Exclamations,
    Swords,
    Flight,
    Hourglass,
    Eye,
    Scent,
    Sound,
    Cross,
    Sun,
    Moon,
    Leaf,
    Exit,
    Pin,
}

const STROKE: f32 = 0.28;

impl Icon {
    pub fn of_state(state: State) -> Self {
        match state {
            State::Patrol => Self::Footprints,
            State::Rest => Self::Sleep,
            State::Interact => Self::Talk,
            State::Inspect => Self::Cog,
            State::Suspicious => Self::Question,
            State::Howl => Self::Horn,
            State::Alert => Self::Exclamation,
            State::Search => Self::Lens,
            State::Chase => Self::Exclamations,
            State::Attack => Self::Swords,
            State::Escape => Self::Flight,
            State::Wait => Self::Hourglass,
        }
    }

    /// The sense behind a reason, if there is one.
    pub fn of_cause(why: Why) -> Option<Self> {
        match why {
            Why::Saw | Why::LongLook | Why::MeterFull => Some(Self::Eye),
            Why::Smelled => Some(Self::Scent),
            Why::Noise => Some(Self::Sound),
            Why::HeardHowl => Some(Self::Horn),
            Why::Evidence => Some(Self::Lens),
            _ => None,
        }
    }

    pub fn draw(self, pen: &mut Pen, colour: Colour) {
        match self {
            Self::Footprints => {
                for (x, y) in [(-0.4, 0.2), (0.4, -0.3)] {
                    pen.oval((x, y - 0.15), (0.27, 0.42), colour);
                    pen.disc((x, y + 0.55), 0.2, colour);
                }
            }
            Self::Sleep => pen.line([(-0.55, -0.55), (0.5, -0.55), (-0.5, 0.55), (0.55, 0.55)], STROKE, colour),
            Self::Talk => [-0.62, 0.0, 0.62].into_iter().for_each(|x| pen.disc((x, 0.0), 0.23, colour)),
            Self::Cog => {
                (0..4_u8).for_each(|spoke| {
                    pen.here().turned(f32::from(spoke) * PI / 4.0).slab(Vec2::ZERO, (0.88, 0.16), 0.05, colour)
                });
                pen.disc(Vec2::ZERO, 0.64, colour);
                pen.disc(Vec2::ZERO, 0.3, INK.fade(colour.alpha));
            }
            Self::Question => {
                pen.at((0.0, -0.36)).arc(0.4, [PI, PI * 1.5], STROKE, colour);
                pen.limb((0.0, 0.04), (0.0, 0.22), STROKE, colour);
                pen.disc((0.0, 0.72), 0.19, colour);
            }
            Self::Horn => {
                pen.polygon([(-0.85, -0.2), (0.2, -0.7), (0.2, 0.7), (-0.85, 0.2)], colour);
                pen.arc(0.72, [-0.65, 1.3], 0.22, colour);
            }
            Self::Exclamation => exclamation(pen, 0.0, colour),
            Self::Exclamations => [-0.36, 0.36].into_iter().for_each(|x| exclamation(pen, x, colour)),
            Self::Lens => {
                pen.at((-0.18, -0.18)).ring(0.48, 0.22, colour);
                pen.limb((0.25, 0.25), (0.66, 0.66), 0.32, colour);
            }
            Self::Swords => {
                for slant in [-PI / 4.0, PI / 4.0] {
                    let mut sword = pen.here().turned(slant);
                    sword.limb((0.0, -0.85), (0.0, 0.85), 0.24, colour);
                    sword.limb((-0.24, 0.52), (0.24, 0.52), 0.18, colour);
                }
            }
            Self::Flight => {
                [-0.6, 0.05].into_iter().for_each(|x| pen.line([(x, -0.6), (x + 0.55, 0.0), (x, 0.6)], STROKE, colour))
            }
            Self::Hourglass => {
                [-0.75, 0.75].into_iter().for_each(|y| pen.polygon([(-0.58, y), (0.58, y), (0.0, -0.15 * y)], colour))
            }
            Self::Eye => {
                pen.oval(Vec2::ZERO, (0.95, 0.56), colour);
                pen.disc(Vec2::ZERO, 0.42, INK.fade(colour.alpha));
                pen.disc((0.1, -0.1), 0.14, colour);
            }
            Self::Scent => {
                for x in [-0.55, 0.0, 0.55] {
                    pen.line([(x + 0.1, -0.7), (x - 0.12, -0.25), (x + 0.12, 0.25), (x - 0.1, 0.7)], 0.2, colour);
                }
            }
            Self::Sound => [0.3, 0.8, 1.3]
                .into_iter()
                .for_each(|radius| pen.at((-0.7, 0.0)).arc(radius, [-0.7, 1.4], 0.22, colour)),
            Self::Cross => {
                [(0.75, 0.24), (0.24, 0.75)].into_iter().for_each(|half| pen.slab(Vec2::ZERO, half, 0.05, colour))
            }
            Self::Sun => {
                pen.disc(Vec2::ZERO, 0.44, colour);
                (0..8_u8).for_each(|ray| {
                    pen.here().turned(f32::from(ray) * TAU / 8.0).limb((0.7, 0.0), (0.9, 0.0), 0.18, colour)
                });
            }
            Self::Moon => {
                pen.disc(Vec2::ZERO, 0.78, colour);
                pen.disc((0.36, -0.24), 0.62, INK.fade(colour.alpha));
            }
            Self::Leaf => {
                let mut leaf = pen.here().turned(-PI / 4.0);
                leaf.oval(Vec2::ZERO, (0.9, 0.5), colour);
                leaf.limb((-0.9, 0.0), (0.4, 0.0), 0.14, INK.fade(colour.alpha));
            }
            Self::Exit => {
                pen.line([(0.1, -0.65), (-0.6, -0.65), (-0.6, 0.65), (0.1, 0.65)], 0.22, colour);
                pen.polygon([(0.25, -0.42), (0.9, 0.0), (0.25, 0.42)], colour);
                pen.limb((-0.15, 0.0), (0.3, 0.0), 0.24, colour);
            }
            Self::Pin => {
                pen.polygon([(-0.48, 0.0), (0.48, 0.0), (0.0, 0.9)], colour);
                pen.disc((0.0, -0.25), 0.55, colour);
                pen.disc((0.0, -0.25), 0.22, INK.fade(colour.alpha));
            }
        }
    }
}

fn exclamation(pen: &mut Pen, x: f32, colour: Colour) {
    pen.polygon([(x - 0.23, -0.8), (x + 0.23, -0.8), (x + 0.12, 0.3), (x - 0.12, 0.3)], colour);
    pen.disc((x, 0.66), 0.2, colour);
}
