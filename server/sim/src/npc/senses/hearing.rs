//! Hearing. It subscribes to noises, howls and invitations, and brings each to the NPCs that it reaches.

use bevy_ecs::prelude::*;
use skulk_shared::paths::Flood;
use skulk_shared::{Earshot, Event, Metres, NpcId, Point};

use super::Senses;
use crate::events::Events;
use crate::npc::crowd::{Crowd, Figure};
use crate::npc::travel::ways::Ways;
use crate::roster::Roster;
use crate::site::Site;

/// Those `wanted` NPCs that a sound reaches, by id, each with the way that it travelled.
pub fn hearers(
    at: Point,
    range: Metres,
    wanted: impl Fn(NpcId, &Figure) -> bool,
    crowd: &Crowd,
    site: &Site,
    flood: &mut Flood,
) -> Vec<(NpcId, Metres)> {
    let earshot = Earshot { at, range };
    let mut flooded = false;
    let mut travelled = |to: Point| {
        earshot.distance_to(site.map(), to, |tile| {
            if !std::mem::replace(&mut flooded, true) {
                earshot.spread(site.map(), flood);
            }
            flood.cost(tile)
        })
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
