//! An NPC's errand, and the path that it plans for it.

mod stride;

use bevy_ecs::prelude::*;
use skulk_shared::{Angle, Ground, Metres, Point, RoomId, Speed, Tick, Ticks, Tile};
use smallvec::SmallVec;

use self::stride::Course;
pub use self::stride::{Mover, QUICK_TURN, walk};
use super::navigation::Way;
use crate::npc::Pose;
use crate::save::{choice, record};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Walk,
    Run,
}

choice!(Pace { 0 => Walk, 1 => Run });

#[derive(Clone, Copy, PartialEq, Eq)]
enum Errand {
    None,
    /// Go to a place by the shortest way.
    Go(Point, Pace),
    /// Go in a straight line within a room, until it gets there or bumps into something.
    March(RoomId),
}

choice!(Errand { 0 => None, 1 => Go(place, pace), 2 => March(room) });

#[derive(Component)]
pub struct Locomotion {
    ground: Ground,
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
    /// Where to look in this tick, in place of where it is going.
    look: Option<Angle>,
}

// A `look` is given and taken within one tick.
record!(Locomotion { errand, path, course, stale, no_way, next_plan, breaches, held_up } skip { ground, look }
    check |locomotion, bounds| locomotion.breaches <= bounds.breaches);

impl Locomotion {
    pub fn new(ground: Ground) -> Self {
        Self {
            ground,
            errand: Errand::None,
            path: SmallVec::new(),
            course: None,
            stale: false,
            no_way: false,
            next_plan: Tick::START,
            breaches: 0,
            held_up: Ticks::ZERO,
            look: None,
        }
    }

    /// Gives it a place to go to. This may be called on each tick, with a place that moves.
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

    #[inline]
    pub fn is_marching(&self) -> bool {
        matches!(self.errand, Errand::March(_))
    }

    #[inline]
    pub fn next_corner(&self) -> Option<Point> {
        self.path.last().copied()
    }

    pub fn last_corner(&self) -> Option<Point> {
        self.path.first().copied()
    }

    /// Takes a way for its errand, in place of any that it had.
    pub fn set_out(&mut self, way: Way) {
        self.path = way.corners.into_iter().rev().collect();
        self.stale = false;
        self.no_way = !way.arrives;
    }

    pub fn pass_corner(&mut self) {
        self.path.pop();
    }

    pub fn give_up(&mut self) {
        self.no_way = true;
        self.path.clear();
    }

    /// Where it was told to look in this tick, if anywhere.
    #[inline]
    pub fn take_look(&mut self) -> Option<Angle> {
        self.look.take()
    }

    fn is_cut_short_by(&self, breaches: &[Tile], at: Point, to: Point) -> bool {
        let length = self.length_to_go(at);
        let by_way_of = |breach: Point| at.distance(breach) + breach.distance(to) - Metres::ONE;
        breaches.iter().any(|breach| i64::from(by_way_of(breach.centre()).0) < length)
    }

    /// The length of the rest of its path, in the unit of [`Metres`]. That type is too small for the longest path.
    fn length_to_go(&self, at: Point) -> i64 {
        let legs = std::iter::once(at).chain(self.path()).zip(self.path());
        legs.map(|(from, to)| i64::from(from.distance(to).0)).sum()
    }
}
