//! Whether a level can be won. What makes it impossible is an error, and what makes it odd is a doubt.

use std::collections::BTreeMap;

use skulk_shared::{Goal, Grid, Hp, ItemKind, Level, Species, Terrain, Tile};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unwinnable {
    #[error("a heist needs an exit, and the map has none")]
    NoExit,
    #[error("the loot at {0} cannot be reached from a spawn")]
    LootOutOfReach(Tile),
    #[error("the exit at {0} cannot be reached from a spawn")]
    ExitOutOfReach(Tile),
}

impl Unwinnable {
    pub fn help(self) -> &'static str {
        match self {
            Self::NoExit => "put an `X` on the map, or set another `goal`",
            _ => "leave a way by floor, doors, brick or glass; nothing passes between tiles that touch at a corner",
        }
    }
}

pub(crate) fn check(level: &Level) -> Result<(), Unwinnable> {
    if level.plan.goal != Goal::Heist {
        return Ok(());
    }
    let exit = level.plan.tiles_of(Terrain::Exit).next().ok_or(Unwinnable::NoExit)?;
    let reach = Reach::of(level, &level.spawns);
    if let Some(loot) = items(level, ItemKind::Loot).find(|loot| !reach.includes(*loot)) {
        return Err(Unwinnable::LootOutOfReach(loot));
    }
    let escapes = level.plan.tiles_of(Terrain::Exit).any(|exit| reach.includes(exit));
    if escapes { Ok(()) } else { Err(Unwinnable::ExitOutOfReach(exit)) }
}

/// What an author most likely did not mean, in a level that loads.
pub fn doubts(level: &Level) -> Vec<String> {
    let (plan, mut doubts) = (&level.plan, Vec::new());
    let has = |species| level.npcs.iter().any(|npc| level.kinds[npc.kind.index()].species == species);
    let (goal, lacks) = match plan.goal {
        Goal::Evade => ("an evade level", level.npcs.is_empty().then_some("no NPC to shake off")),
        Goal::Heist => ("a heist", items(level, ItemKind::Loot).next().is_none().then_some("no loot")),
        Goal::Coverup => ("a cover-up", items(level, ItemKind::Evidence).nth(1).is_none().then_some("nothing to hide")),
        Goal::Siege => ("a siege", (!has(Species::Construct)).then_some("no construct")),
    };
    doubts.extend(lacks.map(|lacks| format!("this is {goal} with {lacks}")));

    let reach = Reach::of(level, &level.spawns[..1]);
    let affordable = |tile: Tile| reach.bolts[tile] <= plan.tuning.bolts.into();
    if let Some(loot) = items(level, ItemKind::Loot).find(|loot| plan.goal == Goal::Heist && !affordable(*loot)) {
        doubts.push(format!("a thief who plays alone cannot get to the loot at {loot}"));
    }
    let hints = plan.hints.iter().filter(|hint| !reach.includes(hint.at));
    doubts.extend(hints.map(|hint| format!("no thief can get to the hint at {}", hint.at)));
    doubts
}

fn items(level: &Level, wanted: ItemKind) -> impl Iterator<Item = Tile> {
    level.items.iter().filter(move |(kind, _)| *kind == wanted).map(|(_, tile)| *tile)
}

/// Where thieves can get to.
struct Reach {
    /// The fewest bolts to spend on brick and glass on the way to each tile.
    bolts: Grid<u32>,
}

impl Reach {
    const NEVER: u32 = u32::MAX;

    fn of(level: &Level, from: &[Tile]) -> Self {
        let (plan, tuning) = (&level.plan, level.plan.tuning);
        let to_break = |hp: Hp| (tuning.bolts > 0).then(|| u32::from(hp.0.div_ceil(tuning.bolt_damage.0)));
        let mut bolts = plan.terrain.map(|_| Self::NEVER);
        from.iter().for_each(|tile| bolts[*tile] = 0);
        // The tiles to spread from, by what it took to get to them.
        let mut fronts = BTreeMap::from([(0_u32, from.to_vec())]);
        while let Some((spent, mut front)) = fronts.pop_first() {
            while let Some(tile) = front.pop() {
                for next in tile.neighbours() {
                    let price = match plan.at(next) {
                        Terrain::Wall => None,
                        Terrain::Brick => to_break(tuning.brick_hp),
                        Terrain::Glass => to_break(tuning.glass_hp),
                        _ => Some(0),
                    };
                    let Some(price) = price.filter(|_| bolts[next] == Self::NEVER) else { continue };
                    bolts[next] = spent.saturating_add(price).min(Self::NEVER - 1);
                    if price == 0 { &mut front } else { fronts.entry(bolts[next]).or_default() }.push(next);
                }
            }
        }
        Self { bolts }
    }

    fn includes(&self, tile: Tile) -> bool {
        self.bolts.get(tile).is_some_and(|bolts| *bolts != Self::NEVER)
    }
}
