//! Loot, keys and evidence.

use std::f32::consts::TAU;

use glam::Vec2;
use skulk_shared::{ItemKind, Tile};

use crate::palette::{BRICK, DANGER, EVIDENCE, GOLD, ICE, INK, PAPER, SAFE};
use crate::pen::Pen;
use crate::plane::{pick, roll};
use crate::{Colour, actors};

/// What marks an item on the blueprint.
pub(crate) fn colour(kind: ItemKind) -> Colour {
    if kind.is_evidence() { EVIDENCE } else { GOLD }
}

/// `seed` picks among the looks of its kind.
pub(crate) fn draw(pen: &mut Pen, kind: ItemKind, seed: Tile) {
    match kind {
        ItemKind::Loot => pick(&[gem as fn(&mut Pen), crown, sack], roll(seed, 0))(pen),
        ItemKind::Key => key(&mut pen.here().turned(-0.6)),
        ItemKind::Evidence => dossier(&mut pen.here().turned(roll(seed, 0) - 0.5)),
        ItemKind::Body(species) => actors::body(pen, species),
        ItemKind::Rubble => rubble(pen, seed),
    }
}

/// What draws the eye to an item that lies on the floor, whatever the light.
pub(crate) fn halo(pen: &mut Pen, kind: ItemKind, now: f32) {
    if kind.is_evidence() {
        let radius = if matches!(kind, ItemKind::Body(_)) { 0.95 } else { 0.55 };
        pen.here().turned(now * 0.4).dashed_ring(radius, 10, 0.035, EVIDENCE.fade(0.7));
    } else {
        pen.glow(Vec2::ZERO, 1.3, GOLD.fade(0.6 + 0.15 * (now * 3.0).sin()));
        pen.oval((0.0, 0.27), (0.27, 0.08), INK.fade(0.45));
    }
}

pub(crate) fn twinkle(pen: &mut Pen, seed: Tile, now: f32) {
    let beat = now * 0.9 + roll(seed, 1);
    let at = Vec2::from_angle(roll(seed, beat as i32) * TAU) * 0.25;
    let size = (beat.fract() * TAU).sin().max(0.0);
    pen.at(at).scaled(size).star(Vec2::ZERO, 4, [0.2, 0.04], PAPER.fade(size * 4.0));
}

fn gem(pen: &mut Pen) {
    pen.polygon([(-0.18, -0.22), (0.18, -0.22), (0.32, -0.05), (0.0, 0.3), (-0.32, -0.05)], ICE.shade(0.8).inked());
    pen.polygon([(-0.18, -0.22), (0.18, -0.22), (0.32, -0.05), (-0.32, -0.05)], ICE);
    pen.polygon([(0.0, -0.22), (0.13, -0.05), (0.0, 0.3), (-0.13, -0.05)], ICE.mix(PAPER, 0.7));
}

fn crown(pen: &mut Pen) {
    for x in [-0.28, 0.28, 0.0] {
        let tip = (x, if x == 0.0 { -0.26 } else { -0.17 });
        pen.polygon([(x * 0.4 - 0.13, 0.16), tip, (x * 0.4 + 0.13, 0.16)], GOLD.inked());
        pen.disc(tip, 0.045, PAPER.inked());
    }
    pen.slab((0.0, 0.17), (0.26, 0.065), 0.03, GOLD.shade(0.88).inked());
    [(-0.15, SAFE), (0.0, DANGER), (0.15, SAFE)].into_iter().for_each(|(x, jewel)| pen.disc((x, 0.17), 0.04, jewel));
}

fn sack(pen: &mut Pen) {
    const HESSIAN: Colour = Colour::hex(0xf0cf8a);
    pen.polygon([(-0.14, -0.3), (0.14, -0.3), (0.0, -0.05)], HESSIAN.shade(0.85).inked());
    pen.oval((0.0, 0.07), (0.26, 0.22), HESSIAN.inked());
    pen.limb((-0.07, -0.16), (0.07, -0.16), 0.05, DANGER.shade(0.75));
    let dollar = [(0.07, -0.01), (-0.02, -0.03), (-0.07, 0.03), (0.07, 0.11), (0.02, 0.17), (-0.07, 0.15)];
    pen.line(dollar, 0.04, SAFE.shade(0.4));
    pen.limb((0.0, -0.07), (0.0, 0.21), 0.025, SAFE.shade(0.4));
    pen.oval((0.26, 0.24), (0.085, 0.055), GOLD.inked());
}

pub(crate) fn key(pen: &mut Pen) {
    [0.17, 0.27].into_iter().for_each(|x| pen.limb((x, 0.0), (x, 0.11), 0.05, GOLD.inked()));
    pen.limb((-0.1, 0.0), (0.29, 0.0), 0.06, GOLD.inked());
    pen.disc((-0.18, 0.0), 0.13, GOLD.inked());
    pen.disc((-0.18, 0.0), 0.055, INK);
}

fn dossier(pen: &mut Pen) {
    const MANILA: Colour = Colour::hex(0xe3b968);
    pen.at((0.03, -0.06)).turned(0.2).slab(Vec2::ZERO, (0.23, 0.19), 0.01, PAPER.inked());
    pen.slab((0.0, 0.03), (0.28, 0.19), 0.03, MANILA.inked());
    pen.limb((-0.2, -0.06), (0.0, -0.06), 0.035, MANILA.shade(0.5));
    pen.limb((-0.2, 0.02), (-0.07, 0.02), 0.035, MANILA.shade(0.5));
    pen.star((0.12, 0.08), 7, [0.115, 0.075], DANGER.shade(0.8));
}

fn rubble(pen: &mut Pen, seed: Tile) {
    for index in 0..6 {
        let mut lump = pen.here().turned((roll(seed, 0) + index as f32 * 0.382) * TAU);
        let clay = if index % 3 == 0 { Colour::hex(0xa89c8e) } else { BRICK }.shade(0.8 + 0.3 * roll(seed, index));
        lump.at((0.34 - 0.055 * index as f32, 0.0)).turned(index as f32).slab(
            Vec2::ZERO,
            (0.12, 0.07),
            0.02,
            clay.inked(),
        );
    }
}
