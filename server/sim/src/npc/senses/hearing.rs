//! Hearing. It subscribes to noises, howls and invitations, and brings each to the NPCs that it reaches.

use bevy_ecs::prelude::*;
use skulk_shared::paths::Flood;
use skulk_shared::{Barrier, Event, Metres, NpcId, Point};

use super::Senses;
use crate::events::Events;
use crate::npc::crowd::{Crowd, Figure};
use crate::npc::travel::ways::Ways;
use crate::roster::Roster;
use crate::site::Site;

/// Those `wanted` NPCs that a sound reaches, by id, each with the way that it travelled.
///
/// It goes straight where it can. Otherwise it goes round corners, and loses some range at each shut door.
pub fn hearers(
    at: Point,
    range: Metres,
    wanted: impl Fn(NpcId, &Figure) -> bool,
    crowd: &Crowd,
    site: &Site,
    flood: &mut Flood,
) -> Vec<(NpcId, Metres)> {
    let map = site.map();
    let toll = |tile| {
        let muffle = if map.is_shut_door(tile) { site.tuning().door_muffle } else { Metres::ZERO };
        (!map.blocks(Barrier::Way, tile)).then_some(muffle)
    };
    let mut flooded = false;
    let mut travelled = |to: Point| {
        if map.clear(Barrier::Body, at, to) {
            return Some(at.distance(to));
        }
        if !std::mem::replace(&mut flooded, true) {
            flood.spread(site.bounds(), at.tile(), range, toll);
        }
        flood.cost(to.tile())
    };
    let near = crowd.near(at, range).filter(|(id, npc)| !npc.deaf && wanted(*id, npc));
    let mut hearers: Vec<_> = near.filter_map(|(id, npc)| Some((id, travelled(npc.at)?))).collect();
    hearers.sort_unstable();
    hearers
}

pub fn listen(
    roster: Res<Roster<NpcId>>,
    mut npcs: Query<&mut Senses>,
    crowd: Res<Crowd>,
    site: Res<Site>,
    mut ways: ResMut<Ways>,
    mut events: ResMut<Events>,
) {
    let minds_noise = |_, npc: &Figure| npc.state.is_unsure();
    events.react(|event, answers| {
        let &Event::Noise { sound, at, range: range @ Metres(1..), thief } = event else { return };
        for (npc, _) in hearers(at, range, minds_noise, &crowd, &site, &mut ways.flood) {
            if let Some(mut senses) = roster.find(&mut npcs, npc) {
                senses.noise = Some(at);
                answers.push(Event::Heard { npc, sound, at, thief });
            }
        }
    });
}

/// What NPCs say in this tick, others act on in the next.
pub fn pass_word(roster: Res<Roster<NpcId>>, mut npcs: Query<&mut Senses>, events: Res<Events>) {
    for event in events.all() {
        match event {
            Event::Howled { heard_by, at, .. } => {
                for hearer in heard_by {
                    if let Some(mut senses) = roster.find(&mut npcs, *hearer) {
                        senses.howl = Some(*at);
                    }
                }
            }
            Event::Invited { npc, by } => {
                if let Some(mut senses) = roster.find(&mut npcs, *npc) {
                    senses.invited_by.get_or_insert(*by);
                }
            }
            _ => {}
        }
    }
}
