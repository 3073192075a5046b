//! The cost from each tile to one place: the walk, the locks, and a wide berth for guards who stay where they are.

use skulk_shared::paths::{Flood, Pathfinder, tiles_along};
use skulk_shared::{Area, Barrier, Grid, Map, Metres, Terrain, Tick, Ticks, Tile};

use crate::sight::Sight;
use crate::tracker::{Track, Tracker};

/// On a longer way than this, in tiles, it points at a place that far along, so that its work has a bound.
const LONGEST_LEG: usize = 100;
/// How many tiles it covers after the thief's own, to allow for a dodge.
const SLACK: u32 = 500;
/// The detour that is worth making, in metres, to avoid a tile that is watched, is being searched, or must be broken.
const WATCHED: u8 = 14;
const SEARCHED: u8 = 5;
const BREACH: Metres = Metres::whole(30);
/// A search spreads this many tiles from the searcher.
const SEARCH_REACH: i32 = 4;
const AVOIDED_FOR: Ticks = Ticks::seconds(60);
const HEEDED: Metres = Metres::whole(40);

pub(crate) struct FlowField {
    flood: Flood,
    finder: Pathfinder,
    /// The toll for being watched, and the tiles that have one.
    wariness: Grid<u8>,
    watched: Vec<Tile>,
    /// The tiles of ways that it made no headway on, and until when it holds that against them.
    avoided: Vec<(Tile, Tick)>,
    /// There is no way but through brick or glass.
    breaches: bool,
    /// The cost of a tile that the flood did not get to.
    beyond: Metres,
}

impl FlowField {
    pub fn new(map: &Map) -> Self {
        Self {
            flood: Flood::default(),
            finder: Pathfinder::default(),
            wariness: map.plan().terrain.map(|_| 0),
            watched: Vec::new(),
            avoided: Vec::new(),
            breaches: false,
            beyond: Metres::default(),
        }
    }

    pub fn avoid(&mut self, way: &[Tile], now: Tick) {
        let ahead = way.iter().skip(3).take(6).flat_map(|tile| Area::around(*tile, 1).tiles());
        self.avoided.extend(ahead.map(|tile| (tile, now + AVOIDED_FOR)));
    }

    /// Puts a toll on what settled guards watch, and on the ground round those who are roused.
    pub fn mark_dangers(&mut self, sight: Sight, tracker: &Tracker) {
        self.watched.drain(..).for_each(|tile| self.wariness[tile] = 0);
        let mut mark = |tile, toll: u8| {
            if let Some(wariness) = self.wariness.get_mut(tile) {
                *wariness = toll.max(*wariness);
                self.watched.push(tile);
            }
        };
        self.avoided.retain(|(_, until)| sight.now < *until);
        self.avoided.iter().for_each(|(tile, _)| mark(*tile, WATCHED));
        let near = |track: &&Track| !track.npc.abilities().inspects && track.npc.at.within(HEEDED, sight.at);
        for track @ Track { npc, .. } in tracker.tracks.values().filter(near) {
            if !npc.state.is_calm() {
                Area::around(npc.at.tile(), SEARCH_REACH).tiles().for_each(|tile| mark(tile, SEARCHED));
            }
            if track.is_settled() {
                let is_sensed = |tile: &Tile| {
                    npc.at.within(npc.smell + Metres::HALF, tile.centre())
                        || sight.map.terrain(*tile) != Terrain::Foliage && track.watches(sight, tile.centre())
                };
                let range = Area::near(npc.at, npc.view.min(sight.tuning.team_sight));
                range.tiles().filter(is_sensed).for_each(|tile| mark(tile, WATCHED));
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

    /// The cheapest tile to get to that is `wanted`. The flow field must be pointed again afterwards.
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

    /// The tiles still to go, whatever their tolls.
    pub fn steps(&self, tile: Tile) -> usize {
        self.flood.trail(tile).len().saturating_sub(1)
    }

    /// The next stretch of the way from a tile.
    pub fn way_from(&self, tile: Tile) -> Vec<Tile> {
        self.flood.trail(tile).into_iter().rev().take(16).collect()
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
    Area::around(sight.at.tile(), LONGEST_LEG as i32 + 4).overlap(sight.map.plan().terrain.area())
}
