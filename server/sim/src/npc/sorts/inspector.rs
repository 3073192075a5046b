//! An inspector. It walks, stops, turns its head, and casts one ray at each piece of evidence that it faces.
//!
//! When it comes and goes is decided in `goal/inspection.rs`.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use skulk_shared::{Angle, Barrier, Event, ItemId, Metres, NpcId, Point, Rng, RoomId, State, ThiefId};
use skulk_shared::{Tick, Ticks, Tile, Tuning, Why};

use super::Sort;
use crate::budget;
use crate::events::Events;
use crate::goal::inspection::Inspection;
use crate::map_state::MapState;
use crate::map_state::items::Items;
use crate::missile::Projectiles;
use crate::npc::factory::{Recipe, Start};
use crate::npc::mind::Mind;
use crate::npc::travel::locomotion::{Locomotion, Pace};
use crate::npc::travel::navigation::Navigation;
use crate::npc::{Npc, Pose};
use crate::roster::Roster;
use crate::save::{SavedComponent, record};
use crate::thief::{Kit, Thief};

pub(super) const SORT: Sort = Sort {
    applies: |abilities| abilities.inspects,
    equip,
    saved: &[SavedComponent::of::<Inspector>()],
    systems: Some(|| inspect.into_configs()),
};

/// How far away the next place may be, and how many places it weighs.
const ROAM: Metres = Metres::whole(28);
const CHOICES: usize = 6;

#[derive(Component)]
pub struct Inspector {
    /// How far its head is turned.
    pub head: Angle,
    pub bound_for: Option<Point>,
    /// Its route from the level, with the next stop first. With none, it picks its own stops.
    route: Vec<Tile>,
    /// The way that it faces at a post.
    facing: Angle,
    /// The rooms in which it has stopped.
    seen: BTreeSet<RoomId>,
    /// What it has cast a ray at, and the pieces that it has spotted, at this stop.
    looked_at: BTreeSet<ItemId>,
    spotted: BTreeSet<ItemId>,
    rng: Rng,
}

record!(Inspector { head, bound_for, route, facing, seen, looked_at, spotted, rng });

fn equip(npc: &mut EntityWorldMut, recipe: &Recipe, start: Start) {
    npc.insert(Inspector {
        head: Angle::default(),
        bound_for: None,
        route: recipe.spawn.route.clone(),
        facing: start.pose.facing,
        seen: BTreeSet::new(),
        looked_at: BTreeSet::new(),
        spotted: BTreeSet::new(),
        rng: recipe.rng("rounds"),
    });
}

impl Inspector {
    fn walk(
        &mut self,
        npc: NpcId,
        at: Point,
        locomotion: &mut Locomotion,
        map_state: &MapState,
        navigation: &mut Navigation,
    ) {
        if locomotion.is_done() && self.route.len() == 1 {
            return locomotion.look(self.facing);
        }
        if (locomotion.is_done() || self.bound_for.is_none()) && navigation.flood_budget.admits(npc) {
            self.bound_for = Some(self.next_place(at, locomotion, map_state, navigation).centre());
            locomotion.stop();
        }
        if let Some(place) = self.bound_for {
            locomotion.go(place, Pace::Walk);
        }
    }

    fn next_place(
        &mut self,
        at: Point,
        locomotion: &Locomotion,
        map_state: &MapState,
        navigation: &mut Navigation,
    ) -> Tile {
        if let Some(&next) = self.route.first() {
            self.route.rotate_left(1);
            return next;
        }
        navigation.seek(locomotion.ground(), map_state, at, ROAM, |_| Metres::ZERO, |_| false);
        let choices = (0..CHOICES).filter_map(|_| self.rng.pick(navigation.flood.reached()).copied());
        let is_new = |tile: &Tile| map_state.rooms.at(*tile).map(|room| !self.seen.contains(&room));
        choices.max_by_key(is_new).unwrap_or(at.tile())
    }

    fn walking_time(&mut self, tuning: &Tuning) -> Ticks {
        Ticks(self.rng.range(tuning.inspector_walk_min.0 as i32..=tuning.inspector_walk_max.0 as i32) as u32)
    }
}

/// How far its head is turned during a stop: to the right, across to the left, and back.
fn head_turn(stopped_for: Ticks, tuning: &Tuning) -> Angle {
    let phase = Angle((u64::from(stopped_for.0) * 65_536 / u64::from(tuning.inspector_look.0)) as u16);
    Angle(phase.offset(Metres(Angle::degrees(tuning.inspector_turn.into()).0.into())).y.0 as u16)
}

fn inspect(
    roster: Res<Roster<NpcId>>,
    mut inspectors: Query<(&Npc, &Pose, &mut Mind, &mut Locomotion, &mut Inspector)>,
    team: Res<Roster<ThiefId>>,
    mut thieves: Query<(&Thief, &Kit)>,
    inspection: Res<Inspection>,
    map_state: Res<MapState>,
    items: Res<Items>,
    projectiles: Res<Projectiles>,
    mut navigation: ResMut<Navigation>,
    mut events: ResMut<Events>,
) {
    if inspectors.is_empty() {
        return;
    }
    let now = events.now();
    let tuning = map_state.tuning();
    let mut gazing = Vec::new();
    roster.each(&mut inspectors, |(npc, pose, mut mind, mut locomotion, inspector)| {
        let inspector = inspector.into_inner();
        if inspection.is_held_back() {
            return;
        }
        if mind.state == State::Patrol {
            if let Some(exit) = inspection.way_out_for(npc.id) {
                inspector.bound_for = Some(exit.centre());
                return locomotion.go(exit.centre(), Pace::Walk);
            }
            inspector.walk(npc.id, pose.at, &mut locomotion, &map_state, &mut navigation);
            if *mind.deadline.get_or_insert_with(|| now + inspector.walking_time(tuning)) <= now {
                mind.change(npc.id, State::Inspect, Why::Timer, &mut events);
                locomotion.stop();
                inspector.seen.extend(map_state.rooms.at(pose.at.tile()));
                events.publish(Event::InspectorStopped { npc: npc.id, at: pose.at });
            }
        } else if now - mind.since >= tuning.inspector_look {
            inspector.head = Angle::default();
            inspector.looked_at.clear();
            inspector.spotted.clear();
            mind.change(npc.id, State::Patrol, Why::Timer, &mut events);
        } else {
            inspector.head = head_turn(now - mind.since, tuning);
            gazing.push(npc.id);
        }
    });
    if gazing.is_empty() {
        return;
    }

    let mut evidence: Vec<_> = items.all_lying_evidence().map(|id| (id, items[id].at)).collect();
    team.each(&mut thieves, |(thief, kit)| evidence.extend(kit.carried.map(|id| (id, thief.at()))));
    let evidence = turn_of(&evidence, budget::looks_each(gazing.len()), now);
    for id in gazing {
        let Some((npc, pose, _, _, mut inspector)) = roster.find(&mut inspectors, id) else { continue };
        let gaze = Gaze { npc, pose, map_state: &map_state, projectiles: &projectiles, items: &items };
        evidence.iter().for_each(|&(id, at)| gaze.examine(&mut inspector, id, at, &mut events));
    }
}

/// All of a list, or if it is longer than `most`, the part whose turn it is.
fn turn_of<T>(list: &[T], most: usize, now: Tick) -> &[T] {
    let turn = now.0 as usize % list.len().div_ceil(most).max(1);
    list.chunks(most).nth(turn).unwrap_or_default()
}

struct Gaze<'a> {
    npc: &'a Npc,
    pose: &'a Pose,
    map_state: &'a MapState,
    projectiles: &'a Projectiles,
    items: &'a Items,
}

impl Gaze<'_> {
    /// Casts the ray, if the piece has just entered the gaze. Neither distance nor darkness matters.
    fn examine(&self, inspector: &mut Inspector, id: ItemId, at: Point, events: &mut Events) {
        let npc = self.npc.id;
        let eye = self.pose.at;
        let map = self.map_state.map();
        let is_faced = (self.pose.facing + inspector.head).covers(eye.angle_to(at), self.npc.traits.fov);
        if !is_faced || !inspector.looked_at.insert(id) {
            return;
        }
        events.publish(Event::InspectorLooked { npc, at: map.cast(Barrier::Sight, eye, at).map_or(at, |hit| hit.at) });
        let evidence = self.items.piece(id);
        if map.in_sight(&self.projectiles.smoke, eye, at) && inspector.spotted.insert(evidence) {
            events.publish(Event::EvidenceSpotted { npc, evidence, at });
        }
    }
}
