//! Where every NPC stands: who is near a place now, and how each stood a moment ago.

use bevy_ecs::prelude::*;
use skulk_shared::{Angle, Area, Grid, Metres, NpcId, Point, Species, State, ThiefId, Tick, Ticks, Tile, limits};

use super::mind::Mind;
use super::{Npc, Pose};
use crate::roster::Roster;

/// NPCs are filed in squares of 4 x 4 tiles.
const BLOCK_BITS: u32 = 2;
const FRAMES: usize = limits::REWIND.0 as usize + 1;

/// An NPC as others find it.
#[derive(Clone, Copy)]
pub struct Figure {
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

#[derive(Clone, Copy)]
struct Link {
    block: Tile,
    next: Option<NpcId>,
}

#[derive(Resource)]
pub struct Crowd {
    /// A ring of the last few ticks, each indexed by id.
    frames: [Vec<Option<Figure>>; FRAMES],
    newest: usize,
    /// Each block starts a list of the NPCs in it, in order of id.
    blocks: Grid<Option<NpcId>>,
    links: Vec<Option<Link>>,
}

impl Crowd {
    pub fn new(bounds: Area, npcs: usize) -> Self {
        let last = bounds.max.block(BLOCK_BITS);
        let blocks = Grid::filled(last.x + 1, last.y + 1, None);
        Self { frames: std::array::from_fn(|_| vec![None; npcs]), newest: 0, blocks, links: vec![None; npcs] }
    }

    #[inline]
    pub fn get(&self, id: NpcId) -> Option<&Figure> {
        self.frames[self.newest][id.index()].as_ref()
    }

    /// By id.
    pub fn iter(&self) -> impl Iterator<Item = (NpcId, &Figure)> {
        (0..).map(NpcId).zip(&self.frames[self.newest]).filter_map(|(id, npc)| Some((id, npc.as_ref()?)))
    }

    /// As it stood up to [`limits::REWIND`] ago.
    pub fn recall(&self, id: NpcId, ago: Ticks) -> Option<&Figure> {
        self.frames[(self.newest + FRAMES - ago.0 as usize) % FRAMES][id.index()].as_ref().or(self.get(id))
    }

    /// The NPCs within `range`, in an order that follows from their places and ids alone.
    pub fn near(&self, at: Point, range: Metres) -> impl Iterator<Item = (NpcId, &Figure)> {
        let area = Area::near(at, range + Metres(1));
        let firsts = area.blocks(BLOCK_BITS).tiles().filter_map(|it| *self.blocks.get(it)?);
        let ids = firsts.flat_map(|first| std::iter::successors(Some(first), |id| self.links[id.index()]?.next));
        ids.filter_map(move |id| Some((id, self.get(id).filter(|npc| npc.at.within(range, at))?)))
    }

    pub fn remove(&mut self, id: NpcId) {
        self.frames.iter_mut().for_each(|frame| frame[id.index()] = None);
        self.unlink(id);
    }

    #[inline]
    fn place(&mut self, id: NpcId, figure: Figure) {
        self.frames[self.newest][id.index()] = Some(figure);
        let block = figure.at.tile().block(BLOCK_BITS);
        if self.links[id.index()].is_none_or(|link| link.block != block) {
            self.unlink(id);
            let next = self.pointer_to(id, block).replace(id);
            self.links[id.index()] = Some(Link { block, next });
        }
    }

    fn unlink(&mut self, id: NpcId) {
        if let Some(link) = self.links[id.index()] {
            *self.pointer_to(id, link.block) = link.next;
            self.links[id.index()] = None;
        }
    }

    /// The place in a block's list where `id` is, or belongs.
    fn pointer_to(&mut self, id: NpcId, block: Tile) -> &mut Option<NpcId> {
        let list = std::iter::successors(self.blocks[block], |id| self.links[id.index()]?.next);
        let before = list.take_while(|other| *other < id).last();
        match before.and_then(|before| self.links[before.index()].as_mut()) {
            Some(link) => &mut link.next,
            None => &mut self.blocks[block],
        }
    }
}

#[expect(clippy::disallowed_methods, reason = "each NPC has its own place, and each list is kept by id")]
pub fn count(roster: Res<Roster<NpcId>>, npcs: Query<(&Npc, &Pose, &Mind)>, crowd: ResMut<Crowd>) {
    let crowd = crowd.into_inner();
    crowd.newest = (crowd.newest + 1) % FRAMES;
    // One that was dismissed in this tick is not despawned until its end.
    npcs.iter().filter(|(npc, ..)| roster.get(npc.id).is_some()).for_each(|(npc, pose, mind)| {
        let figure = Figure {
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
        crowd.place(npc.id, figure);
    });
}
