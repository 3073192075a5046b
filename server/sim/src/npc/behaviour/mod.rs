//! What an NPC does in each state. Behaviour only tells locomotion where to go and look; the table alone changes state.

mod flee;
mod idle;
mod patrol;
mod route;
pub mod search;

use bevy_ecs::prelude::*;
use skulk_shared::{Event, NpcId, Point, Rng, State, Tick, Ticks, Why};

use self::flee::Retreat;
use self::patrol::Patrol;
use self::search::{Claims, Search};
use super::factory::{Recipe, Start};
use super::mind::Mind;
use super::senses::acoustics::{Acoustics, Source};
use super::spatial_index::SpatialIndex;
use super::travel::locomotion::{Locomotion, Pace};
use super::travel::navigation::Navigation;
use super::{Npc, Pose};
use crate::events::Events;
use crate::map_state::MapState;
use crate::roster::Roster;
use crate::save::record;

/// A chaser keeps its eyes this long on where it last sensed a thief, so that each passing corner does not turn them.
const AFTERIMAGE: Ticks = Ticks::new(0.3);

/// What an NPC's behaviour keeps from tick to tick.
#[derive(Component)]
pub struct Habits {
    pub patrol: Patrol,
    search: Search,
    /// The rolls for whether it idles, and for how long.
    whims: Rng,
    /// When it gives up on the way to a place or a partner to idle with.
    overdue_at: Option<Tick>,
    retreat: Retreat,
}

record!(Habits { patrol, search, whims, overdue_at, retreat });

impl Habits {
    pub fn new(recipe: &Recipe, start: Start) -> Self {
        Self {
            patrol: Patrol::new(&recipe.spawn, start, recipe.rng("routes")),
            search: Search::new(recipe.rng("searches")),
            whims: recipe.rng("whims"),
            overdue_at: None,
            retreat: Retreat::default(),
        }
    }
}

/// A howl that was finished in this tick.
struct Howl {
    npc: NpcId,
    source: Source,
    /// The place that it tells of.
    about: Point,
}

/// One NPC in its surroundings.
struct Actor<'a> {
    npc: &'a Npc,
    pose: &'a Pose,
    mind: &'a mut Mind,
    locomotion: &'a mut Locomotion,
    habits: &'a mut Habits,
    map_state: &'a MapState,
    spatial_index: &'a SpatialIndex,
    navigation: &'a mut Navigation,
    claims: &'a mut Claims,
    howls: &'a mut Vec<Howl>,
    events: &'a mut Events,
    now: Tick,
}

pub fn act(
    roster: Res<Roster<NpcId>>,
    mut npcs: Query<(&Npc, &Pose, &mut Mind, &mut Locomotion, &mut Habits)>,
    map_state: Res<MapState>,
    spatial_index: Res<SpatialIndex>,
    navigation: ResMut<Navigation>,
    claims: ResMut<Claims>,
    events: ResMut<Events>,
) {
    let map_state = map_state.into_inner();
    let spatial_index = spatial_index.into_inner();
    let navigation = navigation.into_inner();
    let claims = claims.into_inner();
    let events = events.into_inner();
    let now = events.now();
    let howls = &mut Vec::new();
    navigation.renew_budgets();
    claims.expire(now);
    roster.each(&mut npcs, |(npc, pose, mind, locomotion, habits)| {
        let mind = mind.into_inner();
        let locomotion = locomotion.into_inner();
        let habits = habits.into_inner();
        let mut actor = Actor {
            npc,
            pose,
            mind,
            locomotion,
            habits,
            map_state,
            spatial_index,
            navigation,
            claims,
            howls,
            events,
            now,
        };
        match actor.mind.state {
            State::Patrol => actor.patrol(),
            State::Rest | State::Inspect => actor.potter(),
            State::Interact => actor.talk(),
            State::Suspicious | State::Howl | State::Wait => actor.stare(),
            State::Alert => actor.raise_alarm(),
            State::Search => actor.search(),
            State::Chase => actor.close_in(),
            State::Attack if actor.mind.winding_up => actor.close_in(),
            State::Attack => actor.stare(),
            State::Escape => actor.flee(),
        }
    });

    if !howls.is_empty() {
        let sources: Vec<_> = howls.iter().map(|howl| howl.source).collect();
        let hearers =
            Acoustics::new(spatial_index, map_state, &mut navigation.flood).hearers_of_each(&sources, |_| true);
        for (howl, heard_by) in howls.iter().zip(hearers) {
            events.publish(Event::Howled { npc: howl.npc, heard_by, at: howl.about });
        }
    }
}

impl Actor<'_> {
    /// This is its first tick in this state.
    fn is_new(&self) -> bool {
        self.mind.since == self.now
    }

    /// Starts the state's timer, unless it is running.
    fn allow(&mut self, span: Ticks) {
        self.mind.deadline.get_or_insert(self.now + span);
    }

    /// Whether the tick's budget lets it choose where to go.
    fn may_choose(&mut self) -> bool {
        self.navigation.flood_budget.admits(self.npc.id)
    }

    fn stare(&mut self) {
        self.locomotion.stop();
        self.locomotion.look_at(self.pose, self.mind.last_known);
    }

    /// Others hear a howl only once it is finished, which is when the howler becomes alert.
    fn raise_alarm(&mut self) {
        if self.is_new() && self.mind.why == Why::Howled {
            let source = Source { at: self.pose.at, range: self.npc.traits.howl, by: Some(self.npc.id) };
            self.howls.push(Howl { npc: self.npc.id, source, about: self.mind.last_known });
        }
        self.stare();
    }

    /// It keeps its eyes on a thief that it senses, and so glares at one that it has no way to.
    fn close_in(&mut self) {
        let thief = self.mind.last_known;
        let is_sensed = self.mind.watches.is_some();
        let is_close = thief.within(self.npc.traits.reach * 2 / 3, self.pose.at);
        if is_sensed && is_close && self.npc.reaches(self.pose, thief, self.map_state) {
            self.locomotion.stop();
        } else {
            self.locomotion.go(thief, Pace::Run);
        }
        let has_just_lost_sight = self.mind.quarry.is_some_and(|(_, sensed)| self.now - sensed < AFTERIMAGE);
        if is_sensed || self.locomotion.has_no_way() || has_just_lost_sight && !is_close {
            self.locomotion.look_at(self.pose, thief);
        }
    }
}
