//! The hound. It takes its lean and crouch from the same poses as people do.

use glam::{Vec2, vec2};
use skulk_shared::State;

use super::SIDES;
use crate::Colour;
use crate::cast::Animation;
use crate::palette::{DANGER, INK, PAPER};
use crate::pen::Pen;

const COAT: Colour = Colour::hex(0xc98443);
const SADDLE: Colour = Colour::hex(0x45302c);

pub(super) fn draw(pen: &mut Pen, state: State, animation: &Animation, gaze: f32, now: f32) {
    let step = (animation.stride * 2.0).sin() * (animation.pace.length() / 1.5).min(1.0) * 0.14;
    let (wag, tail) = match state {
        State::Rest => (0.1 * now.sin() + 1.3, 0.22),
        State::Escape | State::Wait => (2.2, 0.14),
        _ if state.is_calm() => (0.6 * (now * 9.0).sin(), 0.24),
        _ => (0.1 * (now * 25.0).sin(), 0.3),
    };
    let curl = if state == State::Rest { 0.9 } else { animation.pose.twist * 0.6 + step };
    let mut pen = pen.at((animation.pose.lean * 0.8, 0.0)).scaled(1.0 - 0.08 * animation.pose.crouch);

    for side in SIDES {
        pen.limb((0.1, 0.1 * side), (0.22 + step * side, 0.15 * side), 0.075, COAT.shade(0.85).inked());
    }
    let mut rear = pen.here().turned(-curl * 0.6);
    for side in SIDES {
        rear.limb((-0.25, 0.09 * side), (-0.3 - step * side, 0.17 * side), 0.08, COAT.shade(0.85).inked());
    }
    rear.at((-0.36, 0.0)).turned(wag).limb(Vec2::ZERO, (-tail, 0.0), 0.055, SADDLE.inked());
    trunk(&mut rear);

    let nosing = if matches!(state, State::Search | State::Inspect) { 0.4 * (now * 7.0).sin() } else { 0.0 };
    let baying = matches!(state, State::Howl | State::Alert | State::Chase | State::Attack);
    head(&mut pen.at((0.2, 0.0)).turned(gaze + curl + nosing), baying);
}

pub(super) fn sprawled(pen: &mut Pen) {
    for (x, splay) in [(0.12, 0.1), (0.06, -0.02), (-0.22, 0.02), (-0.28, -0.1)] {
        pen.limb((x, 0.0), (x + splay, 0.32), 0.075, COAT.shade(0.85).inked());
    }
    pen.limb((-0.36, 0.0), (-0.56, 0.1), 0.055, SADDLE.inked());
    trunk(pen);
    head(&mut pen.at((0.2, 0.0)).turned(0.7), false);
}

fn trunk(pen: &mut Pen) {
    pen.oval((-0.2, 0.0), (0.2, 0.135), COAT.inked());
    pen.oval((0.04, 0.0), (0.2, 0.16), COAT.inked());
    pen.oval((-0.1, 0.0), (0.26, 0.1), SADDLE);
}

fn head(pen: &mut Pen, baying: bool) {
    pen.oval(Vec2::ZERO, (0.06, 0.125), DANGER.inked());
    if baying {
        pen.star((0.3, 0.0), 5, [0.105, 0.06], PAPER.inked());
    }
    pen.limb((0.14, 0.0), (0.28, 0.0), 0.105, COAT.shade(0.8).inked());
    pen.oval((0.1, 0.0), (0.115, 0.105), COAT.shade(1.1).inked());
    pen.disc((0.315, 0.0), 0.035, INK);
    for side in SIDES {
        pen.polygon([vec2(0.1, 0.07 * side), vec2(-0.04, 0.18 * side), vec2(0.01, 0.04 * side)], SADDLE.inked());
        pen.disc((0.165, 0.05 * side), 0.018, INK);
    }
}
