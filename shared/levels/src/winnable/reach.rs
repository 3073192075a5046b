//! Where thieves can get to, and how many bolts it takes.

use std::collections::BTreeMap;

use skulk_shared::{FloorPlan, Grid, Hp, Terrain, Tile};

pub(super) struct Reach {
    /// The fewest bolts to spend on brick and glass on the way to each tile.
    bolts: Grid<u32>,
}

impl Reach {
    const NEVER: u32 = u32::MAX;

    /// From the nearest of some tiles.
    pub fn of(plan: &FloorPlan, from: &[Tile]) -> Self {
        let to_break = |hp: Hp| u32::from(hp.0.div_ceil(plan.tuning.bolt_damage.0));
        let mut bolts = plan.terrain.map(|_| Self::NEVER);
        from.iter().for_each(|tile| bolts[*tile] = 0);
        // The tiles to spread from, by what it took to get to them.
        let mut fronts = BTreeMap::from([(0_u32, from.to_vec())]);
        while let Some((spent, mut front)) = fronts.pop_first() {
            while let Some(tile) = front.pop() {
                for next in tile.neighbours() {
                    let price = match plan.at(next) {
                        Terrain::Wall => continue,
                        _ if bolts[next] != Self::NEVER => continue,
                        Terrain::Brick => to_break(plan.tuning.brick_hp),
                        Terrain::Glass => to_break(plan.tuning.glass_hp),
                        _ => 0,
                    };
                    bolts[next] = spent.saturating_add(price).min(Self::NEVER - 1);
                    if price == 0 { &mut front } else { fronts.entry(bolts[next]).or_default() }.push(next);
                }
            }
        }
        Self { bolts }
    }

    /// None if walls shut the tile off.
    pub fn bolts_to(&self, tile: Tile) -> Option<u32> {
        self.bolts.get(tile).copied().filter(|bolts| *bolts != Self::NEVER)
    }
}
