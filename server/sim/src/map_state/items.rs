//! Loot, keys and evidence.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use skulk_shared::{Area, Holder, Item, ItemId, ItemKind, Level, Metres, Point, Tile};

use crate::save::{self, Encode, Load, Reader, record};

struct Entry {
    item: Item,
    /// It has been pocketed, spent or swept away.
    gone: bool,
    /// The piece of evidence that it counts as: itself, or for rubble, a tile of the same breach.
    piece: ItemId,
}

record!(Entry { item, gone, piece });

#[derive(Resource, Default)]
pub struct Items {
    entries: Vec<Entry>,
    /// What is on the floor, by place: evidence, which every NPC looks for, apart from the rest.
    lying: [BTreeSet<(Tile, ItemId)>; 2],
    /// Each item that was added or moved, in order, so that a fog knows what to look at again.
    journal: Vec<ItemId>,
}

impl Items {
    pub fn new(level: &Level) -> Self {
        let mut items = Self::default();
        for (kind, tile) in &level.items {
            items.add(*kind, tile.centre());
        }
        items
    }

    /// How many ids have been given out.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn add(&mut self, kind: ItemKind, at: Point) -> ItemId {
        let id = ItemId(self.entries.len() as u32);
        self.entries.push(Entry { item: Item { kind, at, holder: Holder::Floor }, gone: true, piece: id });
        self.put(id, at, Holder::Floor);
        id
    }

    /// Rubble joins all that touches it into one piece.
    pub fn add_rubble(&mut self, tile: Tile) {
        let id = self.add(ItemKind::Rubble, tile.centre());
        let oldest = self.rubble_beside(id).map(|rubble| self.piece(rubble)).min().unwrap_or(id);
        // The oldest heap is left as it is, so adding to a large one costs no more than starting one.
        for rubble in self.connected_rubble(id, |rubble| self.piece(rubble) != oldest) {
            self.entries[rubble.index()].piece = oldest;
        }
    }

    /// A tile of rubble, and all that touches it, directly or not.
    pub fn heap(&self, rubble: ItemId) -> BTreeSet<ItemId> {
        self.connected_rubble(rubble, |_| true)
    }

    fn connected_rubble(&self, first: ItemId, wanted: impl Fn(ItemId) -> bool) -> BTreeSet<ItemId> {
        let mut heap = BTreeSet::from([first]);
        let mut edge = vec![first];
        while let Some(id) = edge.pop() {
            edge.extend(self.rubble_beside(id).filter(|id| wanted(*id) && heap.insert(*id)));
        }
        heap
    }

    fn rubble_beside(&self, id: ItemId) -> impl Iterator<Item = ItemId> {
        let touching = self.lying_in(true, Area::around(self[id].at.tile(), 1), None);
        touching.filter(|id| self[*id].kind == ItemKind::Rubble)
    }

    pub fn put(&mut self, id: ItemId, at: Point, holder: Holder) {
        self.remove(id);
        let entry = &mut self.entries[id.index()];
        entry.item.at = at;
        entry.item.holder = holder;
        entry.gone = false;
        if holder == Holder::Floor {
            self.lying[usize::from(entry.item.kind.is_evidence())].insert((at.tile(), id));
        }
    }

    pub fn remove(&mut self, id: ItemId) {
        let entry = &mut self.entries[id.index()];
        entry.gone = true;
        self.lying[usize::from(entry.item.kind.is_evidence())].remove(&(entry.item.at.tile(), id));
        self.journal.push(id);
    }

    /// The item, unless it is gone.
    pub fn get(&self, id: ItemId) -> Option<Item> {
        self.entries.get(id.index()).filter(|entry| !entry.gone).map(|entry| entry.item)
    }

    pub fn piece(&self, id: ItemId) -> ItemId {
        self.entries[id.index()].piece
    }

    pub fn journal(&self) -> &[ItemId] {
        &self.journal
    }

    pub fn any_evidence_lies_about(&self) -> bool {
        !self.lying[1].is_empty()
    }

    pub fn all_lying_evidence(&self) -> impl Iterator<Item = ItemId> {
        self.lying[1].iter().map(|(_, id)| *id)
    }

    /// The evidence on an area's tiles, in reading order, from the piece `start` on.
    pub fn evidence_in(&self, area: Area, start: Option<ItemId>) -> impl Iterator<Item = ItemId> {
        self.lying_in(true, area, start)
    }

    /// All that lies on the tiles near a point.
    pub fn lying_near(&self, at: Point, range: Metres) -> impl Iterator<Item = ItemId> {
        [false, true].into_iter().flat_map(move |evidence| self.lying_in(evidence, Area::near(at, range), None))
    }

    pub fn any_lies_on(&self, tile: Tile) -> bool {
        self.lying_near(tile.centre(), Metres::HALF).next().is_some()
    }

    /// It skips from row to row, so the cost follows what is in the area and not what is beside it.
    fn lying_in(&self, evidence: bool, area: Area, start: Option<ItemId>) -> impl Iterator<Item = ItemId> {
        let lying = &self.lying[usize::from(evidence)];
        let first = (area.min, ItemId(0));
        let mut from = start.map_or(first, |id| first.max((self[id].at.tile(), id)));
        std::iter::from_fn(move || {
            loop {
                let &(tile, id) = lying.range(from..).next().filter(|(tile, _)| *tile <= area.max)?;
                if area.contains(tile) {
                    from = (tile, ItemId(id.0 + 1));
                    return Some(id);
                }
                from = (Tile::new(area.min.x, tile.y + i32::from(tile.x > area.max.x)), ItemId(0));
            }
        })
    }
}

/// An item as it last was, even if it is gone.
impl std::ops::Index<ItemId> for Items {
    type Output = Item;

    fn index(&self, id: ItemId) -> &Item {
        &self.entries[id.index()].item
    }
}

impl Encode for Items {
    fn encode(&self, to: &mut Vec<u8>) {
        let Self { entries, lying: _, journal: _ } = self;
        entries.encode(to);
    }
}

impl Load for Items {
    /// The journal then names every item once, so a fog looks at each of them again.
    fn load(&mut self, from: &mut Reader) -> save::Result {
        *self = Self::default();
        from.bounds.items = from.read()?;
        for id in (0..from.bounds.items as u32).map(ItemId) {
            let entry: Entry = from.read()?;
            if !entry.gone && entry.item.holder == Holder::Floor {
                self.lying[usize::from(entry.item.kind.is_evidence())].insert((entry.item.at.tile(), id));
            }
            self.entries.push(entry);
            self.journal.push(id);
        }
        Ok(())
    }
}
