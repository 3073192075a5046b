//! Guards come across evidence.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use skulk_shared::{Area, Event, ItemId, NpcId, Ticks};

use super::{Senses, sight};
use crate::budget;
use crate::events::Events;
use crate::map_state::MapState;
use crate::map_state::items::Items;
use crate::missile::Projectiles;
use crate::npc::spawner::SpawnTable;
use crate::npc::{Npc, Pose};
use crate::roster::Roster;
use crate::save::record;

/// Evidence lies still, so a glance now and then is enough. NPCs take turns.
const GLANCE: Ticks = Ticks(8);
/// An NPC that has noticed this many pieces takes no notice of more, so that its memory has a bound.
const MOST_NOTICED: usize = 256;

#[derive(Default)]
pub(super) struct Noticed {
    /// The pieces of evidence that are no longer new to it.
    pieces: BTreeSet<ItemId>,
    /// Where its next glance starts, if there was more in range than the last could take in.
    resume_at: Option<ItemId>,
}

record!(Noticed { pieces, resume_at });

pub fn notice(
    roster: Res<Roster<NpcId>>,
    mut npcs: Query<(&Npc, &Pose, &mut Senses)>,
    spawn_table: Res<SpawnTable>,
    items: Res<Items>,
    map_state: Res<MapState>,
    projectiles: Res<Projectiles>,
    mut events: ResMut<Events>,
) {
    if !items.any_evidence_lies_about() {
        return;
    }
    let now = events.now();
    let looks = budget::looks_each(spawn_table.len() / GLANCE.0 as usize);
    let glances = |(npc, _, senses): (&Npc, &Pose, &Senses)| {
        (npc.has_turn(now, GLANCE) && senses.noticed.pieces.len() < MOST_NOTICED).then_some(npc.id)
    };
    roster.each_of(&mut npcs, glances, |(npc, pose, senses)| {
        let Senses { noticed, evidence, .. } = senses.into_inner();
        let is_in_sight = |at| {
            let range = map_state.tuning().sight_range(npc.traits.view, map_state.map().light(at));
            sight::sees(npc, pose, at, range, &map_state, &projectiles.smoke)
                && npc.minds(map_state.rooms.at(at.tile()))
        };
        let is_news = |id: &ItemId| {
            let at = items[*id].at;
            at.within(npc.traits.view, pose.at) && !noticed.pieces.contains(&items.piece(*id)) && is_in_sight(at)
        };
        let mut near = items.evidence_in(Area::near(pose.at, npc.traits.view), noticed.resume_at);
        let Some(id) = near.by_ref().take(looks).find(is_news) else {
            noticed.resume_at = near.next();
            return;
        };
        noticed.pieces.insert(items.piece(id));
        *evidence = Some(items[id].at);
        events.publish(Event::EvidenceNoticed { npc: npc.id, evidence: items.piece(id), at: items[id].at });
    });
}
