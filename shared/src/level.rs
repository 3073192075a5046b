//! A level, resolved: all that the sim needs besides a seed, in integers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Angle, Area, FigureError, FloorPlan, Grid, Hull, ItemKind, Kind, KindId, NpcId, Part};
use crate::{Tile, limits};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Level {
    pub plan: Arc<FloorPlan>,
    /// Thieves take these in turn, by id.
    pub spawns: Vec<Tile>,
    /// Loot, keys and evidence, indexed by [`crate::ItemId`].
    pub items: Vec<(ItemKind, Tile)>,
    /// Indexed by [`KindId`].
    pub kinds: Vec<Kind>,
    /// Indexed by [`NpcId`].
    pub npcs: Vec<NpcSpawn>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct NpcSpawn {
    pub kind: KindId,
    pub at: Tile,
    /// With no name given, the factory picks one.
    pub name: Option<String>,
    /// With none, it faces the longest clear way.
    pub facing: Option<Angle>,
    /// A route of one point is a post. With no route, it draws its own.
    pub route: Vec<Tile>,
    pub partner: Option<NpcId>,
    /// A construct's cells.
    pub body: Option<Grid<Part>>,
}

/// Why the sim cannot run a level.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Flaw {
    #[error(transparent)]
    Figure(#[from] FigureError),
    #[error("the map has no spawn")]
    NoSpawn,
    #[error("the level has {0} NPCs, and the limit is {limit}", limit = limits::NPCS)]
    TooManyNpcs(usize),
    #[error("a spawn or an item at {0} is not on open floor")]
    NotOnFloor(Tile),
    #[error("NPC {0} is of a kind that the level does not have")]
    UnknownKind(NpcId),
    #[error("NPC {0} stands at {1}, which is not open floor")]
    NpcInWall(NpcId, Tile),
    #[error("NPC {0} has a route point at {1}, which is in a wall")]
    RouteInWall(NpcId, Tile),
    #[error("NPC {0} has a partner that is not another NPC")]
    BadPartner(NpcId),
    #[error("NPC {0} has a body, which only a construct can have")]
    StrayBody(NpcId),
    #[error("construct {0} has no solid cell")]
    NoSolidCell(NpcId),
    #[error("construct {0} is larger than {side} x {side} cells", side = limits::HULL_SIDE)]
    BodyTooLarge(NpcId),
    #[error("construct {0} does not fit where it stands: its body overlaps {1}")]
    BodyInWall(NpcId, Tile),
}

impl Level {
    /// Checks what the sim relies on. Whether the level can be won is for the level loader to say.
    pub fn check(&self) -> Result<(), Flaw> {
        self.plan.tuning.check()?;
        self.kinds.iter().try_for_each(|kind| kind.traits.check())?;
        if self.spawns.is_empty() {
            return Err(Flaw::NoSpawn);
        }
        if self.npcs.len() > limits::NPCS {
            return Err(Flaw::TooManyNpcs(self.npcs.len()));
        }
        let mut placed = self.spawns.iter().chain(self.items.iter().map(|(_, tile)| tile));
        if let Some(tile) = placed.find(|tile| !self.is_open(**tile)) {
            return Err(Flaw::NotOnFloor(*tile));
        }
        (0..).map(NpcId).zip(&self.npcs).try_for_each(|(id, npc)| self.check_npc(id, npc))
    }

    /// Whether a thief, an item or an NPC may start on a tile.
    pub fn is_open(&self, tile: Tile) -> bool {
        !self.plan.at(tile).is_solid() && !self.plan.at(tile).is_door()
    }

    fn check_npc(&self, id: NpcId, npc: &NpcSpawn) -> Result<(), Flaw> {
        let kind = self.kinds.get(npc.kind.index()).ok_or(Flaw::UnknownKind(id))?;
        if !self.is_open(npc.at) {
            return Err(Flaw::NpcInWall(id, npc.at));
        }
        if let Some(point) = npc.route.iter().find(|point| self.plan.at(**point).is_solid()) {
            return Err(Flaw::RouteInWall(id, *point));
        }
        if npc.partner.is_some_and(|partner| partner == id || partner.index() >= self.npcs.len()) {
            return Err(Flaw::BadPartner(id));
        }
        match (&npc.body, kind.abilities().has_hull) {
            (None, false) => Ok(()),
            (Some(_), false) => Err(Flaw::StrayBody(id)),
            (Some(body), true) if body.cells().contains(&Part::Solid) => self.check_body(id, npc.at, body),
            (_, true) => Err(Flaw::NoSolidCell(id)),
        }
    }

    fn check_body(&self, id: NpcId, at: Tile, body: &Grid<Part>) -> Result<(), Flaw> {
        if body.width().max(body.height()) > limits::HULL_SIDE {
            return Err(Flaw::BodyTooLarge(id));
        }
        let mut footprint = Area::under(at.centre(), Hull::half_size_of(body)).tiles();
        footprint.find(|tile| !self.is_open(*tile)).map_or(Ok(()), |tile| Err(Flaw::BodyInWall(id, tile)))
    }
}
