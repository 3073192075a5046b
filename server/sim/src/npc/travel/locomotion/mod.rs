//! An NPC's errand, and the path that it plans for it.

mod stride;

use bevy_ecs::prelude::*;
use skulk_shared::{Angle, Ground, Hull, Metres, NpcId, Point, RoomId, Species, Speed, Tick, Ticks, Tile};
use smallvec::SmallVec;

use self::stride::Course;
pub use self::stride::walk;
use super::hound::{Hound, corner_between};
use super::navigation::{Navigation, Way};
use crate::map_state::MapState;
use crate::npc::{Npc, Pose};

/// A target that moves round a corner is sought again this often.
const REPLAN: Ticks = Ticks::new(0.25);
/// After each spell this long in dead ends, a hound gives up if there is no way at all.
const HOUND_PATIENCE: Ticks = Ticks::seconds(2);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pace {
    Walk,
    Run,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Errand {
    None,
    /// By the best way.
    Go(Point, Pace),
    /// In a straight line within a room, until it gets there or bumps into something.
    March(RoomId),
}

#[derive(Component, Hash)]
pub struct Locomotion {
    ground: Ground,
    hound: Option<Hound>,
    errand: Errand,
    /// The corners still to walk, the next one last. Mostly there are few, and each step reads them.
    path: SmallVec<Point, 2>,
    course: Option<Course>,
    /// The path is not yet for the errand as it now is.
    stale: bool,
    no_way: bool,
    next_plan: Tick,
    /// How many breaches there were when it last planned.
    breaches: usize,
    held_up: Ticks,
    /// How long a hound has been in dead ends since it last made sure that there is a way.
    in_dead_ends: Ticks,
    /// Where to look in this tick, in place of where it is going.
    look: Option<Angle>,
}

impl Locomotion {
    pub fn new(npc: &Npc, hull: Option<&Hull>) -> Self {
        let hound = (npc.species == Species::Hound).then(Hound::default);
        let ground = Ground::of(npc.species, hull.map(|hull| &hull.parts), npc.cell);
        Self {
            ground,
            hound,
            errand: Errand::None,
            path: SmallVec::new(),
            course: None,
            stale: false,
            no_way: false,
            next_plan: Tick::START,
            breaches: 0,
            held_up: Ticks::ZERO,
            in_dead_ends: Ticks::ZERO,
            look: None,
        }
    }

    /// May be called each tick, with a place that moves.
    pub fn go(&mut self, to: Point, pace: Pace) {
        self.stale |= !matches!(self.errand, Errand::Go(before, _) if before == to);
        self.errand = Errand::Go(to, pace);
    }

    pub fn march(&mut self, to: Point, room: RoomId) {
        self.stop();
        self.errand = Errand::March(room);
        self.path.push(to);
    }

    pub fn stop(&mut self) {
        self.errand = Errand::None;
        self.stale = false;
        self.no_way = false;
        self.next_plan = Tick::START;
        self.path.clear();
    }

    pub fn look(&mut self, facing: Angle) {
        self.look = Some(facing);
    }

    pub fn look_at(&mut self, pose: &Pose, place: Point) {
        self.look = (place != pose.at).then(|| pose.at.angle_to(place));
    }

    pub fn ground(&self) -> Ground {
        self.ground
    }

    /// It has no errand.
    pub fn is_idle(&self) -> bool {
        self.errand == Errand::None
    }

    /// It has an errand, and has gone as far with it as it can.
    pub fn is_done(&self) -> bool {
        !self.is_idle() && !self.stale && self.path.is_empty()
    }

    pub fn is_under_way(&self) -> bool {
        !self.is_idle() && !self.is_done()
    }

    pub fn has_no_way(&self) -> bool {
        self.no_way
    }

    /// The corners still to walk, in order.
    pub fn path(&self) -> impl Iterator<Item = Point> {
        self.path.iter().rev().copied()
    }

    /// How long the rest of its path takes at this speed, if it has one.
    pub fn time_to_go(&self, at: Point, speed: Speed) -> Option<Ticks> {
        (!self.path.is_empty()).then(|| Ticks((self.length_to_go(at) / i64::from(speed.0.0.max(1))) as u32))
    }

    pub fn is_in_dead_end(&self) -> bool {
        self.hound.as_ref().is_some_and(Hound::is_in_dead_end)
    }

    fn plan(&mut self, npc: NpcId, at: Point, map_state: &MapState, navigation: &mut Navigation, now: Tick) {
        let Errand::Go(to, pace) = self.errand else { return };
        let new_breaches = &map_state.breaches()[std::mem::replace(&mut self.breaches, map_state.breaches().len())..];
        if !new_breaches.is_empty() && (self.no_way || self.is_cut_short_by(new_breaches, at, to)) {
            self.stale = true;
            self.next_plan = now;
        }
        if !self.stale {
            return;
        }
        let to = self.ground.footing(map_state, to);
        let Way { corners, arrives } = if self.hound.is_some() {
            let corner = match pace {
                Pace::Walk => corner_between(at, to, |tile| self.ground.blocks(map_state, tile)),
                Pace::Run => None,
            };
            Way { corners: corner.into_iter().chain([to]).collect(), arrives: true }
        } else if self.ground.is_straight(map_state, at, to) {
            Way { corners: vec![to], arrives: true }
        } else if now >= self.next_plan && navigation.path_budget.admits(npc) {
            self.next_plan = now + REPLAN;
            navigation.find(self.ground, map_state, at, to)
        } else {
            return;
        };
        self.path = corners.into_iter().rev().collect();
        self.stale = false;
        self.no_way = !arrives;
    }

    /// Steering alone would take a hound round every wall in the building before it found that there is no way.
    fn give_up_if_shut_out(&mut self, npc: NpcId, at: Point, map_state: &MapState, navigation: &mut Navigation) {
        let Some(&target) = self.path.first() else { return };
        self.in_dead_ends += Ticks::ONE;
        if self.in_dead_ends >= HOUND_PATIENCE && navigation.path_budget.admits(npc) {
            self.in_dead_ends = Ticks::ZERO;
            if !navigation.is_open_way(map_state, at, target) {
                self.give_up();
            }
        }
    }

    fn give_up(&mut self) {
        self.no_way = true;
        self.path.clear();
    }

    fn is_cut_short_by(&self, breaches: &[Tile], at: Point, to: Point) -> bool {
        let length = self.length_to_go(at);
        let by_way_of = |breach: Point| at.distance(breach) + breach.distance(to) - Metres::ONE;
        breaches.iter().any(|breach| i64::from(by_way_of(breach.centre()).0) < length)
    }

    /// In the unit of [`Metres`], which is too small a type for the longest path.
    fn length_to_go(&self, at: Point) -> i64 {
        let locomotion = std::iter::once(at).chain(self.path()).zip(self.path());
        locomotion.map(|(from, to)| i64::from(from.distance(to).0)).sum()
    }
}
