//! A level as it stands before its first tick, for pictures that have no match behind them.

use skulk_shared::{
    Holder, Hull, Item, ItemId, Known, Level, Motion, NpcId, NpcSpawn, NpcView, State, ThiefId, ThiefView, Tile, View,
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
            facing: npc.initial_facing(&known.map),
            state: if kind.abilities().inspects { State::Inspect } else { State::Patrol },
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
