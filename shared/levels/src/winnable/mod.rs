//! Whether a level can be won. What makes it impossible is an error, and what makes it odd is a doubt.

mod reach;
mod routes;

use skulk_shared::{FloorPlan, Goal, ItemKind, Level, Terrain, Tile};

use self::reach::Reach;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unwinnable {
    #[error("a heist needs an exit, and the map has none")]
    NoExit,
    #[error("the loot at {0} cannot be reached from a spawn: {1}")]
    LootOutOfReach(Tile, Blockage),
    #[error("the exit at {0} cannot be reached from a spawn: {1}")]
    ExitOutOfReach(Tile, Blockage),
}

/// What keeps a thief from a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Blockage {
    #[error("walls shut it off")]
    Walls,
    #[error("brick or glass is in the way, and `bolts` is 0")]
    NoBolts,
    #[error("the way through brick or glass takes {needed} bolts, and `bolts` is {carried}")]
    TooFewBolts { needed: u32, carried: u8 },
}

impl Unwinnable {
    pub fn help(self) -> &'static str {
        match self {
            Self::NoExit => "put an `X` on the map, or set another `goal`",
            Self::LootOutOfReach(_, Blockage::Walls) | Self::ExitOutOfReach(_, Blockage::Walls) => {
                "leave a way by floor, doors, brick or glass; nothing passes between tiles that touch at a corner"
            }
            _ => "give thieves `bolts` under [rules], or leave a way by floor and doors",
        }
    }
}

impl Blockage {
    /// What keeps one thief from a tile, if anything does.
    fn on_the_way(plan: &FloorPlan, reach: &Reach, tile: Tile) -> Option<Self> {
        let carried = plan.tuning.bolts;
        match reach.bolts_to(tile) {
            None => Some(Self::Walls),
            // Bolts are endless in a siege.
            Some(needed) if needed <= carried.into() || plan.goal == Goal::Siege => None,
            Some(_) if carried == 0 => Some(Self::NoBolts),
            Some(needed) => Some(Self::TooFewBolts { needed, carried }),
        }
    }

    /// The same for a team, which has more bolts between them.
    fn for_a_team(plan: &FloorPlan, reach: &Reach, tile: Tile) -> Option<Self> {
        Self::on_the_way(plan, reach, tile).filter(|blockage| !matches!(blockage, Self::TooFewBolts { .. }))
    }
}

pub(crate) fn check(level: &Level) -> Result<(), Unwinnable> {
    let plan = &level.plan;
    if plan.goal != Goal::Heist {
        return Ok(());
    }
    let reach = Reach::of(plan, &level.spawns);
    let cost = |exit: &Tile| reach.bolts_to(*exit).unwrap_or(u32::MAX);
    let exit = plan.tiles_of(Terrain::Exit).min_by_key(cost).ok_or(Unwinnable::NoExit)?;
    for loot in items(level, ItemKind::Loot) {
        if let Some(blockage) = Blockage::for_a_team(plan, &reach, loot) {
            return Err(Unwinnable::LootOutOfReach(loot, blockage));
        }
    }
    Blockage::for_a_team(plan, &reach, exit).map_or(Ok(()), |blockage| Err(Unwinnable::ExitOutOfReach(exit, blockage)))
}

/// What an author most likely did not mean, in a level that loads.
pub fn doubts(level: &Level) -> Vec<String> {
    let mut doubts = Vec::from_iter(pointless_goal(level));
    doubts.extend(loot_beyond_one_thief(level));
    doubts.extend(sealed_spawns(level));
    doubts.extend(sealed_places(level));
    doubts.extend(routes::doubts(level));
    doubts
}

fn pointless_goal(level: &Level) -> Option<String> {
    let (goal, lacks) = match level.plan.goal {
        Goal::Evade => ("an evade level", level.npcs.is_empty().then_some("no NPC to shake off")),
        Goal::Heist => ("a heist", items(level, ItemKind::Loot).next().is_none().then_some("no loot")),
        Goal::Coverup => ("a cover-up", items(level, ItemKind::Evidence).nth(1).is_none().then_some("nothing to hide")),
        Goal::Siege => ("a siege", constructs(level).next().is_none().then_some("no construct")),
    };
    lacks.map(|lacks| format!("this is {goal} with {lacks}"))
}

fn loot_beyond_one_thief(level: &Level) -> Option<String> {
    if level.plan.goal != Goal::Heist {
        return None;
    }
    let reach = Reach::of(&level.plan, &level.spawns[..1]);
    items(level, ItemKind::Loot).find_map(|loot| {
        let blockage = Blockage::on_the_way(&level.plan, &reach, loot)?;
        Some(format!("a thief who plays alone cannot get to the loot at {loot}: {blockage}"))
    })
}

/// The spawns from which a thief can take no part in the goal.
fn sealed_spawns(level: &Level) -> Vec<String> {
    let plan = &level.plan;
    let (wanted, places): (_, Vec<_>) = match plan.goal {
        Goal::Evade => ("any NPC", level.npcs.iter().map(|npc| npc.at).collect()),
        Goal::Heist => ("an exit", plan.tiles_of(Terrain::Exit).collect()),
        Goal::Coverup => ("any evidence", items(level, ItemKind::Evidence).collect()),
        Goal::Siege => ("any construct", constructs(level).collect()),
    };
    let (wanted, places) =
        if places.is_empty() { ("the first spawn", &level.spawns[..1]) } else { (wanted, &places[..]) };
    // A way costs the same in both directions, so one search serves every spawn.
    let reach = Reach::of(plan, places);
    let doubt = |spawn: &Tile| {
        let blockage = Blockage::on_the_way(plan, &reach, *spawn)?;
        Some(format!("the spawn at {spawn} is sealed, and a thief there cannot get to {wanted}: {blockage}"))
    };
    level.spawns.iter().filter_map(doubt).collect()
}

/// The hints, and in a siege the constructs, that no thief can get to.
fn sealed_places(level: &Level) -> Vec<String> {
    let plan = &level.plan;
    let reach = Reach::of(plan, &level.spawns);
    let hints = plan.hints.iter().map(|hint| ("hint", hint.at));
    let targets = constructs(level).filter(|_| plan.goal == Goal::Siege).map(|at| ("construct", at));
    let doubt = |(what, at)| {
        let blockage = Blockage::for_a_team(plan, &reach, at)?;
        Some(format!("no thief can get to the {what} at {at}: {blockage}"))
    };
    hints.chain(targets).filter_map(doubt).collect()
}

fn items(level: &Level, wanted: ItemKind) -> impl Iterator<Item = Tile> {
    level.items.iter().filter(move |(kind, _)| *kind == wanted).map(|(_, tile)| *tile)
}

/// Where each starts.
fn constructs(level: &Level) -> impl Iterator<Item = Tile> {
    level.npcs.iter().filter(|npc| level.kinds[npc.kind.index()].abilities().has_hull).map(|npc| npc.at)
}
