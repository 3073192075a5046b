//! A level as it stands before its first tick, for pictures that have no match behind them.

use skulk_shared::{
    Angle, Barrier, Holder, Hull, Item, ItemId, Known, Level, Map, Motion, NpcId, NpcSpawn, NpcView, Species, State,
    ThiefId, ThiefView, Tile, View, limits,
};

/// A thief is on each spawn, and every NPC is just as its kind has it.
pub fn opening(level: &Level) -> (Known, View) {
    let mut known = Known::new(level.plan.clone());
    let item = |&(kind, tile): &(_, Tile)| Item { kind, at: tile.centre(), holder: Holder::Floor };
    known.items.extend((0..).map(ItemId).zip(level.items.iter().map(item)));
    let hull = |(id, npc): (NpcId, &NpcSpawn)| Some((id, Hull::new(npc.body.clone()?, level.plan.tuning.cell_hp)));
    known.hulls.extend((0..).map(NpcId).zip(&level.npcs).filter_map(hull));

    let npc = |(id, npc): (NpcId, &NpcSpawn)| {
        let kind = &level.kinds[npc.kind.index()];
        NpcView {
            id,
            species: kind.species,
            at: npc.at.centre(),
            facing: npc.facing.unwrap_or_else(|| longest_way(&known.map, npc.at)),
            state: if kind.species == Species::Inspector { State::Inspect } else { State::Patrol },
            view: kind.traits.view,
            fov: kind.traits.fov,
            smell: kind.traits.smell,
            confined: kind.traits.confined,
            ..NpcView::default()
        }
    };
    let thief = |(id, spawn): (u8, &Tile)| {
        let motion = Motion { at: spawn.centre(), ..Motion::default() };
        ThiefView { id: ThiefId(id), motion, ..ThiefView::default() }
    };
    let thieves = (0..=u8::MAX).zip(&level.spawns).map(thief).collect();
    let npcs = (0..).map(NpcId).zip(&level.npcs).map(npc).collect();
    (known, View { thieves, npcs, ..View::default() })
}

fn longest_way(map: &Map, from: Tile) -> Angle {
    let length = |side: &Tile| {
        (1..limits::MAP_SIDE).take_while(|step| !map.blocks(Barrier::Sight, from + *side * *step)).count()
    };
    Tile::SIDES.into_iter().rev().max_by_key(length).map_or(Angle::EAST, |side| Angle::of(side.corner()))
}
