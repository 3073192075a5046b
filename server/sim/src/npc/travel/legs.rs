//! Carrying out an errand: planning when needed, stepping, opening doors, turning, and drifting apart.

use std::cell::Cell;

use bevy_ecs::prelude::*;
use skulk_shared::{Angle, Event, Hull, Metres, NpcId, Point, RoomId, Species, State, Tick, Ticks, Tile, slide};

use super::hound::{Hound, Stride};
use super::ways::{Ground, Way, Ways};
use crate::events::Events;
use crate::npc::crowd::Crowd;
use crate::npc::mind::Mind;
use crate::npc::{Npc, Pose};
use crate::roster::Roster;
use crate::site::Site;

/// How far it turns in a tick, when calm and when not.
const CALM_TURN: Angle = Angle::degrees(4);
const QUICK_TURN: Angle = Angle::degrees(10);
/// At a walk, it turns on the spot until it faces this near to its way.
const SET_OFF_WITHIN: Angle = Angle::degrees(60);
/// A target that moves round a corner is sought again this often.
const REPLAN: Ticks = Ticks::new(0.25);
/// Held up for this long, it finds its way afresh.
const STALL: Ticks = Ticks::new(0.25);
/// NPCs nearer than this drift apart, with a nudge now and then.
const PERSONAL_SPACE: Metres = Metres::new(0.6);
const NUDGE_EVERY: Ticks = Ticks(6);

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

/// The step towards a corner. It is kept for a while, since working it out is most of the cost of walking.
#[derive(Clone, Copy, Hash)]
struct Course {
    from: Point,
    corner: Point,
    speed: Metres,
    heading: Angle,
    step: Point,
    /// Steps left before rounding has bent it enough to matter.
    good_for: u8,
}

impl Course {
    fn new(from: Point, corner: Point, speed: Metres) -> Option<Self> {
        let heading = (corner != from).then(|| from.angle_to(corner))?;
        let good_for = (speed.0 / 4).min(16) as u8;
        Some(Self { from, corner, speed, heading, step: heading.offset(speed), good_for })
    }

    fn still_leads(&self, from: Point, corner: Point, speed: Metres) -> bool {
        self.good_for > 0 && (self.from, self.corner, self.speed) == (from, corner, speed)
    }

    fn advanced(self) -> Self {
        Self { from: self.from + self.step, good_for: self.good_for.saturating_sub(1), ..self }
    }
}

#[derive(Component, Hash)]
pub struct Legs {
    ground: Ground,
    hound: Option<Hound>,
    errand: Errand,
    /// The corners still to walk, the next one last.
    path: Vec<Point>,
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
        let ground = match (hull, npc.cell) {
            (Some(hull), _) => Ground::Box(hull.half_size()),
            (None, Some(room)) => Ground::Room(room),
            (None, None) if hound.is_some() => Ground::OpenDoors,
            (None, None) => Ground::Building,
        };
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
        (self.path, self.stale, self.no_way) = (corners, false, !arrives);
        self.path.reverse();
    }

    fn is_cut_short_by(&self, breaches: &[Tile], at: Point, to: Point) -> bool {
        let legs = std::iter::once(at).chain(self.path()).zip(self.path());
        // The longest path is too long for `Metres`.
        let length: i64 = legs.map(|(from, to)| i64::from(from.distance(to).0)).sum();
        let by_way_of = |breach: Point| at.distance(breach) + breach.distance(to) - Metres::ONE;
        breaches.iter().any(|breach| i64::from(by_way_of(breach.centre()).0) < length)
    }

    /// Takes a step along the path. Gives the way that it is heading.
    fn follow(&mut self, pose: &mut Pose, speed: Metres, hurries: bool, body: &mut Body) -> Option<Angle> {
        let corner = *self.path.last()?;
        let course = self.course.take().filter(|course| course.still_leads(pose.at, corner, speed));
        let course = course.or_else(|| Course::new(pose.at, corner, speed));
        let heading = course.map(|course| course.heading);
        if !hurries && heading.is_some_and(|heading| heading.gap(pose.facing) > SET_OFF_WITHIN) {
            return heading;
        }
        let arrives = corner.within(speed, pose.at);
        let step = course.filter(|_| !arrives).map_or(corner - pose.at, |course| course.step);
        self.course = course.map(Course::advanced);
        let ground = if let Errand::March(room) = self.errand { Ground::Room(room) } else { self.ground };
        let from = pose.at;
        pose.at = match ground {
            Ground::Box(_) => from + step_within(step, corner - from),
            _ => body.step(ground, from, step),
        };

        let is_held_up = pose.at != from + step && pose.at.within(speed / 2, from);
        self.held_up = if is_held_up { self.held_up + Ticks::ONE } else { Ticks::ZERO };
        let bumped = matches!(self.errand, Errand::March(_)) && pose.at != from + step;
        if arrives || bumped {
            self.path.pop();
        } else if self.held_up >= STALL {
            // From the middle of its tile there is always a clear start.
            self.held_up = Ticks::ZERO;
            self.path.push(pose.at.tile().centre());
            self.stale = matches!(self.errand, Errand::Go(..));
            self.next_plan = body.events.now() + STALL * 2;
        }
        heading
    }

    /// A hound's step: it has a target, and no path.
    fn steer(&mut self, pose: &mut Pose, speed: Metres, site: &Site) -> Option<Angle> {
        let (hound, target, from) = (self.hound.as_mut()?, *self.path.last()?, pose.at);
        match hound.step(from, pose.facing, target, speed, |tile| self.ground.blocks(site, tile)) {
            Stride::To(at) => pose.at = at,
            // A door may have shut there since it set out.
            Stride::Arrived => pose.at = self.ground.footing(site, self.path.pop()?),
            Stride::NoWay => (self.no_way, _) = (true, self.path.pop()),
        }
        (pose.at != from).then(|| from.angle_to(pose.at))
    }
}

/// A box's way is clear to the last unit and no farther, so rounding must not carry it past on either axis.
fn step_within(step: Point, way: Point) -> Point {
    let within = |step: Metres, way: Metres| step.clamp(way.min(Metres::ZERO), way.max(Metres::ZERO));
    Point::new(within(step.x, way.x), within(step.y, way.y))
}

/// One NPC's body among the tiles.
struct Body<'a> {
    npc: NpcId,
    site: &'a mut Site,
    events: &'a mut Events,
}

impl Body<'_> {
    /// Opens a door that it walks into, if it is one who opens doors.
    fn step(&mut self, ground: Ground, from: Point, step: Point) -> Point {
        let door = Cell::new(None);
        let to = slide(from, step, |tile| {
            if ground == Ground::Building && self.site.map().is_shut_door(tile) {
                door.set(Some(tile));
                return true;
            }
            ground.blocks(self.site, tile)
        });
        if let Some(door) = door.get() {
            self.site.open_in_passing(door, self.npc, self.events);
        }
        to
    }
}

pub fn walk(
    roster: Res<Roster<NpcId>>,
    mut npcs: Query<(&Npc, &Mind, &mut Pose, &mut Legs)>,
    crowd: Res<Crowd>,
    site: ResMut<Site>,
    ways: ResMut<Ways>,
    events: ResMut<Events>,
) {
    let (site, ways, events) = (site.into_inner(), ways.into_inner(), events.into_inner());
    let now = events.now();
    roster.each(&mut npcs, |(npc, mind, pose, legs)| {
        let (pose, legs) = (pose.into_inner(), legs.into_inner());
        let (hurries, was_in_dead_end) = (matches!(legs.errand, Errand::Go(_, Pace::Run)), legs.is_in_dead_end());
        let speed = if hurries { npc.traits.run.0 } else { npc.traits.walk.0 };
        if let Errand::Go(to, _) = legs.errand {
            legs.plan(pose.at, to, site, ways, now);
        }

        let heading = if legs.hound.is_some() && !matches!(legs.errand, Errand::March(_)) {
            legs.steer(pose, speed, site)
        } else {
            legs.follow(pose, speed, hurries, &mut Body { npc: npc.id, site, events })
        };
        if let Some(facing) = legs.look.take().or(heading) {
            let is_quick = !mind.state.is_calm() && (mind.is_alarmed() || heading.is_none()) || legs.hound.is_some();
            pose.facing = pose.facing.towards(facing, if is_quick { QUICK_TURN } else { CALM_TURN });
        }

        if let Some(hound) = legs.hound.as_mut().filter(|_| legs.path.is_empty()) {
            hound.forget();
        }
        if legs.is_in_dead_end() != was_in_dead_end {
            events.publish(Event::DeadEnd { npc: npc.id, entered: !was_in_dead_end });
        }
        let keeps_post = mind.state == State::Patrol && heading.is_none();
        if npc.has_turn(now, NUDGE_EVERY) && !keeps_post && npc.species != Species::Construct {
            let ground = if legs.ground == Ground::Building { Ground::OpenDoors } else { legs.ground };
            pose.at = drift(npc, pose.at, speed, &crowd, |tile| ground.blocks(site, tile));
        }
    });
}

/// A nudge away from a neighbour: far weaker than a walk, so that no crowd can hold anyone back.
fn drift(npc: &Npc, at: Point, speed: Metres, crowd: &Crowd, blocks: impl Fn(Tile) -> bool) -> Point {
    let Some((_, other)) = crowd.near(at, PERSONAL_SPACE).find(|(id, _)| *id != npc.id) else { return at };
    let away = if other.at == at { Angle(npc.id.0.wrapping_mul(25_033)) } else { other.at.angle_to(at) };
    slide(at, away.offset(speed), blocks)
}
