//! Where every NPC stands: who is near a place now, and how each stood a moment ago.

use bevy_ecs::prelude::*;
use skulk_shared::{Angle, Area, Grid, Metres, NpcId, Point, Species, State, ThiefId, Tick, Ticks, Tile, limits};
use smallvec::SmallVec;

use super::mind::Mind;
use super::{Npc, Pose};
use crate::roster::Roster;

/// NPCs are filed in squares of 4 x 4 tiles.
const BLOCK_BITS: u32 = 2;
/// In looking for a neighbour, an NPC tries no more than this many of those in each block.
const NEIGHBOURS_TRIED: usize = 16;
const FRAMES: usize = limits::REWIND.0 as usize + 1;

/// An NPC as others find it.
#[derive(Clone, Copy)]
pub struct IndexedNpc {
    pub at: Point,
    pub facing: Angle,
    pub species: Species,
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

#[derive(Resource)]
pub struct SpatialIndex {
    /// A ring of the last few ticks, each indexed by id.
    frames: [Vec<Option<IndexedNpc>>; FRAMES],
    newest: usize,
    /// The NPCs in each block, in order of id.
    blocks: Grid<SmallVec<NpcId, 8>>,
    /// The block in which each NPC is filed.
    filed: Vec<Option<Tile>>,
}

impl SpatialIndex {
    pub fn new(bounds: Area, npcs: usize) -> Self {
        let last = bounds.max.block(BLOCK_BITS);
        let blocks = Grid::filled(last.x + 1, last.y + 1, SmallVec::new());
        Self { frames: std::array::from_fn(|_| vec![None; npcs]), newest: 0, blocks, filed: vec![None; npcs] }
    }

    #[inline]
    pub fn get(&self, id: NpcId) -> Option<&IndexedNpc> {
        self.frames[self.newest][id.index()].as_ref()
    }

    /// By id.
    pub fn iter(&self) -> impl Iterator<Item = (NpcId, &IndexedNpc)> {
        (0..).map(NpcId).zip(&self.frames[self.newest]).filter_map(|(id, npc)| Some((id, npc.as_ref()?)))
    }

    /// As it stood up to [`limits::REWIND`] ago.
    pub fn recall(&self, id: NpcId, ago: Ticks) -> Option<&IndexedNpc> {
        self.frames[(self.newest + FRAMES - ago.0 as usize) % FRAMES][id.index()].as_ref().or(self.get(id))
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
        self.frames.iter_mut().for_each(|frame| frame[id.index()] = None);
        self.unfile(id);
    }

    #[inline]
    fn blocks_near(&self, at: Point, range: Metres) -> impl Iterator<Item = &[NpcId]> {
        let blocks = Area::near(at, range + Metres(1)).blocks(BLOCK_BITS);
        blocks.tiles().filter_map(|block| self.blocks.get(block)).map(SmallVec::as_slice)
    }

    #[inline]
    fn place(&mut self, id: NpcId, figure: IndexedNpc) {
        self.frames[self.newest][id.index()] = Some(figure);
        let block = figure.at.tile().block(BLOCK_BITS);
        if self.filed[id.index()] != Some(block) {
            self.unfile(id);
            let ids = &mut self.blocks[block];
            ids.insert(rank(id, ids), id);
            self.filed[id.index()] = Some(block);
        }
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
pub fn count(roster: Res<Roster<NpcId>>, npcs: Query<(&Npc, &Pose, &Mind)>, spatial_index: ResMut<SpatialIndex>) {
    let spatial_index = spatial_index.into_inner();
    spatial_index.newest = (spatial_index.newest + 1) % FRAMES;
    // One that was dismissed in this tick is not despawned until its end.
    npcs.iter().filter(|(npc, ..)| roster.get(npc.id).is_some()).for_each(|(npc, pose, mind)| {
        let figure = IndexedNpc {
            at: pose.at,
            facing: pose.facing,
            species: npc.species,
            state: mind.state,
            hunting: mind.hunting,
            social: npc.traits.social,
            deaf: npc.traits.deaf || npc.species == Species::Inspector,
            talking_to: mind.talking_to,
            sensed_thief: mind.quarry.map(|(_, when)| when),
            watches: mind.watches,
        };
        spatial_index.place(npc.id, figure);
    });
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
