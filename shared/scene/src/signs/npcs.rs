//! What each NPC is doing, and why.

use glam::{Vec2, vec2};
use skulk_shared::{Known, Metres, NpcView, State};

use super::{Bark, Icon, Lead, Signs};
use crate::cast::CastNpc;
use crate::palette::{self, DANGER, EVIDENCE, PAPER};
use crate::pen::Pen;
use crate::plane::{FARTHEST, burst, place, ramp};
use crate::{Moment, Placed};

/// From an NPC's head to its badge, and to its speech.
const TO_BADGE: Vec2 = vec2(0.0, -0.45);
const TO_SPEECH: Vec2 = vec2(0.0, -1.15);

/// NPCs nearer to each other than this stand in a crowd.
const CROWD: f32 = 4.0;

/// Rings of scent are drawn until they are this many pixels long in all. By then they cover the picture.
const MOST_SCENT: f32 = 500_000.0;

/// A ring round each NPC that smells, as far as it does. `scale` is the picture's pixels to a metre.
pub(crate) fn scents<'a>(pen: &mut Pen, npcs: impl Iterator<Item = &'a Placed<NpcView>>, scale: u32, now: f32) {
    let mut drawn = 0.0;
    for npc in npcs.filter(|npc| npc.view.smell > Metres::ZERO) {
        let radius = npc.view.smell.min(FARTHEST).to_f32();
        let colour = palette::state(npc.view.state).fade(0.3);
        pen.at(npc.at).turned(now * 0.1).dashed_ring(radius, 36, 0.045, colour);
        drawn += std::f32::consts::TAU * radius * scale as f32;
        if drawn > MOST_SCENT {
            break;
        }
    }
}

/// What is marked on the floor round an NPC.
pub(crate) fn underfoot(pen: &mut Pen, npc: &Placed<NpcView>, known: &Known, now: f32) {
    let mut pen = pen.at(npc.at);
    if let Some(goal) = npc.view.bound_for.map(|goal| place(goal) - npc.at) {
        pen.dashes(Vec2::ZERO, goal, now, 0.06, EVIDENCE.fade(0.45));
        pen.at(goal).turned(now).dashed_ring(0.5, 6, 0.06, EVIDENCE);
        Icon::Lens.draw(&mut pen.at(goal).scaled(0.3), EVIDENCE);
    }
    if npc.view.winding_up && !npc.view.abilities().shoots {
        let reach = known.npcs.get(&npc.view.id).map_or(1.2, |profile| profile.traits.reach.to_f32());
        pen.arc(reach, [npc.facing - 0.9, 1.8], 0.1, DANGER.inked());
        pen.glow(Vec2::from_angle(npc.facing) * reach * 0.5, reach * 1.2, DANGER.fade(0.7));
    }
}

fn head(npc: &Placed<NpcView>, known: &Known) -> Vec2 {
    npc.at - vec2(0.0, known.hulls.get(&npc.view.id).map_or(0.5, |hull| hull.half_size().y.to_f32()))
}

fn icon(npc: &NpcView) -> Icon {
    if npc.abilities().inspects && npc.state == State::Inspect { Icon::Eye } else { Icon::of_state(npc.state) }
}

/// While the meter matters, the share of it that is full.
fn gauge(npc: &NpcView) -> f32 {
    if npc.state == State::Suspicious { npc.meter.to_f32() } else { 1.0 }
}

pub(crate) fn badge(signs: &mut Signs, npc: &Placed<NpcView>, animation: &CastNpc, known: &Known, now: f32) {
    let state = npc.view.state;
    let age = now - animation.since;
    // Patrol is the usual state, so it shows only as it begins.
    let alpha = match (state, animation.bark) {
        (State::Patrol, Some(_)) => ramp(age, 2.0, 1.6),
        (State::Patrol, None) => 0.0,
        _ => 1.0,
    };
    if alpha > 0.0 {
        let size = if state.is_calm() { 0.85 } else { 1.1 } * (1.5 - 0.5 * burst(age * 4.0));
        let at = signs.beside(head(npc, known), TO_BADGE);
        signs.badge(at, size, icon(&npc.view), palette::state(state).fade(alpha), gauge(&npc.view));
    }
}

/// What NPCs have just said. In a crowd, only the two who spoke last are heard.
pub(crate) fn speech<'a>(
    signs: &mut Signs,
    npcs: impl Iterator<Item = (&'a Placed<NpcView>, &'a CastNpc)>,
    known: &Known,
    now: f32,
) {
    let mut speakers: Vec<_> = npcs
        .filter_map(|(npc, animation)| Some((npc, animation.bark.filter(|bark| now < bark.said + Bark::LIFE)?)))
        .collect();
    speakers.sort_by(|(_, a), (_, b)| b.said.total_cmp(&a.said));
    for (index, (npc, bark)) in speakers.iter().enumerate() {
        if speakers[..index].iter().filter(|(other, _)| other.at.distance(npc.at) < CROWD).count() < 2 {
            let colour = palette::state(npc.view.state).mix(PAPER, 0.35).fade(ramp(
                now - bark.said,
                Bark::LIFE,
                Bark::LIFE - 0.25,
            ));
            signs.plate(
                head(npc, known),
                TO_SPEECH,
                Icon::of_cause(bark.why).map_or(Lead::Nothing, Lead::Icon),
                bark.words,
                colour,
            );
        }
    }
}

/// An arrow to each NPC off screen that senses the player, or any thief if there is no player.
pub(crate) fn watchers(signs: &mut Signs, moment: &Moment) {
    let watches = |npc: &NpcView| npc.senses.is_some_and(|thief| moment.own.is_none_or(|own| own == thief));
    for npc in moment.npcs.iter().filter(|npc| watches(&npc.view)) {
        signs.arrow(npc.at, Icon::Eye, palette::state(npc.view.state), gauge(&npc.view));
    }
}

/// Brackets round the NPC that a viewer has picked.
pub(crate) fn selection(signs: &mut Signs, npc: &Placed<NpcView>) {
    signs.draw(npc.at, |pen| {
        for quarter in 0..4_u8 {
            let mut pen = pen.here().turned(f32::from(quarter) * std::f32::consts::FRAC_PI_2);
            pen.line([(0.4, 0.7), (0.7, 0.7), (0.7, 0.4)], 0.07, PAPER.inked());
        }
    });
}
