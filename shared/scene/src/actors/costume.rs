//! What tells one kind of person from another, by outline as well as by colour.

use glam::{Vec2, vec2};
use skulk_shared::{Species, ThiefId};

use super::SIDES;
use crate::Colour;
use crate::palette::{self, DANGER, EVIDENCE, GOLD, ICE, INK, PAPER};
use crate::pen::Pen;

const STEEL: Colour = Colour::hex(0xbcc7d6);
const LEATHER: Colour = Colour::hex(0x6b4429);

#[derive(Clone, Copy)]
enum Outfit {
    /// A striped jersey, a mask, and a cap and scarf in the player's colour.
    Thief(Colour),
    /// A peaked cap, epaulettes and a torch.
    Guard,
    /// Plate armour, a plume and a halberd.
    Sentry,
    /// Spiked shoulders, a crest and a club.
    Brute,
    /// Narrow, under a helmet that is too big, with a hand bell.
    Coward,
    /// A trench coat, a fedora and a lens.
    Inspector,
}

pub(super) struct Costume {
    outfit: Outfit,
    pub coat: Colour,
    pub skin: Colour,
    /// The breadth of its shoulders.
    pub build: f32,
}

impl Costume {
    pub fn thief(id: ThiefId) -> Self {
        let skin = Colour::hex([0xf4c9a0, 0xb97c52, 0xe3ac7c, 0x8f5c3c][id.index() % 4]);
        Self { outfit: Outfit::Thief(palette::thief(id)), coat: Colour::hex(0xf2eee4), skin, build: 1.02 }
    }

    pub fn of(species: Species) -> Self {
        let (outfit, coat, skin, build) = match species {
            Species::Sentry => (Outfit::Sentry, 0x7b879c, 0xbcc7d6, 1.08),
            Species::Aggressive => (Outfit::Brute, 0xc72f38, 0xe8ab80, 1.25),
            Species::Coward => (Outfit::Coward, 0xe6bd3e, 0xf7d9bb, 0.8),
            Species::Inspector => (Outfit::Inspector, 0xe0c9a0, 0xd9a172, 1.0),
            Species::Guard | Species::Hound | Species::Construct => (Outfit::Guard, 0x3f6fd6, 0xeebb90, 1.02),
        };
        Self { outfit, coat: Colour::hex(coat), skin: Colour::hex(skin), build }
    }

    pub fn trousers(&self) -> Colour {
        if let Outfit::Thief(_) = self.outfit { Colour::hex(0x3d3a58) } else { self.coat.shade(0.55) }
    }

    /// It shows only when lying down.
    pub fn back(&self, pen: &mut Pen, hips: Vec2, chest: Vec2) {
        let half = vec2(0.0, 0.19 * self.build);
        pen.limb(hips, chest, half.y * 2.0, self.coat.shade(0.9).inked());
        let (bands, colour): (&[f32], _) =
            if let Outfit::Thief(_) = self.outfit { (&[0.0, 0.24, 0.48], INK) } else { (&[0.0], LEATHER) };
        for band in bands.iter().map(|share| hips.lerp(chest, *share)) {
            pen.line([band - half, band + half], 0.05, colour);
        }
    }

    pub fn shoulders(&self, pen: &mut Pen) {
        let breadth = 0.31 * self.build;
        if let Outfit::Inspector = self.outfit {
            pen.polygon(
                [(0.0, -0.3), (-0.32, -0.26), (-0.27, 0.0), (-0.32, 0.26), (0.0, 0.3)],
                self.coat.shade(0.8).inked(),
            );
        }
        pen.slab(Vec2::ZERO, (0.15 * self.build.max(1.0), breadth), 0.15, self.coat.inked());
        for side in SIDES {
            let mut pen = pen.at((0.0, (breadth - 0.07) * side));
            match self.outfit {
                Outfit::Thief(_) => {
                    pen.limb((-0.085, 0.005 * side), (0.085, 0.005 * side), 0.05, INK);
                    pen.limb((-0.125, -0.095 * side), (0.125, -0.095 * side), 0.05, INK);
                }
                Outfit::Guard => pen.slab(Vec2::ZERO, (0.05, 0.065), 0.02, GOLD),
                Outfit::Sentry => {
                    pen.oval(Vec2::ZERO, (0.15, 0.125), STEEL.inked());
                    pen.oval((-0.02, 0.02 * side), (0.075, 0.045), PAPER);
                }
                Outfit::Brute => {
                    pen.star((0.0, 0.02 * side), 6, [0.19, 0.1], STEEL.inked());
                    pen.disc((0.0, 0.02 * side), 0.11, Colour::hex(0x413848).inked());
                }
                Outfit::Coward | Outfit::Inspector => pen.limb((-0.09, 0.0), (0.09, 0.0), 0.04, LEATHER),
            }
        }
    }

    /// It streams out against `pace`.
    pub fn scarf(&self, pen: &mut Pen, pace: Vec2, now: f32) {
        let Outfit::Thief(colour) = self.outfit else { return };
        let speed = pace.length().min(5.0);
        for (side, length) in [(-1.0, 0.09), (1.0, 0.12)] {
            let trail = (vec2(-1.0, 0.3 * side) - pace * 0.6).normalize_or(Vec2::NEG_X);
            let knot = |index: u8| {
                let along = f32::from(index);
                let flutter = (now * 13.0 - along * 1.3 + side).sin() * along * 0.004 * (0.5 + speed);
                trail * along * (length + 0.012 * speed) + trail.perp() * flutter
            };
            pen.line((0..5).map(knot), 0.07, colour.shade(0.88 + 0.08 * side).inked());
        }
    }

    pub fn head(&self, pen: &mut Pen) {
        pen.disc((0.17, 0.0), 0.035, self.skin.inked());
        pen.disc((0.015, 0.0), 0.155, self.skin.inked());
        match self.outfit {
            Outfit::Thief(colour) => {
                pen.oval((0.055, 0.0), (0.095, 0.16), INK);
                SIDES.into_iter().for_each(|side| pen.oval((0.112, 0.058 * side), (0.026, 0.036), PAPER));
                pen.oval((-0.06, 0.0), (0.125, 0.15), colour.inked());
                pen.oval((-0.085, 0.0), (0.08, 0.105), colour.shade(0.78));
                pen.disc((-0.1, 0.0), 0.048, colour.mix(PAPER, 0.65));
            }
            Outfit::Guard => {
                pen.oval((0.11, 0.0), (0.13, 0.135), Colour::hex(0x232a4a).inked());
                pen.oval((-0.02, 0.0), (0.16, 0.17), self.coat.shade(0.6).inked());
                pen.oval((-0.04, 0.0), (0.125, 0.145), self.coat.mix(PAPER, 0.55));
                pen.star((0.085, 0.0), 4, [0.06, 0.03], GOLD);
            }
            Outfit::Sentry => {
                pen.polygon([(0.05, -0.14), (0.26, 0.0), (0.05, 0.14)], STEEL.shade(0.8).inked());
                pen.disc(Vec2::ZERO, 0.15, STEEL.inked());
                pen.arc(0.11, [-0.9, 1.8], 0.035, INK);
                pen.oval((-0.17, 0.0), (0.21, 0.065), DANGER.inked());
            }
            Outfit::Brute => {
                SIDES.into_iter().for_each(|side| pen.limb((0.135, 0.03 * side), (0.085, 0.1 * side), 0.035, INK));
                pen.polygon([(0.1, 0.0), (0.0, 0.05), (-0.26, 0.0), (0.0, -0.05)], Colour::hex(0xff7a2e).inked());
            }
            Outfit::Coward => {
                pen.disc((-0.04, 0.0), 0.2, Colour::hex(0xe9e6d6).inked());
                pen.disc((-0.04, 0.0), 0.115, Colour::hex(0xc9c6b0).inked());
                pen.oval((-0.06, -0.03), (0.05, 0.035), PAPER);
            }
            Outfit::Inspector => {
                let felt = Colour::hex(0x64506e);
                pen.oval((0.02, 0.0), (0.27, 0.22), felt.inked());
                pen.oval(Vec2::ZERO, (0.17, 0.135), EVIDENCE);
                pen.oval((-0.01, 0.0), (0.135, 0.1), felt.shade(1.25).inked());
                pen.limb((-0.07, 0.0), (0.07, 0.0), 0.035, felt.shade(0.6));
            }
        }
    }

    /// What is in the right hand, which is at the origin.
    pub fn tool(&self, pen: &mut Pen, armed: f32) {
        match self.outfit {
            Outfit::Thief(_) if armed < 0.3 => {}
            Outfit::Thief(_) => {
                pen.line([(0.14, -0.23), (0.26, -0.04), (0.14, 0.15)], 0.04, STEEL.inked());
                pen.limb((0.0, -0.04), (0.32, -0.04), 0.06, LEATHER.inked());
            }
            Outfit::Guard => {
                pen.limb((-0.06, 0.0), (0.18, 0.0), 0.06, STEEL.shade(0.45).inked());
                pen.slab((0.21, 0.0), (0.035, 0.055), 0.015, PAPER.inked());
            }
            Outfit::Sentry => {
                pen.limb((-0.45, 0.0), (0.32, 0.0), 0.04, LEATHER.inked());
                pen.polygon([(0.16, 0.0), (0.11, 0.15), (0.31, 0.15), (0.27, 0.0)], STEEL.inked());
                pen.polygon([(0.28, 0.0), (0.34, 0.05), (0.5, 0.0), (0.34, -0.05)], PAPER.inked());
            }
            Outfit::Brute => {
                pen.star((0.33, 0.0), 5, [0.13, 0.06], STEEL.inked());
                pen.polygon(
                    [(-0.08, -0.025), (0.38, -0.065), (0.42, 0.0), (0.38, 0.065), (-0.08, 0.025)],
                    LEATHER.shade(1.3).inked(),
                );
            }
            Outfit::Coward => pen.polygon([(0.04, -0.035), (0.2, -0.095), (0.2, 0.095), (0.04, 0.035)], GOLD.inked()),
            Outfit::Inspector => {
                pen.limb(Vec2::ZERO, (0.14, 0.0), 0.04, LEATHER.inked());
                pen.disc((0.22, 0.0), 0.105, GOLD.inked());
                pen.disc((0.22, 0.0), 0.075, ICE);
            }
        }
    }
}
