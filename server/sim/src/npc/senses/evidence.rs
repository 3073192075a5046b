//! Guards come across evidence.

use bevy_ecs::prelude::*;
use skulk_shared::{Event, NpcId, Ticks};

use super::{Senses, sight};
use crate::events::Events;
use crate::missile::Air;
use crate::npc::{Npc, Pose};
use crate::roster::Roster;
use crate::site::Site;
use crate::site::items::Items;

/// Evidence lies still, so a glance now and then is enough. NPCs take turns, by id.
const GLANCE: Ticks = Ticks(8);

pub fn notice(
    roster: Res<Roster<NpcId>>,
    mut npcs: Query<(&Npc, &Pose, &mut Senses)>,
    items: Res<Items>,
    site: Res<Site>,
    air: Res<Air>,
    mut events: ResMut<Events>,
) {
    if !items.any_evidence_lies_about() {
        return;
    }
    let now = events.now();
    let glances = |(npc, _, _): (&Npc, &Pose, &Senses)| npc.has_turn(now, GLANCE).then_some(npc.id);
    roster.each_of(&mut npcs, glances, |(npc, pose, mut senses)| {
        let is_in_sight = |at| {
            let range = site.tuning().sight_range(npc.traits.view, site.map().light(at));
            sight::sees(npc, pose, at, range, &site, &air.smoke) && npc.minds(site.rooms.at(at.tile()))
        };
        let mut near = items.evidence_near(pose.at, npc.traits.view);
        if let Some(id) = near.find(|id| !senses.noticed.contains(&items.piece(*id)) && is_in_sight(items[*id].at)) {
            senses.noticed.insert(items.piece(id));
            senses.evidence = Some(items[id].at);
            events.publish(Event::EvidenceNoticed { npc: npc.id, evidence: items.piece(id), at: items[id].at });
        }
    });
}
