//! The cost from each tile to one place: the walk, the locks, and a wide berth for guards who stay where they are.

use skulk_shared::paths::{Flood, Pathfinder, tiles_along};
use skulk_shared::{Area, Barrier, Grid, Map, Metres, Species, Terrain, Tile};

use crate::lookout::Lookout;
use crate::sight::Sight;

/// On a longer way than this, in tiles, it points at a place that far along, so that its work has a bound.
const LONGEST_LEG: usize = 100;
/// How many tiles it covers after the thief's own, to allow for a dodge.
const SLACK: u32 = 500;
/// The detour that is worth making, in metres, to avoid a watched tile or a breach.
const WATCHED: u8 = 10;
const BREACH: Metres = Metres::whole(30);

pub(crate) struct Compass {
    flood: Flood,
    finder: Pathfinder,
    /// The toll for being watched, and the tiles that have one.
    wariness: Grid<u8>,
    watched: Vec<Tile>,
    /// There is no way but through brick or glass.
    breaches: bool,
    /// The cost of a tile that the flood did not get to.
    beyond: Metres,
}

impl Compass {
    pub fn new(map: &Map) -> Self {
        let (flood, finder, watched, breaches, beyond) = Default::default();
        Self { flood, finder, wariness: map.plan().terrain.map(|_| 0), watched, breaches, beyond }
    }

    pub fn mark_watched(&mut self, sight: Sight, lookout: &Lookout) {
        self.watched.drain(..).for_each(|tile| self.wariness[tile] = 0);
        let settled =
            lookout.tracks.values().filter(|track| track.is_settled() && track.npc.species != Species::Inspector);
        for npc in settled.map(|track| &track.npc).filter(|npc| npc.at.within(Metres::whole(40), sight.at)) {
            for tile in Area::near(npc.at, npc.view.min(sight.tuning.team_sight)).tiles() {
                let place = tile.centre();
                let is_seen = || {
                    npc.facing.covers(npc.at.angle_to(place), npc.fov.saturating_add(20))
                        && sight.map.clear(Barrier::Sight, npc.at, place)
                        && npc
                            .at
                            .within(sight.tuning.sight_range(npc.view, sight.map.light(place)) + Metres::HALF, place)
                        && sight.map.terrain(tile) != Terrain::Foliage
                };
                if self.wariness.contains(tile) && (npc.at.within(npc.smell + Metres::HALF, place) || is_seen()) {
                    self.wariness[tile] = WATCHED;
                    self.watched.push(tile);
                }
            }
        }
    }

    /// Gives whether there is a way.
    pub fn point_at(&mut self, sight: Sight, goal: Tile) -> bool {
        let here = sight.at.tile();
        let path = self.finder.find(sight.map.passable(), here, goal);
        self.breaches = path.is_none() && sight.me.bolts > 0;
        if path.is_none() && !self.breaches {
            return false;
        }
        let goal = path.and_then(|path| tiles_along(&path).nth(LONGEST_LEG)).unwrap_or(goal);
        let mut left = None;
        let is_enough = |tile| {
            left = if tile == here { Some(SLACK) } else { left.map(|left: u32| left - 1) };
            left == Some(0)
        };
        let mut flood = std::mem::take(&mut self.flood);
        flood.seek(bounds(sight), goal, Metres::whole(4096), |tile| self.toll(sight, tile), is_enough);
        self.beyond = flood.reached().last().and_then(|tile| flood.cost(*tile)).unwrap_or_default() + Metres::whole(2);
        self.flood = flood;
        self.covers(here)
    }

    /// The cheapest tile to get to that is `wanted`. The compass must be pointed again afterwards.
    pub fn nearest(&mut self, sight: Sight, breaching: bool, wanted: impl FnMut(Tile) -> bool) -> Option<Tile> {
        self.breaches = breaching && sight.me.bolts > 0;
        let mut flood = std::mem::take(&mut self.flood);
        let found =
            flood.seek(bounds(sight), sight.at.tile(), Metres::whole(4096), |tile| self.toll(sight, tile), wanted);
        self.flood = flood;
        found
    }

    pub fn covers(&self, tile: Tile) -> bool {
        self.flood.cost(tile).is_some()
    }

    pub fn cost(&self, tile: Tile) -> Metres {
        self.flood.cost(tile).unwrap_or(self.beyond)
    }

    /// The way on from a tile, nearest first.
    pub fn way_from(&self, tile: Tile) -> Vec<Tile> {
        let mut way = self.flood.trail(tile);
        way.reverse();
        way
    }

    pub fn wariness(&self, tile: Tile) -> Metres {
        Metres::whole(self.wariness.get(tile).copied().unwrap_or(0).into())
    }

    /// What a tile costs on top of its length; none if there is no way through it.
    pub fn toll(&self, sight: Sight, tile: Tile) -> Option<Metres> {
        if !sight.map.blocks(Barrier::Body, tile) {
            return Some(self.wariness(tile));
        }
        match sight.map.terrain(tile) {
            Terrain::Brick | Terrain::Glass if self.breaches => Some(BREACH),
            terrain if terrain.is_solid() => None,
            _ if sight.map.is_locked(tile) && sight.me.keys == 0 => {
                Some(self.wariness(tile) + sight.tuning.walk_speed.0 * sight.tuning.pick_time.0 as i32)
            }
            _ => Some(self.wariness(tile)),
        }
    }
}

fn bounds(sight: Sight) -> Area {
    let (map, near) = (sight.map.plan().terrain.area(), Area::around(sight.at.tile(), LONGEST_LEG as i32 + 4));
    Area {
        min: Tile::new(map.min.x.max(near.min.x), map.min.y.max(near.min.y)),
        max: Tile::new(map.max.x.min(near.max.x), map.max.y.min(near.max.y)),
    }
}
