//! Thieves and NPCs, seen from above. Each is drawn facing +x, with its right hand at +y.

mod construct;
mod costume;
mod hound;
mod human;
mod pose;

use glam::Vec2;
use skulk_shared::{Known, NpcView, Species, ThiefId};

use crate::cast::Animation;
use crate::palette::{INK, PAPER};
use crate::pen::Pen;
use crate::plane::{ramp, turn};
use crate::{Colour, Placed};
pub(crate) use construct::cell_offset;
use costume::Costume;
pub(crate) use pose::Pose;

/// Actors are drawn a little larger than life, so that they read at a glance.
const STATURE: f32 = 1.25;
/// Left, then right.
const SIDES: [f32; 2] = [-1.0, 1.0];
const GLOOM: Colour = Colour::hex(0x221d44);

/// Dims an actor that stands in the dark, and flashes one that was just hit.
pub(crate) fn lit<'a>(pen: Pen<'a>, animation: &Animation, light: f32, now: f32) -> Pen<'a> {
    match ramp(now - animation.hurt, 0.22, 0.0) {
        0.0 => pen.washed(GLOOM, 0.3 * (1.0 - light)),
        flash => pen.washed(PAPER, flash),
    }
}

/// The pen's origin is where the thief stands.
pub(crate) fn thief(pen: &mut Pen, id: ThiefId, animation: &Animation, facing: f32, now: f32) {
    let gaze = turn(animation.body, facing) * (1.0 - animation.pose.prone);
    human::draw(&mut upright(pen, animation), &Costume::thief(id), animation, gaze, now);
}

pub(crate) fn npc(pen: &mut Pen, npc: &Placed<NpcView>, animation: &Animation, known: &Known, now: f32) {
    let gaze = turn(animation.body, npc.facing);
    match npc.view.species {
        Species::Construct => construct::draw(pen, npc, known, now),
        Species::Hound => hound::draw(&mut upright(pen, animation), npc.view.state, animation, gaze, now),
        species => human::draw(&mut upright(pen, animation), &Costume::of(species), animation, gaze, now),
    }
}

/// An NPC that was knocked out.
pub(crate) fn body(pen: &mut Pen, species: Species) {
    let animation = Animation::new(Vec2::ZERO, 0.0, Pose::SPRAWLED);
    match species {
        Species::Hound => hound::sprawled(&mut pen.here().scaled(STATURE)),
        _ => human::draw(&mut pen.here().scaled(STATURE * 0.9), &Costume::of(species), &animation, 0.0, 0.0),
    }
}

fn upright<'a>(pen: &'a mut Pen, animation: &Animation) -> Pen<'a> {
    for radius in [0.5, 0.42] {
        pen.disc((0.05, 0.11), radius, INK.fade(0.24 * (1.0 - animation.pose.prone)));
    }
    pen.here().turned(animation.body).scaled(STATURE)
}
