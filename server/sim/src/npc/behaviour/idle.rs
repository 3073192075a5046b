//! Idling: resting, inspecting equipment, and talking.

use skulk_shared::{Barrier, Event, Metres, NpcId, State, Terrain, Ticks, Why, limits};

use super::Actor;
use crate::npc::senses::acoustics::{Acoustics, Source};
use crate::npc::spatial_index::IndexedNpc;
use crate::npc::travel::locomotion::Pace;

const TALKING_DISTANCE: Metres = Metres::new(1.3);
const WORKING_DISTANCE: Metres = Metres::new(0.8);
/// It gives up on the way to idle when that has taken twice as long as it should, and this much more.
const GRACE: Ticks = Ticks::seconds(4);

impl Actor<'_> {
    /// Rolls for whether it rests, talks or inspects, on reaching a waypoint.
    pub(super) fn roll_whim(&mut self) {
        let traits = &self.npc.traits;
        let whims = [
            (State::Rest, traits.rest_chance),
            (State::Interact, traits.interact_chance),
            (State::Inspect, traits.inspect_chance),
        ];
        let roll = self.habits.whims.fraction();
        let mut passed = Default::default();
        let mut open_to = whims.into_iter().filter(|(whim, _)| traits.social || *whim != State::Interact);
        self.mind.whim = open_to.find_map(|(whim, chance)| {
            passed = chance + passed;
            (roll < passed).then_some(whim)
        });
        if self.mind.whim == Some(State::Interact) {
            self.mind.talking_to = self.find_company();
            self.mind.whim.take_if(|_| self.mind.talking_to.is_none());
        }
    }

    /// The nearest patrolling social NPC in earshot, or else its own partner.
    fn find_company(&mut self) -> Option<NpcId> {
        if !self.may_choose() {
            return None;
        }
        let is_free = |npc: &IndexedNpc| npc.social && npc.state == State::Patrol;
        let call = Source { at: self.pose.at, range: self.map_state.tuning().earshot, by: Some(self.npc.id) };
        let mut acoustics = Acoustics::new(self.spatial_index, self.map_state, &mut self.navigation.flood);
        let near = acoustics.hearers(call, is_free);
        self.navigation.flood_budget.spend(acoustics.steps);

        let nearest = near.into_iter().min_by_key(|(_, way)| *way).map(|(id, _)| id);
        nearest.or(self.npc.partner.filter(|id| self.spatial_index.get(*id).is_some_and(is_free)))
    }

    pub(super) fn talk(&mut self) {
        let Some((id, partner)) = self.mind.talking_to.and_then(|id| Some((id, self.spatial_index.get(id)?))) else {
            return;
        };
        if self.is_new() && self.mind.why == Why::Chance {
            self.events.publish(Event::Invited { npc: id, by: self.npc.id });
        }
        let (at, theirs) = (self.pose.at, partner.at);
        let is_close = at.within(TALKING_DISTANCE, theirs) && self.map_state.map().clear(Barrier::Sight, at, theirs);
        if self.is_overdue() || is_close || self.locomotion.has_no_way() || self.mind.deadline.is_some() {
            self.settle();
            self.locomotion.look_at(self.pose, theirs);
        } else {
            self.locomotion.go(theirs, Pace::Walk);
        }
    }

    /// It goes to a resting place or to equipment if there is one near, and otherwise idles on the spot.
    pub(super) fn potter(&mut self) {
        let is_resting = self.mind.state == State::Rest;
        let is_overdue = self.is_overdue();
        if self.locomotion.is_idle() && self.mind.deadline.is_none() {
            if !self.may_choose() {
                return;
            }
            let wanted = if is_resting { Terrain::RestingPlace } else { Terrain::Equipment };
            let is_wanted = |tile| self.map_state.map().terrain(tile) == wanted;
            let range = self.map_state.tuning().earshot;
            let place = self.navigation.seek(
                self.locomotion.ground(),
                self.map_state,
                self.pose.at,
                range,
                |_| Metres::ZERO,
                is_wanted,
            );
            self.mind.last_known = place.map_or(self.pose.at, |tile| tile.centre());
            self.locomotion.go(self.mind.last_known, Pace::Walk);
        }
        let is_at_work = !is_resting && self.pose.at.within(WORKING_DISTANCE, self.mind.last_known);
        if self.locomotion.is_done() || is_at_work || is_overdue {
            self.settle();
            if is_at_work {
                self.locomotion.look_at(self.pose, self.mind.last_known);
            }
        }
    }

    /// Whether the walk to its place has taken too long, judged by its first path. Call it on each tick of the state.
    fn is_overdue(&mut self) -> bool {
        if self.is_new() {
            self.habits.overdue_at = None;
        }
        if self.habits.overdue_at.is_none() {
            let walk = self.locomotion.time_to_go(self.pose.at, self.npc.traits.walk);
            self.habits.overdue_at = walk.map(|walk| self.now + walk.min(limits::MATCH) * 2 + GRACE);
        }
        self.habits.overdue_at.is_some_and(|due| self.now >= due)
    }

    /// It stays where it is for about `idle_time`.
    fn settle(&mut self) {
        self.locomotion.stop();
        if self.mind.deadline.is_none() {
            let time = self.map_state.tuning().idle_time;
            let most = (self.npc.traits.vary * time).0 as i32;
            let change = self.habits.whims.range(-most..=most);
            self.allow(Ticks(time.0.saturating_add_signed(change)));
        }
    }
}
