//! One tick's movement: a way planned, a step along it, a door opened, a turn, and a drift apart.

use std::cell::Cell;

use bevy_ecs::prelude::*;
use skulk_shared::{Angle, Ground, Metres, NpcId, Point, State, Ticks, slide};

use super::{Errand, Locomotion, Pace};
use crate::device::door;
use crate::events::Events;
use crate::map_state::MapState;
use crate::npc::mind::Mind;
use crate::npc::sorts::hound::Hound;
use crate::npc::spatial_index::SpatialIndex;
use crate::npc::travel::navigation::{Navigation, Way};
use crate::npc::{Npc, Pose};
use crate::roster::Roster;
use crate::save::record;

/// How far it turns in a tick, when calm and when not.
const CALM_TURN: Angle = Angle::degrees(4);
pub const QUICK_TURN: Angle = Angle::degrees(10);
/// At a walk, it turns on the spot until it faces this near to its way.
const SET_OFF_WITHIN: Angle = Angle::degrees(60);
/// A target that moves round a corner is sought again this often.
const REPLAN: Ticks = Ticks::new(0.25);
/// Held up for this long, it finds its way afresh.
const STALL: Ticks = Ticks::new(0.25);
/// NPCs nearer than this drift apart, with a nudge now and then.
const PERSONAL_SPACE: Metres = Metres::new(0.6);
const NUDGE_EVERY: Ticks = Ticks(6);

/// The step towards a corner. It is kept for a while, since working it out is most of the cost of walking.
///
/// It is saved, and is no cache: a step that is worked out afresh may round differently.
#[derive(Clone, Copy)]
pub(super) struct Course {
    from: Point,
    corner: Point,
    speed: Metres,
    heading: Angle,
    step: Point,
    /// Steps left before rounding has bent it enough to matter.
    good_for: u8,
}

record!(Course { from, corner, speed, heading, step, good_for } check |it, _| it.step == it.heading.offset(it.speed));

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

/// One NPC, with all that its movement reads or changes.
pub struct Mover<'a> {
    pub npc: &'a Npc,
    mind: &'a Mind,
    pub pose: &'a mut Pose,
    pub locomotion: &'a mut Locomotion,
    pub map_state: &'a mut MapState,
    pub navigation: &'a mut Navigation,
    pub events: &'a mut Events,
}

pub fn walk(
    roster: Res<Roster<NpcId>>,
    mut npcs: Query<(&Npc, &Mind, &mut Pose, &mut Locomotion)>,
    mut hounds: Query<&mut Hound>,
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
        let mut mover = Mover { npc, mind, pose, locomotion, map_state, navigation, events };
        // Few NPCs steer, so this costs less than an optional component in the query.
        let hound = if npc.abilities.steers { roster.find(&mut hounds, npc.id) } else { None };
        let heading = match hound {
            Some(mut hound) => hound.travel(&mut mover),
            None => mover.travel(),
        };
        let keeps_post = mind.state == State::Patrol && heading.is_none();
        if npc.has_turn(now, NUDGE_EVERY) && !keeps_post && !npc.abilities.has_hull {
            mover.drift(&spatial_index);
        }
    });
}

impl Mover<'_> {
    /// How far it goes in this tick, if it moves.
    #[inline]
    pub fn speed(&self) -> Metres {
        if self.hurries() { self.npc.traits.run.0 } else { self.npc.traits.walk.0 }
    }

    #[inline]
    fn hurries(&self) -> bool {
        matches!(self.locomotion.errand, Errand::Go(_, Pace::Run))
    }

    /// Plans, steps and turns. Gives the way that it is heading.
    #[inline]
    fn travel(&mut self) -> Option<Angle> {
        if let Some((to, _)) = self.unplanned_errand() {
            self.plan(to);
        }
        let heading = self.follow_path();
        if let Some(facing) = self.locomotion.take_look().or(heading) {
            let is_quick = !self.mind.state.is_calm() && (self.mind.is_alarmed() || heading.is_none());
            self.pose.facing = self.pose.facing.towards(facing, if is_quick { QUICK_TURN } else { CALM_TURN });
        }
        heading
    }

    /// Where it is to go, if it has no path there yet, or a new breach may have opened a better one.
    #[inline]
    pub fn unplanned_errand(&mut self) -> Option<(Point, Pace)> {
        let locomotion = &mut *self.locomotion;
        let Errand::Go(to, pace) = locomotion.errand else { return None };
        let breaches = self.map_state.breaches();
        let new = &breaches[std::mem::replace(&mut locomotion.breaches, breaches.len())..];
        if !new.is_empty() && (locomotion.no_way || locomotion.is_cut_short_by(new, self.pose.at, to)) {
            locomotion.stale = true;
            locomotion.next_plan = self.events.now();
        }
        locomotion.stale.then(|| (locomotion.ground.footing(self.map_state, to), pace))
    }

    /// If it needs a search and may not make one in this tick, it keeps to its last path.
    fn plan(&mut self, to: Point) {
        let ground = self.locomotion.ground;
        let now = self.events.now();
        if ground.is_straight(self.map_state, self.pose.at, to) {
            self.locomotion.set_out(Way { corners: vec![to], arrives: true });
        } else if now >= self.locomotion.next_plan && self.navigation.path_budget.admits(self.npc.id) {
            self.locomotion.next_plan = now + REPLAN;
            self.locomotion.set_out(self.navigation.find(ground, self.map_state, self.pose.at, to));
        }
    }

    /// Takes a step along the path. Gives the way that it is heading.
    #[inline]
    pub fn follow_path(&mut self) -> Option<Angle> {
        let corner = self.locomotion.next_corner()?;
        let from = self.pose.at;
        let speed = self.speed();
        let course = self.locomotion.course.take().filter(|course| course.still_leads(from, corner, speed));
        let course = course.or_else(|| Course::new(from, corner, speed));
        let heading = course.map(|course| course.heading);
        if !self.hurries() && heading.is_some_and(|heading| heading.gap(self.pose.facing) > SET_OFF_WITHIN) {
            return heading;
        }
        let arrives = corner.within(speed, from);
        let step = course.filter(|_| !arrives).map_or(corner - from, |course| course.step);
        self.locomotion.course = course.map(Course::advanced);
        let to = match (self.locomotion.errand, self.locomotion.ground) {
            (Errand::March(room), _) => self.step(Ground::Room(room), step),
            (_, Ground::Box(_)) => from + step_within(step, corner - from),
            (_, ground) => self.step(ground, step),
        };
        self.pose.at = to;

        let locomotion = &mut *self.locomotion;
        let is_deflected = to != from + step;
        let is_held_up = is_deflected && to.within(speed / 2, from);
        locomotion.held_up = if is_held_up { locomotion.held_up + Ticks::ONE } else { Ticks::ZERO };
        if arrives || is_deflected && locomotion.is_marching() {
            locomotion.pass_corner();
        } else if locomotion.held_up >= STALL {
            // From the middle of its tile there is always a clear start.
            locomotion.held_up = Ticks::ZERO;
            locomotion.path.push(to.tile().centre());
            locomotion.stale = matches!(locomotion.errand, Errand::Go(..));
            locomotion.next_plan = self.events.now() + STALL * 2;
        }
        heading
    }

    /// Where a step takes it. It opens a door that it walks into, if its ground has doors to open.
    #[inline]
    fn step(&mut self, ground: Ground, step: Point) -> Point {
        let door = Cell::new(None);
        let to = slide(self.pose.at, step, |tile| {
            if ground == Ground::Building && self.map_state.map().is_shut_door(tile) {
                door.set(Some(tile));
                return true;
            }
            ground.blocks(self.map_state, tile)
        });
        if let Some(door) = door.get() {
            door::open_in_passing(door, self.npc.id, self.map_state, self.events);
        }
        to
    }

    /// A nudge away from a neighbour: far weaker than a walk, so that no crowd can hold anyone back.
    fn drift(&mut self, spatial_index: &SpatialIndex) {
        let at = self.pose.at;
        let Some(other) = spatial_index.neighbour(self.npc.id, at, PERSONAL_SPACE) else { return };
        let away = if other.at == at { Angle(self.npc.phase) } else { other.at.angle_to(at) };
        let ground = match self.locomotion.ground {
            Ground::Building => Ground::OpenDoors,
            ground => ground,
        };
        self.pose.at = slide(at, away.offset(self.speed()), |tile| ground.blocks(self.map_state, tile));
    }
}

/// Cuts a step short of the end of its way on each axis. A box has no collision, so rounding must not carry it past.
fn step_within(step: Point, way: Point) -> Point {
    let within = |step: Metres, way: Metres| step.clamp(way.min(Metres::ZERO), way.max(Metres::ZERO));
    Point::new(within(step.x, way.x), within(step.y, way.y))
}
