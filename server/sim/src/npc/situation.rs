//! The questions that the state table asks of an NPC.

use skulk_shared::{Fraction, Sense, State, Tick, Ticks, Why};

use super::mind::Mind;
use super::senses::Senses;
use super::spatial_index::SpatialIndex;
use super::travel::locomotion::Locomotion;
use super::{Npc, Pose};
use crate::map_state::MapState;
use crate::thief::team::Team;

/// One NPC, at the moment that it decides.
pub(crate) struct Situation<'a> {
    pub npc: &'a Npc,
    pub pose: &'a Pose,
    pub mind: &'a Mind,
    pub senses: &'a Senses,
    pub locomotion: &'a Locomotion,
    pub map_state: &'a MapState,
    pub spatial_index: &'a SpatialIndex,
    pub team: &'a Team,
    pub now: Tick,
}

impl Situation<'_> {
    pub fn is_shot(&self) -> bool {
        self.senses.shot_from.is_some()
    }

    pub fn senses(&self, how: Sense) -> bool {
        self.senses.thief.is_some_and(|sighting| sighting.how == how)
    }

    pub fn hears_howl(&self) -> bool {
        self.senses.howl.is_some()
    }

    pub fn hears_noise(&self) -> bool {
        self.senses.noise.is_some()
    }

    pub fn sees_new_evidence(&self) -> bool {
        self.senses.evidence.is_some()
    }

    pub fn is_invited(&self) -> bool {
        self.npc.traits.social && self.senses.invited_by.is_some()
    }

    pub fn fancies(&self, state: State) -> bool {
        self.mind.whim == Some(state)
    }

    pub fn time_is_up(&self) -> bool {
        self.mind.time_is_up(self.now)
    }

    pub fn is_hunting(&self) -> bool {
        self.mind.hunting
    }

    pub fn meter_is_full(&self) -> bool {
        self.mind.meter == Fraction::ONE
    }

    /// It has looked for long enough, its meter is empty, and this is all that it had to go on.
    pub fn settles_after(&self, lead: Why) -> bool {
        self.time_is_up() && self.mind.meter == Fraction::ZERO && self.mind.lead.unwrap_or(Why::Glimpse) == lead
    }

    /// Whether it is stronger than the thief that it senses; none if it senses nobody.
    pub fn is_stronger(&self) -> Option<bool> {
        self.senses.thief.map(|sighting| self.npc.traits.strength > sighting.health)
    }

    pub fn has_thief_in_reach(&self) -> bool {
        self.senses.thief.is_some_and(|sighting| self.npc.reaches(self.pose, sighting.at, self.map_state))
    }

    pub fn has_swung(&self) -> bool {
        !self.mind.winding_up && self.time_is_up()
    }

    pub fn quarry_is_down(&self) -> bool {
        self.mind.quarry.is_some_and(|(thief, _)| !self.team.is_standing(thief))
    }

    /// It pauses for a second after a thief goes down. Among several it would otherwise flicker from hunt to hunt.
    pub fn is_collecting_itself(&self) -> bool {
        self.mind.why == Why::ThiefDown && self.now - self.mind.since < Ticks::SECOND
    }

    pub fn has_lost_thief(&self) -> bool {
        self.unsensed_for(self.map_state.tuning().lost_after)
    }

    pub fn feels_safe(&self) -> bool {
        self.unsensed_for(self.map_state.tuning().safe_after)
    }

    pub fn is_far_enough(&self) -> bool {
        !self.pose.at.within(self.npc.traits.escape, self.mind.last_known)
    }

    pub fn is_cornered(&self) -> bool {
        self.locomotion.is_done()
    }

    /// Its partner is not talking to it. It allows two ticks: one for an invitation to arrive, and one for the answer.
    pub fn is_left_alone(&self) -> bool {
        let partner = self.mind.talking_to.and_then(|partner| self.spatial_index.get(partner));
        self.now - self.mind.since >= Ticks(2) && partner.is_none_or(|partner| partner.talking_to != Some(self.npc.id))
    }

    fn unsensed_for(&self, span: Ticks) -> bool {
        self.mind.quarry.is_none_or(|(_, sensed)| self.now - sensed >= span)
    }
}
