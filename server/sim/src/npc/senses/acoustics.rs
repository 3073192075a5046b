//! Which NPCs the sounds of a tick reach, at a cost in step with the crowd.

use std::collections::BTreeMap;

use skulk_shared::paths::Flood;
use skulk_shared::{Earshot, Metres, NpcId, Point};

use crate::map_state::MapState;
use crate::npc::spatial_index::{IndexedNpc, SpatialIndex};

/// The steps for following the sounds of one tick one by one.
const BUDGET: usize = 6_000;

#[derive(Clone, Copy)]
pub struct Source {
    pub at: Point,
    pub range: Metres,
    /// The NPC that made the sound, and so is not among its hearers.
    pub by: Option<NpcId>,
}

pub struct Acoustics<'a> {
    spatial_index: &'a SpatialIndex,
    map_state: &'a MapState,
    flood: &'a mut Flood,
    /// The NPCs, tiles and stretches of ray that it has visited.
    pub steps: usize,
}

impl<'a> Acoustics<'a> {
    pub fn new(spatial_index: &'a SpatialIndex, map_state: &'a MapState, flood: &'a mut Flood) -> Self {
        Self { spatial_index, map_state, flood, steps: 0 }
    }

    /// Those `wanted` NPCs that a sound reaches, by id, each with the way that it travelled.
    pub fn hearers(&mut self, source: Source, wanted: impl Fn(&IndexedNpc) -> bool) -> Vec<(NpcId, Metres)> {
        let Source { at, range, by } = source;
        let earshot = Earshot { at, range };
        let map = self.map_state.map();
        let mut hearers = Vec::new();
        if range == Metres::ZERO {
            return hearers;
        }
        let mut has_flooded = false;
        self.steps += self.spatial_index.cost_of_near(at, range);
        for (id, npc) in self.spatial_index.near(at, range) {
            if npc.deaf || Some(id) == by || !wanted(npc) {
                continue;
            }
            self.steps += (at.distance(npc.at).0 / Metres::ONE.0) as usize;
            let way = earshot.distance_to(map, npc.at, |tile| {
                if !has_flooded {
                    has_flooded = true;
                    earshot.spread(map, self.flood);
                    self.steps += self.flood.reached().len();
                }
                self.flood.cost(tile)
            });
            hearers.extend(way.map(|way| (id, way)));
        }
        hearers.sort_unstable();
        hearers
    }

    /// For each of a tick's sounds, the `wanted` NPCs that it reaches, by id.
    ///
    /// Once the budget is spent, the sounds that are left spread together, and an NPC hears only the loudest of them.
    pub fn hearers_of_each(&mut self, sources: &[Source], wanted: impl Fn(&IndexedNpc) -> bool) -> Vec<Vec<NpcId>> {
        let mut lists = Vec::with_capacity(sources.len());
        for (index, source) in sources.iter().enumerate() {
            if self.steps >= BUDGET {
                lists.extend(self.hearers_of_the_loudest(&sources[index..], &wanted));
                break;
            }
            lists.push(self.hearers(*source, &wanted).into_iter().map(|(id, _)| id).collect());
        }
        lists
    }

    fn hearers_of_the_loudest(&mut self, sources: &[Source], wanted: impl Fn(&IndexedNpc) -> bool) -> Vec<Vec<NpcId>> {
        let mut loudest_on = BTreeMap::new();
        for (index, source) in sources.iter().enumerate().filter(|(_, source)| source.range > Metres::ZERO) {
            let loudest = loudest_on.entry(source.at.tile()).or_insert(index);
            if source.range > sources[*loudest].range {
                *loudest = index;
            }
        }
        let mut lists = vec![Vec::new(); sources.len()];
        if loudest_on.is_empty() {
            return lists;
        }
        let starts: Vec<_> = loudest_on.iter().map(|(tile, index)| (*tile, sources[*index].range)).collect();
        self.flood.spread_from_all(self.map_state.bounds(), &starts, |tile| self.map_state.map().muffling(tile));

        for (id, npc) in self.spatial_index.iter().filter(|(_, npc)| !npc.deaf && wanted(npc)) {
            let heard = self.flood.start_of(npc.at.tile()).map(|start| loudest_on[&start]);
            if let Some(index) = heard.filter(|index| sources[*index].by != Some(id)) {
                lists[index].push(id);
            }
        }
        lists
    }
}
