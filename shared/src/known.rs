//! What stands on the floor plan, as it was last seen. It is built up from changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{FloorPlan, Hp, Hull, ItemId, Map, NpcId, Point, Species, ThiefId, Tile, TileState, Traits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ItemKind {
    Loot,
    Key,
    Evidence,
    Body(Species),
    /// One tile of a breach. Tiles that touch count as one piece of evidence.
    Rubble,
}

impl ItemKind {
    pub const fn is_evidence(self) -> bool {
        !matches!(self, Self::Loot | Self::Key)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    Floor,
    /// The locker at the item's place.
    Locker,
    /// The item is wherever this thief is; its own place is where it was picked up.
    Thief(ThiefId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Item {
    pub kind: ItemKind,
    pub at: Point,
    pub holder: Holder,
}

/// What never changes about an NPC.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    pub name: String,
    pub kind: String,
    pub species: Species,
    /// Its own figures, as the factory varied them.
    pub traits: Traits,
}

/// What an NPC has in mind. Only an omniscient fog shows it: in replays and the debug view.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mind {
    /// Its patrol loop.
    pub route: Vec<Point>,
    /// The corners of the way that it set out on. A hound has only its target, and at a walk perhaps one corner.
    pub path: Vec<Point>,
    /// A hound is following a wall.
    pub dead_end: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Tile {
        tile: Tile,
        state: TileState,
    },
    /// With no item, it is gone: taken, swept, or no longer where it was last seen.
    Item {
        id: ItemId,
        item: Option<Item>,
    },
    /// An NPC is met for the first time.
    Npc {
        id: NpcId,
        profile: Box<Profile>,
    },
    /// A construct is met for the first time.
    Hull {
        id: NpcId,
        hull: Box<Hull>,
    },
    Cell {
        id: NpcId,
        cell: Tile,
        hp: Hp,
    },
    Mind {
        id: NpcId,
        mind: Box<Mind>,
    },
}

#[derive(Clone, Debug)]
pub struct Known {
    pub map: Map,
    pub items: BTreeMap<ItemId, Item>,
    pub npcs: BTreeMap<NpcId, Profile>,
    pub hulls: BTreeMap<NpcId, Hull>,
    pub minds: BTreeMap<NpcId, Mind>,
}

impl Known {
    /// The bare plan.
    pub fn new(plan: Arc<FloorPlan>) -> Self {
        Self {
            map: Map::new(plan),
            items: BTreeMap::new(),
            npcs: BTreeMap::new(),
            hulls: BTreeMap::new(),
            minds: BTreeMap::new(),
        }
    }

    /// A change to something that does not exist is ignored.
    pub fn apply(&mut self, change: &Change) {
        match change {
            Change::Tile { tile, state } => self.map.set(*tile, *state),
            Change::Item { id, item: Some(item) } => _ = self.items.insert(*id, *item),
            Change::Item { id, item: None } => _ = self.items.remove(id),
            Change::Npc { id, profile } => _ = self.npcs.insert(*id, Profile::clone(profile)),
            Change::Hull { id, hull } => _ = self.hulls.insert(*id, Hull::clone(hull)),
            Change::Cell { id, cell, hp } => {
                if let Some(left) = self.hulls.get_mut(id).and_then(|hull| hull.hp.get_mut(*cell)) {
                    *left = *hp;
                }
            }
            Change::Mind { id, mind } => _ = self.minds.insert(*id, Mind::clone(mind)),
        }
    }

    /// The changes that turn the bare plan into this: for a late joiner, or a keyframe.
    pub fn whole(&self) -> Vec<Change> {
        let tiles = self.map.changed().iter().map(|(&tile, &state)| Change::Tile { tile, state });
        let items = self.items.iter().map(|(&id, &item)| Change::Item { id, item: Some(item) });
        let npcs = self.npcs.iter().map(|(&id, profile)| Change::Npc { id, profile: profile.clone().into() });
        let hulls = self.hulls.iter().map(|(&id, hull)| Change::Hull { id, hull: hull.clone().into() });
        let minds = self.minds.iter().map(|(&id, mind)| Change::Mind { id, mind: mind.clone().into() });
        tiles.chain(items).chain(npcs).chain(hulls).chain(minds).collect()
    }
}
