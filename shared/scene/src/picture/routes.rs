//! A whole match in one picture: where everyone went, and what happened where.

use std::collections::BTreeMap;

use glam::Vec2;
use skulk_shared::{Event, Interaction, Known, NpcId, State, ThiefId, View};

use super::{Picture, whole};
use crate::palette::{self, AMBER, DANGER, EVIDENCE, GOLD, INK, PAPER, SAFE};
use crate::plane::{centre, place};
use crate::{Colour, Moment, Options, Scene};

/// A trail gets a new point when its maker has gone this far.
const PACE: f32 = 0.4;
/// Past this many, incidents are marked but not named.
const NAMED: usize = 40;

#[derive(Default)]
pub struct Routes {
    thieves: BTreeMap<ThiefId, Vec<Vec2>>,
    npcs: BTreeMap<NpcId, Vec<Vec2>>,
    incidents: Vec<Incident>,
    last: View,
}

struct Incident {
    at: Vec2,
    second: u32,
    what: &'static str,
    colour: Colour,
}

impl Routes {
    pub fn sample(&mut self, view: &View) {
        let extend = |trail: &mut Vec<Vec2>, at: Vec2| {
            if trail.last().is_none_or(|last| last.distance(at) >= PACE) {
                trail.push(at);
            }
        };
        view.thieves.iter().for_each(|thief| extend(self.thieves.entry(thief.id).or_default(), place(thief.motion.at)));
        view.npcs.iter().for_each(|npc| extend(self.npcs.entry(npc.id).or_default(), place(npc.at)));
        self.last.clone_from(view);
    }

    /// Takes an event of about the time of the last sample.
    pub fn happen(&mut self, event: &Event) {
        let npc = |id| self.npcs.get(&id).and_then(|trail| trail.last().copied());
        let thief = |id| self.thieves.get(&id).and_then(|trail| trail.last().copied());
        let (at, what, colour) = match *event {
            Event::StateChanged { npc: id, to: State::Howl, .. } => (npc(id), "alarm", AMBER),
            Event::Caught { thief: id, .. } => (thief(id), "caught", DANGER),
            Event::Revived { thief: id, .. } => (thief(id), "revived", SAFE),
            Event::LostGoal { npc: id, .. } => (npc(id), "shaken off", SAFE),
            Event::NpcDowned { npc: id, .. } => (npc(id), "knocked out", PAPER),
            Event::ConstructDefeated { npc: id } => (npc(id), "defeated", SAFE),
            Event::Used { deed: Interaction::TakeLoot, at, .. } => (Some(place(at)), "loot", GOLD),
            Event::TileDestroyed { tile, npc: None } => (Some(centre(tile)), "breach", PAPER),
            Event::EvidenceSpotted { at, .. } => (Some(place(at)), "evidence", EVIDENCE),
            _ => return,
        };
        let second = self.last.tick.to_f32() as u32;
        self.incidents.extend(at.map(|at| Incident { at, second, what, colour }));
    }

    /// Drawn over the world as it was at the last sample.
    pub fn picture(&self, known: &Known, size: [u32; 2]) -> Picture {
        let viewport = whole(known.map.plan(), size);
        let mut scene = Scene::new(&known.map);
        scene.draw(known, &Moment::of(&self.last), &viewport, &Options { omniscient: true, ..Options::default() }, 0.0);

        let mut signs = scene.signs(viewport);
        let width = 0.05 * viewport.sign_size;
        self.npcs.values().for_each(|trail| signs.pen().line(trail.iter().copied(), width, PAPER.fade(0.3)));
        for (id, trail) in &self.thieves {
            signs.pen().line(trail.iter().copied(), width * 3.2, INK.fade(0.8));
            signs.pen().line(trail.iter().copied(), width * 1.8, palette::thief(*id));
        }
        for incident in &self.incidents {
            signs.draw(incident.at, |pen| pen.star(Vec2::ZERO, 4, [0.32, 0.15], incident.colour.inked()));
        }
        for (number, Incident { at, second, what, colour }) in (1..).zip(&self.incidents).take(NAMED) {
            signs.caption(
                *at,
                Vec2::new(0.0, -0.65),
                &format!("{number}. {what} {}:{:02}", second / 60, second % 60),
                *colour,
            );
        }
        Picture::of(&scene, &viewport).within(size)
    }
}
