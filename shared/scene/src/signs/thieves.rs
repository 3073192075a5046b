//! What a player needs to know of their own thief and their team.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, vec2};
use skulk_shared::{Fraction, Goal, Interaction, Map, Posture, ThiefView};

use super::{Icon, Lead, Signs};
use crate::actors::{self, Pose};
use crate::cast::Animation;
use crate::earshot::Ripples;
use crate::ground::back_to_wall;
use crate::palette::{self, CHALK, DANGER, GOLD, INK, PAPER, SAFE};
use crate::pen::Pen;
use crate::plane::{centre, place, point, tile_at};
use crate::{Moment, Placed};

const RING: f32 = 0.7;
/// With signs this much enlarged, a thief is hard to find without a mark.
const FAR: f32 = 2.0;
/// From this much light, a thief counts as lit.
const LIT: Fraction = Fraction::new(0.7);

/// What is marked on the floor for a thief: a ring in their colour, and a ghost where guards last saw them.
pub(crate) fn underfoot(pen: &mut Pen, thief: &Placed<ThiefView>, is_own: bool, now: f32) {
    let (view, colour) = (&thief.view, palette::thief(thief.view.id));
    if let Some(ghost) = view.ghost.map(place) {
        let mut pen = pen.at(ghost);
        pen.here().turned(-now * 0.6).dashed_ring(RING, 10, 0.04, PAPER.fade(0.6));
        Icon::Eye.draw(&mut pen.at((0.0, -RING)).scaled(0.2), PAPER.fade(0.8));
        let mut pen = pen.washed(CHALK, 0.6).faded(0.4);
        actors::thief(&mut pen, view.id, &Animation::new(ghost, FRAC_PI_2, Pose::TIPTOE), FRAC_PI_2, 0.0);
    }
    let mut pen = pen.at(thief.at);
    pen.ring(RING, if is_own { 0.045 } else { 0.03 }, colour.fade(if is_own { 0.75 } else { 0.45 }));
    if is_own && view.motion.posture != Posture::Down {
        pen.here().turned(thief.facing).polygon([(RING, -0.14), (RING + 0.22, 0.0), (RING, 0.14)], colour);
    }
    if is_own && view.motion.fatigue > Fraction::ZERO {
        let breath = view.motion.fatigue.rest().to_f32();
        pen.arc(RING + 0.15, [PI * 0.75, PI * 0.5], 0.1, INK.fade(0.6));
        if view.motion.winded {
            pen.dashed_ring(RING + 0.15, 16, 0.04, DANGER.fade(0.5 + 0.4 * (now * 9.0).sin()));
        }
        pen.arc(RING + 0.15, [PI * 0.75, PI * 0.5 * breath], 0.08, if view.motion.winded { DANGER } else { PAPER });
    }
}

/// A pair of eyes at the vent of the locker that hides a thief.
pub(crate) fn peeping(pen: &mut Pen, thief: &Placed<ThiefView>, map: &Map, now: f32) {
    let locker = tile_at(thief.at);
    let mut pen = pen.at(centre(locker)).turned(back_to_wall(map, locker));
    pen.slab((0.05, 0.0), (0.12, 0.28), 0.08, INK);
    for y in [-0.12, 0.12] {
        pen.oval((0.05, y), (if now % 3.0 < 0.12 { 0.015 } else { 0.075 }, 0.085), PAPER);
        pen.disc((0.07, y + 0.035 * (now * 1.3).sin()), 0.04, INK);
    }
}

/// A teammate's name, and a call for help from anyone who is down.
pub(crate) fn tag(signs: &mut Signs, thief: &Placed<ThiefView>, name: Option<&str>, now: f32) {
    let colour = palette::thief(thief.view.id);
    if thief.view.motion.posture == Posture::Down && !signs.arrow(thief.at, Icon::Cross, colour, 1.0) {
        signs.badge(signs.beside(thief.at, vec2(0.0, -0.95)), 1.0 + 0.08 * (now * 5.0).sin(), Icon::Cross, colour, 1.0);
    }
    if signs.viewport.sign_size > FAR {
        signs.draw(thief.at, |pen| pen.ring(0.45 + 0.05 * (now * 5.0).sin(), 0.06, colour.inked()));
    }
    if let Some(name) = name.filter(|_| signs.viewport.shows(thief.at, 2.0)) {
        let at = signs
            .beside(thief.at + vec2(0.0, RING), vec2(0.0, if signs.viewport.sign_size > FAR { 0.5 } else { 0.24 }));
        signs.name(at, name, colour);
    }
}

/// Whether the player is lit, in the dark or in cover. Where all is lit alike, only cover shows.
pub(crate) fn exposure(signs: &mut Signs, thief: &Placed<ThiefView>, map: &Map) {
    let in_cover = map.camouflages(point(thief.at), thief.view.gait);
    let (icon, colour) = match thief.view.motion.posture {
        Posture::Down | Posture::Hidden => return,
        _ if in_cover => (Icon::Leaf, SAFE),
        _ if map.tuning().ambient_light >= LIT => return,
        _ if map.light(point(thief.at)) >= LIT => (Icon::Sun, GOLD),
        _ => (Icon::Moon, CHALK),
    };
    signs.badge(signs.beside(thief.at, Vec2::splat(RING * 0.8)), 0.68, icon, colour, 1.0);
}

/// What the use key would do, or how far a slow deed has got. Only the player's own has a `key`.
pub(crate) fn prompt(signs: &mut Signs, thief: &Placed<ThiefView>, key: Option<&str>) {
    let Some(prompt) = thief.view.prompt else { return };
    let at = place(prompt.at);
    if let Some(progress) = thief.view.progress {
        signs.badge(at, 1.2, Icon::Hourglass, GOLD, progress.to_f32());
    } else if let Some(key) = key {
        signs.pen().at(at).dashed_ring(0.55, 4, 0.045, PAPER.fade(0.8));
        // On the far side from the thief, so that it hides neither.
        let side = if at.y > thief.at.y + 0.2 { 1.0 } else { -1.0 };
        let clear = if side > 0.0 { at.y.max(thief.at.y) } else { at.y.min(thief.at.y) };
        signs.plate(vec2(at.x, clear), vec2(0.0, 1.05 * side), Lead::Key(key), wording(prompt.deed), PAPER);
    }
}

fn wording(deed: Interaction) -> &'static str {
    match deed {
        Interaction::Takedown => "Knock out",
        Interaction::Revive => "Revive",
        Interaction::Open => "Open",
        Interaction::Shut => "Shut",
        Interaction::Unlock => "Unlock",
        Interaction::Pick => "Pick the lock",
        Interaction::LampOn => "Switch on",
        Interaction::LampOff => "Switch off",
        Interaction::Hide => "Hide",
        Interaction::Emerge => "Come out",
        Interaction::Stash => "Stash",
        Interaction::TakeLoot => "Steal",
        Interaction::TakeKey => "Take the key",
        Interaction::Carry => "Carry",
        Interaction::Drop => "Drop",
        Interaction::Sweep => "Sweep up",
    }
}

/// The line of a throw, to where it will land, and how far a coin is heard from there.
pub(crate) fn throw(pen: &mut Pen, from: Vec2, aim: Vec2, map: &Map, now: f32) {
    let tuning = map.tuning();
    let aim = from + (aim - from).clamp_length_max(tuning.throw_range.to_f32());
    let landing = place(map.flight(point(from), point(aim)).0);
    pen.dashes(from.move_towards(landing, RING), landing, now * 2.0, 0.06, GOLD.fade(0.9));
    let mut pen = pen.at(landing);
    pen.here().turned(now).dashed_ring(0.3, 4, 0.06, GOLD.inked());
    let noise = Ripples::of(map, point(landing), tuning.coin_noise);
    let ripple = (now * 0.8).fract();
    noise.ring(&mut pen, map, noise.range, 0.035, GOLD.fade(0.45));
    noise.ring(&mut pen, map, noise.range * ripple, 0.035, GOLD.fade(0.2 * ripple));
}

/// Once all the loot is taken, the way to the nearest exit.
pub(crate) fn way_out(signs: &mut Signs, moment: &Moment, map: &Map, exits: &[Vec2], now: f32) -> Option<()> {
    let from =
        moment.own_thief().filter(|_| map.plan().goal == Goal::Heist && moment.status.done == moment.status.total)?.at;
    let exit = *exits.iter().min_by(|a, b| from.distance(**a).total_cmp(&from.distance(**b)))?;
    if !signs.arrow(exit, Icon::Exit, SAFE, 1.0) {
        signs.badge(signs.beside(exit, vec2(0.0, -0.9 + 0.08 * (now * 4.0).sin())), 1.2, Icon::Exit, SAFE, 1.0);
    }
    Some(())
}
