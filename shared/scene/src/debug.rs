//! The debug view: each NPC's state, route, rays and ranges.

use glam::{Vec2, vec2};
use skulk_shared::{Barrier, HOUND_WHISKER, Known, NpcView, Species};

use crate::palette::{CHALK, DANGER, PAPER};
use crate::pen::Pen;
use crate::plane::{place, point};
use crate::signs::Signs;
use crate::{Colour, Moment, Placed};

const VIEW: Colour = Colour::hex(0xffff00);
const ATTACK: Colour = Colour::hex(0xff0000);
const ESCAPE: Colour = Colour::hex(0x00ff00);
const COWARD_HOWL: Colour = Colour::hex(0x00ffff);
const AGGRESSIVE_HOWL: Colour = Colour::hex(0xff00ff);
const WIDTH: f32 = 0.04;

/// The ranges of all but the subject are faint, or a few NPCs would make a tangle.
pub(crate) fn draw(signs: &mut Signs, npc: &Placed<NpcView>, moment: &Moment, known: &Known, is_subject: bool) {
    let (view, profile, mind) = (&npc.view, known.npcs.get(&npc.view.id), known.minds.get(&npc.view.id));
    let size = signs.viewport.sign_size;
    let (mut pen, width) = (signs.pen(), WIDTH * size);

    if let Some(mind) = mind {
        route(&mut pen, &mind.route.iter().copied().map(place).collect::<Vec<_>>(), CHALK, size);
        pen.line(mind.path.iter().copied().map(place), width, PAPER);
    }
    if let Some(thief) = view.senses.and_then(|thief| moment.thief(thief)) {
        pen.line([npc.at, thief.at], width, DANGER);
    }
    if view.abilities().steers {
        let end = npc.at + Vec2::from_angle(npc.facing) * HOUND_WHISKER.to_f32();
        let hit = known.map.cast(Barrier::Body, point(npc.at), point(end));
        pen.line(
            [npc.at, hit.map_or(end, |hit| place(hit.at))],
            width * 2.0,
            if hit.is_some() { DANGER } else { PAPER },
        );
    }

    // Each ring is named, so that none rests on its colour alone.
    let mut ranges = vec![("view", view.view, VIEW)];
    if let Some(traits) = profile.map(|profile| profile.traits).filter(|_| !view.abilities().inspects) {
        ranges.extend([("attack", traits.reach, ATTACK), ("escape", traits.escape, ESCAPE)]);
        match view.species {
            Species::Coward => ranges.push(("howl", traits.howl, COWARD_HOWL)),
            Species::Aggressive => ranges.push(("howl", traits.howl, AGGRESSIVE_HOWL)),
            _ => {}
        }
    }
    for (line, (name, range, colour)) in (0..4_u8).zip(ranges) {
        signs.pen().at(npc.at).ring(range.to_f32(), width, colour.fade(if is_subject { 0.8 } else { 0.14 }));
        if is_subject {
            signs.text(
                signs.beside(npc.at + vec2(range.to_f32(), 0.0), vec2(0.5, 0.32 * f32::from(line) - 0.32)),
                0.26,
                name,
                colour,
            );
        }
    }

    let name =
        profile.map_or_else(|| view.species.to_string(), |profile| format!("{} ({})", profile.name, profile.kind));
    let dead_end = if mind.is_some_and(|mind| mind.dead_end) { ", in a dead end" } else { "" };
    let text = format!("{} {name}: {}, {}{dead_end}", view.id, view.state, view.why);
    signs.caption(npc.at, vec2(0.0, 1.0), &text, PAPER);
}

/// A patrol loop, with a dot at each waypoint and an arrowhead on each leg.
pub(crate) fn route(pen: &mut Pen, points: &[Vec2], colour: Colour, size: f32) {
    for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)) {
        pen.dashes(from, to, 0.0, 0.06 * size, colour);
        pen.disc(from, 0.12 * size, colour.inked());
        if from != to {
            let mut head = pen.at(from.lerp(to, 0.4)).turned((to - from).to_angle()).scaled(size);
            head.polygon([(-0.14, -0.15), (0.2, 0.0), (-0.14, 0.15)], colour.inked());
        }
    }
}
