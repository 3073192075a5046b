//! Brings what is known up to date, wherever the team can see that it has changed.

use bevy_ecs::prelude::*;
use skulk_shared::{Change, Holder, NpcId};

use super::Fog;
use super::visibility::Visibility;
use crate::map_state::MapState;
use crate::map_state::items::Items;
use crate::npc::behaviour::Habits;
use crate::npc::sorts::construct::Construct;
use crate::npc::sorts::hound::Hound;
use crate::npc::spawner::SpawnTable;
use crate::npc::travel::locomotion::Locomotion;

impl Fog {
    pub(super) fn remember_tiles(&mut self, world: &World, visibility: &Visibility) {
        let map_state = world.resource::<MapState>();
        let truth = map_state.map();
        let mut stale = std::mem::take(&mut self.stale_tiles);
        if self.map_edition.replace(map_state.edition()) != Some(map_state.edition()) {
            let changed = truth.changed().keys().chain(self.known.map.changed().keys()).copied();
            stale = changed.filter(|tile| truth.state(*tile) != self.known.map.state(*tile)).collect();
            stale.sort_unstable();
            stale.dedup();
        }
        for tile in stale.extract_if(.., |tile| visibility.sees_tile(*tile)) {
            self.learn(Change::Tile { tile, state: truth.state(tile) });
        }
        self.stale_tiles = stale;
    }

    pub(super) fn remember_items(&mut self, world: &World, visibility: &Visibility) {
        let items = world.resource::<Items>();
        self.stale_items.extend(&items.journal()[std::mem::replace(&mut self.items_read, items.journal().len())..]);

        // Only thieves move items, so the team knows of any that is not on the floor.
        let is_seen = |id: &_| items[*id].holder != Holder::Floor || visibility.sees(items[*id].at);
        let mut seen: Vec<_> = self.stale_items.extract_if(.., is_seen).collect();
        // By place, since the order of true ids could tell of what is hidden.
        seen.sort_by_key(|id| items[*id].at);
        for id in seen {
            let item = items.get(id);
            let alias = if item.is_some() { Some(self.items.meet(id)) } else { self.items.get(id) };
            if let Some(id) = alias.filter(|alias| self.known.items.get(alias) != item.as_ref()) {
                self.learn(Change::Item { id, item });
            }
        }
    }

    /// The alias of an NPC that the team is about to hear of.
    pub(super) fn meet(&mut self, npc: NpcId, world: &World) -> NpcId {
        self.npcs.get(npc).unwrap_or_else(|| {
            let id = self.npcs.meet(npc);
            let profile = world.resource::<SpawnTable>().recipe(npc).profile();
            self.learn(Change::Npc { id, profile: profile.into() });
            id
        })
    }

    pub(super) fn remember_hull(&mut self, id: NpcId, Construct { hull }: &Construct) {
        let Some(known) = self.known.hulls.get(&id) else {
            return self.learn(Change::Hull { id, hull: hull.clone().into() });
        };
        if known.hp != hull.hp {
            let worn = hull.hp.iter().filter(|(cell, hp)| known.hp[*cell] != **hp);
            let changes: Vec<_> = worn.map(|(cell, &hp)| Change::Cell { id, cell, hp }).collect();
            changes.into_iter().for_each(|change| self.learn(change));
        }
    }

    /// A path is told when it is new, and not again as its corners are passed.
    pub(super) fn read_mind(
        &mut self,
        id: NpcId,
        locomotion: &Locomotion,
        habits: Option<&Habits>,
        hound: Option<&Hound>,
    ) {
        let route = habits.map_or(&[][..], |habits| &habits.patrol.route);
        let dead_end = hound.is_some_and(Hound::is_in_dead_end);
        let is_known = self.known.minds.get(&id).is_some_and(|mind| {
            let left = locomotion.path().count();
            let is_on_path = (left == 0) == mind.path.is_empty()
                && mind
                    .path
                    .len()
                    .checked_sub(left)
                    .is_some_and(|done| locomotion.path().eq(mind.path[done..].iter().copied()));
            mind.route == route && mind.dead_end == dead_end && is_on_path
        });
        if !is_known {
            let mind = skulk_shared::Mind { route: route.to_vec(), path: locomotion.path().collect(), dead_end };
            self.learn(Change::Mind { id, mind: mind.into() });
        }
    }
}
