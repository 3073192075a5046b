//! The one body that every person has: feet, arms, shoulders and a head, in a costume.

use glam::{Vec2, vec2};

use super::SIDES;
use super::costume::Costume;
use crate::Colour;
use crate::cast::Animation;
use crate::pen::Pen;

const SHOE: Colour = Colour::hex(0x3a3040);

/// `gaze` is the turn of the head from the shoulders.
pub(super) fn draw(pen: &mut Pen, costume: &Costume, animation: &Animation, gaze: f32, now: f32) {
    let pose = animation.pose;
    let mut pen = pen.here().scaled(1.0 - 0.08 * pose.crouch);
    let pace = Vec2::from_angle(-animation.body).rotate(animation.pace);
    let vigour = (pace.length() / 1.2).min(1.0) * (0.2 + 0.03 * pace.length().min(6.0));
    let step = animation.stride.sin() * vigour;

    let chest = vec2(pose.lean + 0.2 * pose.prone, 0.0);
    let hips = vec2(-0.22 * pose.prone, 0.0);
    let twist = pose.twist + step * pose.swing * 0.8;

    for (foot, side) in pose.feet.into_iter().zip(SIDES) {
        let foot = foot + pace.normalize_or_zero() * (step * side - vigour * 0.4);
        pen.limb(hips + vec2(0.0, 0.1 * side), foot, 0.15, costume.trousers().inked());
        pen.oval(foot + vec2(0.04 - 0.1 * pose.prone, 0.0), (0.115, 0.07), SHOE.inked());
    }
    if pose.prone > 0.05 {
        costume.back(&mut pen, hips, chest);
    }

    for (hand, side) in pose.hands.into_iter().zip(SIDES) {
        let shoulder = chest + Vec2::from_angle(twist).rotate(vec2(0.0, 0.24 * costume.build * side));
        let hand = hand * vec2(1.0, costume.build) - vec2(step * side * pose.swing, 0.0);
        let elbow = shoulder.midpoint(hand) + vec2(-0.03, 0.05 * side);
        pen.limb(elbow, hand, 0.11, costume.coat.shade(0.85).inked());
        pen.limb(shoulder, elbow, 0.135, costume.coat.shade(0.92).inked());
        if side > 0.0 && pose.prone < 0.5 {
            costume.tool(&mut pen.at(hand).turned(pose.wrist), pose.armed);
        }
        pen.disc(hand, 0.062, costume.skin.inked());
    }

    costume.shoulders(&mut pen.at(chest).turned(twist));
    let neck = chest + vec2(0.035 + 0.4 * pose.lean + 0.2 * pose.prone, 0.0);
    costume.scarf(&mut pen.at(neck), pace, now);
    costume.head(&mut pen.at(neck).turned(gaze + pose.glance));
}
