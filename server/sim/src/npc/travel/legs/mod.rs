//! An NPC's errand, and the path that it plans for it.

mod stride;

use bevy_ecs::prelude::*;
use skulk_shared::{Angle, Ground, Hull, Metres, Point, RoomId, Species, Tick, Ticks, Tile};
use smallvec::SmallVec;

use self::stride::Course;
pub use self::stride::walk;
use super::hound::Hound;
use super::ways::{Way, Ways};
use crate::npc::{Npc, Pose};
use crate::site::Site;

/// A target that moves round a corner is sought again this often.
const REPLAN: Ticks = Ticks::new(0.25);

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
pub struct Legs {
    ground: Ground,
    hound: Option<Hound>,
    errand: Errand,
    /// The corners still to walk, the next one last. Mostly there are few, and each step reads them.
    path: SmallVec<[Point; 2]>,
    course: Option<Course>,
    /// The path is not yet for the errand as it now is.
    stale: bool,
    no_way: bool,
    next_plan: Tick,
    /// How many breaches there were when it last planned.
    breaches: usize,
    held_up: Ticks,
    /// Where to look in this tick, in place of where it is going.
    look: Option<Angle>,
}

impl Legs {
    pub fn new(npc: &Npc, hull: Option<&Hull>) -> Self {
        let hound = (npc.species == Species::Hound).then(Hound::default);
        let ground = Ground::of(npc.species, hull.map(|hull| &hull.parts), npc.cell);
        let (path, course, stale, no_way, next_plan, breaches, held_up, look) = Default::default();
        Self { ground, hound, errand: Errand::None, path, course, stale, no_way, next_plan, breaches, held_up, look }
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
        (self.errand, self.stale, self.no_way, self.next_plan) = (Errand::None, false, false, Tick::START);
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

    pub fn is_in_dead_end(&self) -> bool {
        self.hound.as_ref().is_some_and(Hound::is_in_dead_end)
    }

    fn plan(&mut self, at: Point, to: Point, site: &Site, ways: &mut Ways, now: Tick) {
        let new_breaches = &site.breaches()[std::mem::replace(&mut self.breaches, site.breaches().len())..];
        if !new_breaches.is_empty() && (self.no_way || self.is_cut_short_by(new_breaches, at, to)) {
            (self.stale, self.next_plan) = (true, now);
        }
        if !self.stale {
            return;
        }
        let to = self.ground.footing(site, to);
        let Way { corners, arrives } = if self.hound.is_some() || self.ground.is_straight(site, at, to) {
            Way { corners: vec![to], arrives: true }
        } else if now >= self.next_plan && ways.has_budget() {
            self.next_plan = now + REPLAN;
            ways.find(self.ground, site, at, to)
        } else {
            return;
        };
        (self.path, self.stale, self.no_way) = (corners.into_iter().rev().collect(), false, !arrives);
    }

    fn is_cut_short_by(&self, breaches: &[Tile], at: Point, to: Point) -> bool {
        let legs = std::iter::once(at).chain(self.path()).zip(self.path());
        // The longest path is too long for `Metres`.
        let length: i64 = legs.map(|(from, to)| i64::from(from.distance(to).0)).sum();
        let by_way_of = |breach: Point| at.distance(breach) + breach.distance(to) - Metres::ONE;
        breaches.iter().any(|breach| i64::from(by_way_of(breach.centre()).0) < length)
    }
}
