//! Hearing. It subscribes to noises, howls and invitations, and brings each to the NPCs that it reaches.

use bevy_ecs::prelude::*;
use skulk_shared::{Event, Metres, NpcId};

use super::Senses;
use super::acoustics::{Acoustics, Source};
use crate::events::Events;
use crate::map_state::MapState;
use crate::npc::spatial_index::SpatialIndex;
use crate::npc::travel::navigation::Navigation;
use crate::roster::Roster;

pub fn listen(
    roster: Res<Roster<NpcId>>,
    mut npcs: Query<&mut Senses>,
    spatial_index: Res<SpatialIndex>,
    map_state: Res<MapState>,
    mut navigation: ResMut<Navigation>,
    mut events: ResMut<Events>,
) {
    let (mut sources, mut causes) = (Vec::new(), Vec::new());
    for event in events.all() {
        if let Event::Noise { sound, at, range: range @ Metres(1..), thief } = *event {
            sources.push(Source { at, range, by: None });
            causes.push((sound, at, thief));
        }
    }
    if sources.is_empty() {
        return;
    }
    let hearers = Acoustics::new(&spatial_index, &map_state, &mut navigation.flood)
        .hearers_of_each(&sources, |npc| npc.state.is_unsure());
    for ((sound, at, thief), hearers) in causes.into_iter().zip(hearers) {
        for npc in hearers {
            if let Some(mut senses) = roster.find(&mut npcs, npc)
                && senses.focus.turns_to_noise(sound, thief, events.now())
            {
                senses.noise = Some(at);
                events.publish(Event::Heard { npc, sound, at, thief });
            }
        }
    }
}

/// Brings this tick's howls and invitations to their hearers, who act on them in the next tick.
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
