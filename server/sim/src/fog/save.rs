//! Saves and restores a fog: its view, its aliases and what it knows.
//!
//! What it has yet to see is not saved. A restored fog finds that out by comparing what it knows with the sim.

use skulk_shared::{Change, Hull, Item, ItemId, Known, Mind, NpcId, Ticks, Tile, TileState};

use super::Fog;
use crate::npc::spawner::SpawnTable;
use crate::save::{self, Encode, Load, Malformed, Reader, RestoreError, encode_list};
use crate::{News, Sim};

impl Fog {
    /// Its state as bytes, for [`Self::restore`] under the same [`crate::RULES_VERSION`].
    pub fn save(&self) -> Vec<u8> {
        let Self {
            is_omniscient,
            period,
            view,
            known,
            npcs,
            items,
            missiles,
            next_missile,
            shown,
            news: _,
            stale_tiles: _,
            stale_items: _,
            map_edition: _,
            items_read: _,
            npc_query: _,
        } = self;
        let mut bytes = Vec::new();
        let to = &mut bytes;
        is_omniscient.encode(to);
        period.encode(to);
        view.encode(to);
        shown.encode(to);
        missiles.encode(to);
        next_missile.encode(to);

        // Profiles follow from the spawn table.
        let Known { map, items: known_items, hulls, minds, npcs: _ } = known;
        map.changed().encode(to);
        encode_list(items.met().map(|(id, alias)| (id, known_items.get(&alias))), to);
        encode_list(npcs.met().map(|(id, alias)| (id, (hulls.get(&alias), minds.get(&alias)))), to);
        bytes
    }

    /// The fog that gave these bytes, for a sim at the tick at which it gave them. It has no [`Self::news`] yet.
    pub fn restore(sim: &Sim, saved: &[u8]) -> Result<Self, RestoreError> {
        let mut from = Reader::new(saved, save::bounds_of(&sim.world));
        let fog = Self::decode(sim, &mut from).map_err(|Malformed| from.error())?;
        save::require_canonical(saved, &fog.save())?;
        Ok(fog)
    }

    #[cold]
    fn decode(sim: &Sim, from: &mut Reader) -> save::Result<Self> {
        let is_omniscient = from.read()?;
        let period = from.read()?;
        let mut fog = Self::blank(sim, is_omniscient, period);
        fog.view = from.read()?;
        fog.shown = from.read()?;
        fog.missiles = from.read()?;
        fog.next_missile = from.read()?;
        save::require(period > Ticks::ZERO && fog.view.tick <= sim.tick() && fog.shown.is_sorted())?;

        from.each(&mut |from| {
            let (tile, state): (Tile, TileState) = from.read()?;
            fog.learn(Change::Tile { tile, state });
            Ok(())
        })?;
        from.each(&mut |from| {
            let (id, item): (ItemId, Option<Item>) = from.read()?;
            let id = fog.items.meet(id);
            fog.learn(Change::Item { id, item });
            Ok(())
        })?;
        from.each(&mut |from| fog.load_npc(sim, from))?;
        save::require(fog.view.npcs.iter().all(|npc| fog.known.npcs.contains_key(&npc.id)))?;
        Ok(Self { news: News::default(), ..fog })
    }

    fn load_npc(&mut self, sim: &Sim, from: &mut Reader) -> save::Result {
        let npc: NpcId = from.read()?;
        let id = self.meet(npc, &sim.world);
        if from.read()? {
            let mut hull: Hull = sim.world.resource::<SpawnTable>().recipe(npc).hull().ok_or(Malformed)?;
            hull.load(from)?;
            self.learn(Change::Hull { id, hull: hull.into() });
        }
        if let Some(mind) = from.read::<Option<Mind>>()? {
            self.learn(Change::Mind { id, mind: mind.into() });
        }
        Ok(())
    }
}
