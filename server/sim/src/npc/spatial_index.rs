//! Where every NPC stands: who is near a place now, and how each stood a moment ago.

use bevy_ecs::prelude::*;
use skulk_shared::{
    Abilities, Angle, Area, Grid, Metres, NpcId, Point, Species, State, ThiefId, Tick, Ticks, Tile, limits,
};
use smallvec::SmallVec;

use super::mind::Mind;
use super::{Npc, Pose};
use crate::roster::Roster;
use crate::save::{self, Encode, Reader, record};

/// NPCs are filed in squares of 4 x 4 tiles.
const BLOCK_BITS: u32 = 2;
/// In looking for a neighbour, an NPC tries no more than this many of those in each block.
const NEIGHBOURS_TRIED: usize = 16;
/// How many ticks back it remembers.
const PAST: usize = limits::REWIND.0 as usize;

/// An NPC as others find it.
#[derive(Clone, Copy)]
pub struct IndexedNpc {
    pub at: Point,
    pub facing: Angle,
    pub species: Species,
    pub abilities: Abilities,
    pub state: State,
    pub hunting: bool,
    pub social: bool,
    pub deaf: bool,
    pub talking_to: Option<NpcId>,
    /// When it last sensed a thief.
    pub sensed_thief: Option<Tick>,
    /// The thief that it senses now.
    pub watches: Option<ThiefId>,
}

impl IndexedNpc {
    #[inline]
    pub fn new(npc: &Npc, pose: &Pose, mind: &Mind) -> Self {
        Self {
            at: pose.at,
            facing: pose.facing,
            species: npc.species,
            abilities: npc.abilities,
            state: mind.state,
            hunting: mind.hunting,
            social: npc.traits.social,
            deaf: npc.traits.deaf || npc.abilities.inspects,
            talking_to: mind.talking_to,
            sensed_thief: mind.quarry.map(|(_, when)| when),
            watches: mind.watches,
        }
    }

    #[inline]
    fn stance(&self) -> Stance {
        Stance { at: self.at, facing: self.facing, hunting: self.hunting, watches: self.watches }
    }
}

/// What is remembered of an NPC from an earlier tick: enough to judge a takedown.
#[derive(Clone, Copy)]
pub struct Stance {
    pub at: Point,
    pub facing: Angle,
    pub hunting: bool,
    pub watches: Option<ThiefId>,
}

record!(Stance { at, facing, hunting, watches });

/// Each list is indexed by id, and grows as NPCs arrive. Only the past is saved: the rest follows from components.
#[derive(Resource)]
pub struct SpatialIndex {
    present: Vec<Option<IndexedNpc>>,
    /// A ring of the ticks before this one. The last of them is at `latest`, and older ones come before it.
    past: [Vec<Option<Stance>>; PAST],
    latest: usize,
    /// The NPCs in each block, in order of id.
    blocks: Grid<SmallVec<NpcId, 8>>,
    /// The block in which each NPC is filed.
    filed: Vec<Option<Tile>>,
}

impl SpatialIndex {
    pub fn new(bounds: Area) -> Self {
        let last = bounds.max.block(BLOCK_BITS);
        let blocks = Grid::filled(last.x + 1, last.y + 1, SmallVec::new());
        Self { present: Vec::new(), past: Default::default(), latest: 0, blocks, filed: Vec::new() }
    }

    #[inline]
    pub fn get(&self, id: NpcId) -> Option<&IndexedNpc> {
        self.present.get(id.index())?.as_ref()
    }

    /// By id.
    pub fn iter(&self) -> impl Iterator<Item = (NpcId, &IndexedNpc)> {
        (0..).map(NpcId).zip(&self.present).filter_map(|(id, npc)| Some((id, npc.as_ref()?)))
    }

    /// As it stood up to [`limits::REWIND`] ago, or as it stands now if it had not arrived then.
    pub fn recall(&self, id: NpcId, ago: Ticks) -> Option<Stance> {
        let now = self.get(id)?.stance();
        if ago == Ticks::ZERO {
            return Some(now);
        }
        self.past[self.slot(ago.0 as usize)][id.index()].or(Some(now))
    }

    /// The place in the ring of so many ticks ago, from 1 to [`PAST`].
    fn slot(&self, ago: usize) -> usize {
        (self.latest + 1 + PAST - ago) % PAST
    }

    pub fn encode_past(&self, id: NpcId, to: &mut Vec<u8>) {
        let Self { past, present: _, latest: _, blocks: _, filed: _ } = self;
        (1..=PAST).for_each(|ago| past[self.slot(ago)][id.index()].encode(to));
    }

    /// For an NPC that has been placed.
    pub fn load_past(&mut self, id: NpcId, from: &mut Reader) -> save::Result {
        for ago in 1..=PAST {
            self.past[self.slot(ago)][id.index()] = from.read()?;
        }
        Ok(())
    }

    /// The NPCs within `range`, in an order that follows from their places and ids alone.
    pub fn near(&self, at: Point, range: Metres) -> impl Iterator<Item = (NpcId, &IndexedNpc)> {
        let ids = self.blocks_near(at, range).flatten().copied();
        ids.filter_map(move |id| Some((id, self.get(id).filter(|npc| npc.at.within(range, at))?)))
    }

    /// How many steps [`Self::near`] takes.
    pub fn cost_of_near(&self, at: Point, range: Metres) -> usize {
        self.blocks_near(at, range).map(|ids| 1 + ids.len()).sum()
    }

    /// Some other NPC within `range`. In a dense crowd it tries only a few, and may miss one.
    pub fn neighbour(&self, npc: NpcId, at: Point, range: Metres) -> Option<&IndexedNpc> {
        let tried = self.blocks_near(at, range).flat_map(|ids| ids_round(npc, ids));
        tried.filter(|id| **id != npc).filter_map(|id| self.get(*id)).find(|other| other.at.within(range, at))
    }

    pub fn remove(&mut self, id: NpcId) {
        if self.get(id).is_some() {
            self.present[id.index()] = None;
            self.past.iter_mut().for_each(|stances| stances[id.index()] = None);
            self.unfile(id);
        }
    }

    #[inline]
    fn blocks_near(&self, at: Point, range: Metres) -> impl Iterator<Item = &[NpcId]> {
        let blocks = Area::near(at, range + Metres(1)).blocks(BLOCK_BITS);
        blocks.tiles().filter_map(|block| self.blocks.get(block)).map(SmallVec::as_slice)
    }

    /// Enters where an NPC is now. What was there before becomes the last tick's.
    #[inline]
    pub fn place(&mut self, id: NpcId, npc: IndexedNpc) {
        if id.index() >= self.present.len() {
            self.grow(id.index() + 1);
        }
        let before = self.present[id.index()].replace(npc);
        self.past[self.latest][id.index()] = before.as_ref().map(IndexedNpc::stance);

        let block = npc.at.tile().block(BLOCK_BITS);
        if self.filed[id.index()] != Some(block) {
            self.unfile(id);
            // A damaged save can send an NPC off the map.
            if let Some(ids) = self.blocks.get_mut(block) {
                ids.insert(rank(id, ids), id);
                self.filed[id.index()] = Some(block);
            }
        }
    }

    #[cold]
    fn grow(&mut self, ids: usize) {
        self.present.resize(ids, None);
        self.past.iter_mut().for_each(|stances| stances.resize(ids, None));
        self.filed.resize(ids, None);
    }

    fn unfile(&mut self, id: NpcId) {
        if let Some(block) = self.filed[id.index()].take() {
            let ids = &mut self.blocks[block];
            ids.remove(rank(id, ids));
        }
    }
}

/// Where an id is, or belongs, in a sorted list.
fn rank(id: NpcId, ids: &[NpcId]) -> usize {
    ids.partition_point(|other| *other < id)
}

/// The part of a sorted list that is nearest to an id, and no longer than [`NEIGHBOURS_TRIED`].
#[inline]
fn ids_round(id: NpcId, ids: &[NpcId]) -> &[NpcId] {
    let Some(last_start) = ids.len().checked_sub(NEIGHBOURS_TRIED) else { return ids };
    let start = rank(id, ids).saturating_sub(NEIGHBOURS_TRIED / 2).min(last_start);
    &ids[start..start + NEIGHBOURS_TRIED]
}

#[expect(clippy::disallowed_methods, reason = "each NPC has its own place, and each list is kept by id")]
pub fn update(roster: Res<Roster<NpcId>>, npcs: Query<(&Npc, &Pose, &Mind)>, spatial_index: ResMut<SpatialIndex>) {
    let spatial_index = spatial_index.into_inner();
    spatial_index.latest = (spatial_index.latest + 1) % PAST;
    // One that was dismissed in this tick is not despawned until its end.
    let on_map = npcs.iter().filter(|(npc, ..)| roster.get(npc.id).is_some());
    on_map.for_each(|(npc, pose, mind)| spatial_index.place(npc.id, IndexedNpc::new(npc, pose, mind)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_few_of_a_full_block_are_tried_as_neighbours() {
        let ids: Vec<_> = (0..10_000).map(NpcId).collect();
        assert_eq!(ids_round(NpcId(3), &ids[..10]), &ids[..10]);
        assert_eq!(ids_round(NpcId(0), &ids), &ids[..16]);
        assert_eq!(ids_round(NpcId(5000), &ids), &ids[4992..5008]);
        assert_eq!(ids_round(NpcId(9999), &ids), &ids[9984..]);
    }
}
