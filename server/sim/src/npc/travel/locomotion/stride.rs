//! One tick's movement: a step along the path, a door opened, a turn, and a drift apart.

use std::cell::Cell;

use bevy_ecs::prelude::*;
use skulk_shared::{Angle, Event, Ground, Metres, NpcId, Point, Species, State, Ticks, Tile, slide};

use super::{Errand, Locomotion, Pace};
use crate::events::Events;
use crate::map_state::MapState;
use crate::npc::mind::Mind;
use crate::npc::spatial_index::SpatialIndex;
use crate::npc::travel::hound::Stride;
use crate::npc::travel::navigation::Navigation;
use crate::npc::{Npc, Pose};
use crate::roster::Roster;

/// How far it turns in a tick, when calm and when not.
const CALM_TURN: Angle = Angle::degrees(4);
const QUICK_TURN: Angle = Angle::degrees(10);
/// A hound's course wavers as it feels its way. So in a tick its head makes only one part in this many of the turn.
const HOUND_EASING: u16 = 8;
const LEAST_TURN: Angle = Angle::degrees(1);
/// At a walk, it turns on the spot until it faces this near to its way.
const SET_OFF_WITHIN: Angle = Angle::degrees(60);
/// Held up for this long, it finds its way afresh.
const STALL: Ticks = Ticks::new(0.25);
/// NPCs nearer than this drift apart, with a nudge now and then.
const PERSONAL_SPACE: Metres = Metres::new(0.6);
const NUDGE_EVERY: Ticks = Ticks(6);

/// The step towards a corner. It is kept for a while, since working it out is most of the cost of walking.
#[derive(Clone, Copy, Hash)]
pub(super) struct Course {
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

impl Locomotion {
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

    /// Turns towards where it was told to look, or else the way that it is `heading`.
    #[inline]
    fn turn(&mut self, pose: &mut Pose, mind: &Mind, heading: Option<Angle>) {
        let look = self.look.take();
        let Some(facing) = look.or(heading) else { return };
        let most = match self.hound {
            Some(_) if look.is_none() => Angle(pose.facing.gap(facing).0 / HOUND_EASING).clamp(LEAST_TURN, QUICK_TURN),
            Some(_) => QUICK_TURN,
            None if !mind.state.is_calm() && (mind.is_alarmed() || heading.is_none()) => QUICK_TURN,
            None => CALM_TURN,
        };
        pose.facing = pose.facing.towards(facing, most);
    }

    /// A hound's step: it has a target, and no path.
    fn steer(&mut self, pose: &mut Pose, speed: Metres, map_state: &MapState) -> Option<Angle> {
        let hound = self.hound.as_mut()?;
        let target = *self.path.last()?;
        let from = pose.at;
        match hound.step(from, pose.facing, target, speed, |tile| self.ground.blocks(map_state, tile)) {
            Stride::To(at) => pose.at = at,
            // A door may have shut there since it set out.
            Stride::Arrived => pose.at = self.ground.footing(map_state, self.path.pop()?),
            Stride::NoWay => self.give_up(),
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
    map_state: &'a mut MapState,
    events: &'a mut Events,
}

impl Body<'_> {
    /// Opens a door that it walks into, if it is one who opens doors.
    fn step(&mut self, ground: Ground, from: Point, step: Point) -> Point {
        let door = Cell::new(None);
        let to = slide(from, step, |tile| {
            if ground == Ground::Building && self.map_state.map().is_shut_door(tile) {
                door.set(Some(tile));
                return true;
            }
            ground.blocks(self.map_state, tile)
        });
        if let Some(door) = door.get() {
            self.map_state.open_in_passing(door, self.npc, self.events);
        }
        to
    }
}

pub fn walk(
    roster: Res<Roster<NpcId>>,
    mut npcs: Query<(&Npc, &Mind, &mut Pose, &mut Locomotion)>,
    spatial_index: Res<SpatialIndex>,
    map_state: ResMut<MapState>,
    navigation: ResMut<Navigation>,
    events: ResMut<Events>,
) {
    let map_state = map_state.into_inner();
    let navigation = navigation.into_inner();
    let events = events.into_inner();
    let now = events.now();
    roster.each(&mut npcs, |(npc, mind, pose, locomotion)| {
        let pose = pose.into_inner();
        let locomotion = locomotion.into_inner();
        let hurries = matches!(locomotion.errand, Errand::Go(_, Pace::Run));
        let was_in_dead_end = locomotion.is_in_dead_end();
        let speed = if hurries { npc.traits.run.0 } else { npc.traits.walk.0 };
        locomotion.plan(npc.id, pose.at, map_state, navigation, now);
        if was_in_dead_end {
            locomotion.give_up_if_shut_out(npc.id, pose.at, map_state, navigation);
        }

        let heading = if locomotion.hound.is_some() && !matches!(locomotion.errand, Errand::March(_)) {
            locomotion.steer(pose, speed, map_state)
        } else {
            locomotion.follow(pose, speed, hurries, &mut Body { npc: npc.id, map_state, events })
        };
        locomotion.turn(pose, mind, heading);

        if let Some(hound) = locomotion.hound.as_mut().filter(|_| locomotion.path.is_empty()) {
            hound.forget();
            locomotion.in_dead_ends = Ticks::ZERO;
        }
        if locomotion.is_in_dead_end() != was_in_dead_end {
            events.publish(Event::DeadEnd { npc: npc.id, entered: !was_in_dead_end });
        }
        let keeps_post = mind.state == State::Patrol && heading.is_none();
        if npc.has_turn(now, NUDGE_EVERY) && !keeps_post && npc.species != Species::Construct {
            let ground = if locomotion.ground == Ground::Building { Ground::OpenDoors } else { locomotion.ground };
            pose.at = drift(npc, pose.at, speed, &spatial_index, |tile| ground.blocks(map_state, tile));
        }
    });
}

/// A nudge away from a neighbour: far weaker than a walk, so that no crowd can hold anyone back.
fn drift(npc: &Npc, at: Point, speed: Metres, spatial_index: &SpatialIndex, blocks: impl Fn(Tile) -> bool) -> Point {
    let Some(other) = spatial_index.neighbour(npc.id, at, PERSONAL_SPACE) else { return at };
    let away = if other.at == at { Angle(npc.phase) } else { other.at.angle_to(at) };
    slide(at, away.offset(speed), blocks)
}
