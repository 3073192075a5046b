//! What can be seen and heard. The sim decides by these rules, and the scene draws by them.

use crate::paths::Flood;
use crate::{Angle, Barrier, Gait, Map, Metres, NpcSpawn, Point, Terrain, Tile};

/// When an NPC picks a way to face, all views at least this long are equally good.
const LONG_VIEW: Metres = Metres::whole(16);

impl NpcSpawn {
    /// The way that it faces at the start: as the level says, or else along its longest view.
    pub fn initial_facing(&self, map: &Map) -> Angle {
        self.facing.unwrap_or_else(|| longest_view(map, self.at.centre()))
    }
}

/// Of equally long views, the first of east, south, west and north.
fn longest_view(map: &Map, at: Point) -> Angle {
    let depth = |facing: &Angle| {
        let far = at + facing.offset(LONG_VIEW);
        map.cast(Barrier::Sight, at, far).map_or(far, |hit| hit.at).distance_squared(at)
    };
    Tile::SIDES.map(|side| Angle::of(side.corner())).into_iter().rev().max_by_key(depth).unwrap_or_default()
}

impl Map {
    /// Whether foliage hides a thief at this place and gait. No gait means that they stand still.
    pub fn camouflages(&self, at: Point, gait: Option<Gait>) -> bool {
        matches!(gait, None | Some(Gait::Sneak)) && self.terrain(at.tile()) == Terrain::Foliage
    }

    /// What a tile takes from a sound's range, besides its width; none if it stops the sound.
    pub fn muffling(&self, tile: Tile) -> Option<Metres> {
        let loss = if self.is_shut_door(tile) { self.tuning().door_muffle } else { Metres::ZERO };
        (!self.blocks(Barrier::Way, tile)).then_some(loss)
    }
}

/// How far one sound carries: straight where it can, and otherwise round corners, losing range at each shut door.
#[derive(Clone, Copy, Debug)]
pub struct Earshot {
    pub at: Point,
    pub range: Metres,
}

impl Earshot {
    /// Fills a flood with the way round corners to each tile that the sound reaches.
    pub fn spread(self, map: &Map, flood: &mut Flood) {
        flood.spread(map.plan().terrain.area(), self.at.tile(), self.range, |tile| map.muffling(tile));
    }

    /// How far the sound travels to a place, if it is heard there.
    ///
    /// `flood_cost` reads the flood from [`Self::spread`]. It is called only if the straight way is blocked.
    pub fn distance_to(self, map: &Map, to: Point, flood_cost: impl FnOnce(Tile) -> Option<Metres>) -> Option<Metres> {
        if !to.within(self.range, self.at) {
            return None;
        }
        if map.clear(Barrier::Body, self.at, to) { Some(self.at.distance(to)) } else { flood_cost(to.tile()) }
    }
}
