//! Searching: first the last known place, then the hiding places near it, which searchers share out.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use skulk_shared::{Angle, Area, Barrier, Metres, Point, Rng, Terrain, Tick, Ticks, Tile};

use super::Actor;
use crate::npc::travel::locomotion::Pace;
use crate::save::record;

/// How long it looks about at each place.
const PAUSE: Ticks = Ticks::new(1.2);
/// For this long after a tip it keeps its eyes on the place, where it can.
const STARE: Ticks = Ticks::new(0.5);
/// A place that one searcher has taken keeps the others this many tiles away.
const ELBOW_ROOM: i32 = 2;
const CLAIM_LASTS: Ticks = Ticks::seconds(10);
/// How many places it weighs, besides lockers and foliage.
const CANDIDATES: usize = 12;

/// The places that searchers have lately taken on, and until when.
#[derive(Resource, Default)]
pub struct Claims(BTreeMap<Tile, Tick>);

record!(Claims(BTreeMap<Tile, Tick>));

impl Claims {
    pub(super) fn expire(&mut self, now: Tick) {
        if now.every(Ticks::SECOND) {
            self.0.retain(|_, until| *until > now);
        }
    }

    fn is_taken(&self, tile: Tile) -> bool {
        let Area { min, max } = Area::around(tile, ELBOW_ROOM);
        (min.y..=max.y).any(|y| self.0.range(Tile::new(min.x, y)..=Tile::new(max.x, y)).next().is_some())
    }
}

pub(super) struct Search {
    /// The last known place that this search is about.
    centre: Point,
    /// Since when it has stood looking about, and the way that it faced then.
    pause: Option<(Tick, Angle)>,
    rng: Rng,
}

record!(Search { centre, pause, rng });

impl Search {
    pub fn new(rng: Rng) -> Self {
        Self { centre: Point::ZERO, pause: None, rng }
    }
}

impl Actor<'_> {
    pub(super) fn search(&mut self) {
        let has_new_tip = self.mind.last_tip == Some(self.now);
        if self.is_new() || has_new_tip || self.habits.search.centre != self.mind.last_known {
            self.habits.search.centre = self.mind.last_known;
            self.habits.search.pause = None;
            self.mind.deadline = None;
            self.locomotion.go(self.mind.last_known, if self.mind.hunting { Pace::Run } else { Pace::Walk });
        }
        if self.locomotion.is_done() || self.locomotion.has_no_way() {
            self.allow(self.npc.traits.search);
        }
        if self.mind.last_tip.is_some_and(|tip| self.now - tip < STARE) {
            return self.watch_the_place();
        }
        if !self.locomotion.is_done() {
            return;
        }

        let (since, ahead) = *self.habits.search.pause.get_or_insert((self.now, self.pose.facing));
        let glance = Angle::degrees(if self.now - since < PAUSE / 2 { -65 } else { 65 });
        self.locomotion.look(ahead + glance);
        if self.now - since >= PAUSE && self.may_choose() {
            let place = self.hiding_place();
            self.claims.0.insert(place, self.now + CLAIM_LASTS);
            self.habits.search.pause = None;
            // Whoever was in the locker has been found, or cannot be reached.
            self.mind.locker = None;
            self.locomotion.stop();
            self.locomotion.go(place.centre(), Pace::Walk);
        }
    }

    /// Looks at the last known place. A walking NPC has to face its way, so it looks only if it runs or has stopped.
    fn watch_the_place(&mut self) {
        let place = self.mind.last_known;
        if self.locomotion.is_done()
            || self.mind.hunting && self.map_state.map().clear(Barrier::Sight, self.pose.at, place)
        {
            self.locomotion.look_at(self.pose, place);
        }
    }

    /// The next place to search. It prefers one that nobody has taken, then cover, then one out of sight from here.
    fn hiding_place(&mut self) -> Tile {
        let map = self.map_state.map();
        let at = self.pose.at;
        let radius = self.map_state.tuning().search_radius;
        let Search { centre, rng, .. } = &mut self.habits.search;
        self.navigation.seek(self.locomotion.ground(), self.map_state, at, radius, |_| Metres::ZERO, |_| false);
        let reached = self.navigation.flood.reached();

        let is_cover = |tile: &Tile| matches!(map.terrain(*tile), Terrain::Locker | Terrain::Foliage);
        let cover = reached.iter().copied().filter(is_cover).take(CANDIDATES);
        let others = (0..CANDIDATES).filter_map(|_| rng.pick(reached).copied());
        let merit = |tile: &Tile| {
            let is_near = tile.centre().within(radius, *centre);
            let is_free = !self.claims.is_taken(*tile);
            (
                is_near,
                is_free,
                is_cover(tile),
                !map.clear(Barrier::Sight, at, tile.centre()),
                !map.terrain(*tile).is_door(),
            )
        };
        cover.chain(others).max_by_key(merit).unwrap_or(at.tile())
    }
}
