//! Finds the routes that their NPCs cannot walk.

use std::collections::BTreeMap;

use skulk_shared::{Grid, Ground, Layout, Level, Map, NpcSpawn, Rooms, Terrain, Tile};

/// One doubt for each such route, in the order of the NPCs.
pub(super) fn doubts(level: &Level) -> Vec<String> {
    let routed = || level.npcs.iter().enumerate().filter(|(_, npc)| !npc.route.is_empty());
    if routed().next().is_none() {
        return Vec::new();
    }
    let start = Start { map: Map::new(level.plan.clone()), rooms: Rooms::of(&level.plan) };

    // NPCs that fit in the same places share one pass over the map.
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (id, npc) in routed() {
        let kind = &level.kinds[npc.kind.index()];
        let confined_to = start.rooms.at(npc.at).filter(|_| kind.traits.confined);
        let ground = Ground::of(kind.abilities(), npc.body.as_ref(), confined_to);
        groups.entry(Mobility::of(ground)).or_default().push((id, npc, ground));
    }
    let mut stopped = BTreeMap::new();
    for (mobility, npcs) in groups {
        let mut regions = match mobility {
            Mobility::Confined => Regions::new(level.plan.terrain.map(|terrain| terrain.is_room())),
            _ => Regions::new(npcs[0].2.clearance(&start)),
        };
        for (id, npc, _) in npcs {
            if let Some(point) = npc.route.iter().find(|point| !regions.joins(npc.at, **point)) {
                stopped.insert(id, (npc, *point, mobility));
            }
        }
    }

    let mut on_foot = Regions::new(level.plan.terrain.map(|terrain| !terrain.is_solid()));
    let mut by_breaches = Regions::new(level.plan.terrain.map(|terrain| *terrain != Terrain::Wall));
    let doubt = |(id, (npc, point, mobility)): (usize, (&NpcSpawn, Tile, Mobility))| {
        let cause = match mobility {
            _ if !by_breaches.joins(npc.at, point) => "walls shut it off",
            Mobility::Confined => "it is `confined`, and that is outside its room",
            _ if !on_foot.joins(npc.at, point) => "brick or glass is in the way",
            Mobility::Wide(_) => "a door is in the way, or there is no room for its body",
            Mobility::OpensNoDoors | Mobility::OpensDoors => "a door is in the way, and it opens none",
        };
        let kind = &level.kinds[npc.kind.index()].name;
        format!("NPC {id}, the {kind} at {}, cannot walk its route to {point}: {cause}", npc.at)
    };
    stopped.into_iter().map(doubt).collect()
}

/// A level before its first tick.
struct Start {
    map: Map,
    rooms: Rooms,
}

impl Layout for Start {
    fn map(&self) -> &Map {
        &self.map
    }

    fn rooms(&self) -> &Rooms {
        &self.rooms
    }
}

/// What of a [`Ground`] decides which tiles are joined.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mobility {
    OpensDoors,
    OpensNoDoors,
    Confined,
    /// With its footprint.
    Wide(Tile),
}

impl Mobility {
    fn of(ground: Ground) -> Self {
        match ground {
            Ground::Building => Self::OpensDoors,
            Ground::OpenDoors => Self::OpensNoDoors,
            Ground::Room(_) => Self::Confined,
            Ground::Box(_) => Self::Wide(ground.footprint()),
        }
    }
}

/// The connected stretches of some open tiles. Each is flooded once, when it is first asked about.
struct Regions {
    open: Grid<bool>,
    labels: Grid<u32>,
    count: u32,
}

impl Regions {
    const UNLABELLED: u32 = 0;

    fn new(open: Grid<bool>) -> Self {
        Self { labels: open.map(|_| Self::UNLABELLED), open, count: 0 }
    }

    fn joins(&mut self, from: Tile, to: Tile) -> bool {
        if self.labels[from] == Self::UNLABELLED {
            self.flood(from);
        }
        self.labels.get(to) == Some(&self.labels[from])
    }

    fn flood(&mut self, from: Tile) {
        self.count += 1;
        self.labels[from] = self.count;
        let mut front = vec![from];
        while let Some(tile) = front.pop() {
            for next in tile.neighbours() {
                if self.open.get(next) == Some(&true) && self.labels[next] == Self::UNLABELLED {
                    self.labels[next] = self.count;
                    front.push(next);
                }
            }
        }
    }
}
