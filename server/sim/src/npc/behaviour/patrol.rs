//! Patrolling: a post, a route from the level, or routes of its own.

use skulk_shared::{Angle, Event, NpcSpawn, Point, Rng, RoomId, Tick, Ticks};

use super::{Actor, route};
use crate::npc::factory::Start;
use crate::npc::travel::locomotion::Pace;
use crate::save::{Bounds, record};

/// How long it waits, when it finds no way to a waypoint, before it tries the next.
const PATIENCE: Ticks = Ticks::SECOND;

pub struct Patrol {
    pub route: Vec<Point>,
    /// How many waypoints of this lap it has reached.
    reached: usize,
    /// The room in which it draws its own routes, if the level gave it none.
    room: Option<RoomId>,
    /// The way that it faces at a post.
    facing: Angle,
    /// When it next stirs, at a post or after finding no way.
    waits_until: Option<Tick>,
    rng: Rng,
}

record!(Patrol { route, reached, room, facing, waits_until, rng } check Patrol::is_on_its_route);

impl Patrol {
    pub fn new(spawn: &NpcSpawn, Start { pose, room }: Start, rng: Rng) -> Self {
        let route = spawn.route.iter().map(|tile| tile.centre()).collect::<Vec<_>>();
        let room = room.filter(|_| route.is_empty());
        let route = if route.is_empty() { vec![pose.at] } else { route };
        Self { route, reached: 0, room, facing: pose.facing, waits_until: None, rng }
    }

    /// Only an NPC that draws its own routes is ever at the end of one.
    fn is_on_its_route(&self, bounds: &Bounds) -> bool {
        let roams = self.room.is_some_and(|room| bounds.room_sizes[room.index()] > 1);
        self.reached < self.route.len() || roams && self.reached == self.route.len()
    }
}

impl Actor<'_> {
    pub(super) fn patrol(&mut self) {
        if self.is_new() {
            self.habits.patrol.waits_until = None;
        }
        if self.locomotion.is_under_way() {
            return;
        }
        match self.habits.patrol.room.filter(|room| self.map_state.rooms[*room].tiles.len() > 1) {
            Some(room) => self.roam(room),
            None if self.habits.patrol.route.len() == 1 => self.keep_post(),
            None => self.follow_route(),
        }
    }

    /// True when a wait of this length, begun on the first call, is over.
    fn has_waited(&mut self, span: Ticks) -> bool {
        let until = &mut self.habits.patrol.waits_until;
        until.get_or_insert(self.now + span);
        until.take_if(|until| self.now >= *until).is_some()
    }

    fn keep_post(&mut self) {
        self.locomotion.go(self.habits.patrol.route[0], Pace::Walk);
        if !self.locomotion.is_done() {
            return;
        }
        self.locomotion.look(self.habits.patrol.facing);
        if self.has_waited(self.map_state.tuning().post_interval) {
            if self.locomotion.has_no_way() {
                self.locomotion.stop();
            }
            self.roll_whim();
        }
    }

    fn follow_route(&mut self) {
        if self.locomotion.is_done() && (!self.locomotion.has_no_way() || self.has_waited(PATIENCE)) {
            let patrol = &mut self.habits.patrol;
            patrol.reached = (patrol.reached + 1) % patrol.route.len();
            self.locomotion.stop();
            // A route may name one place twice running, or start where the NPC does: that is no new waypoint.
            if self.now - self.mind.since > Ticks(2) {
                self.roll_whim();
            }
        }
        self.locomotion.go(self.habits.patrol.route[self.habits.patrol.reached], Pace::Walk);
    }

    /// It walks to the first corner of a route. From there each leg is an offset from wherever the last one ended.
    fn roam(&mut self, room: RoomId) {
        let is_starting = self.locomotion.is_idle();
        let is_box = self.npc.abilities.has_hull;
        if self.locomotion.has_no_way() && !is_box {
            // It is shut out of its own room, so it patrols the one that it is in.
            if self.has_waited(PATIENCE) {
                self.choose_route(self.map_state.rooms.at(self.pose.at.tile()).unwrap_or(room));
            }
            return;
        }
        if is_starting || self.habits.patrol.reached == self.habits.patrol.route.len() {
            // A construct may fit near none of a route's corners, and would otherwise draw a new route at once.
            if is_starting || !is_box || self.has_waited(PATIENCE) {
                self.choose_route(room);
            }
            return;
        }

        let Patrol { route, reached, .. } = &mut self.habits.patrol;
        let (from, to) = (route[*reached], route[(*reached + 1) % route.len()]);
        *reached += 1;
        self.locomotion.stop();
        if is_box {
            self.locomotion.go(to, Pace::Walk);
        } else {
            self.locomotion.march(self.pose.at + (to - from), room);
        }
        self.roll_whim();
    }

    fn choose_route(&mut self, room: RoomId) {
        let patrol = &mut self.habits.patrol;
        patrol.route = route::draw(room, self.pose.at.tile(), &self.map_state.rooms, &mut patrol.rng);
        patrol.reached = 0;
        patrol.room = Some(room);
        self.events.publish(Event::RouteChosen { npc: self.npc.id, points: patrol.route.clone() });
        self.locomotion.stop();
        self.locomotion.go(patrol.route[0], Pace::Walk);
    }
}
