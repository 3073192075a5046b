//! On each tick, turns what was decided into an input.

use skulk_shared::quantize::HEADING_BITS;
use skulk_shared::{Barrier, Buttons, Gait, Goal, Input, Interaction, Metres, Posture, State, Ticks};

use super::{Brain, COIN_AFTER};
use crate::errand::Errand;
use crate::sight::Sight;
use crate::tools::{self, Press};
use crate::tracker::Track;

impl Brain {
    pub(super) fn act(&mut self, sight: Sight) -> Input {
        let input = self.take_down(sight).or_else(|| self.do_deed(sight)).unwrap_or_else(|| self.travel(sight));
        let has_hands_free = input.buttons == Buttons::NONE && sight.me.motion.posture == Posture::Free;
        has_hands_free.then(|| self.tool(sight)).flatten().map_or(input, |act| act.add_to(input, sight.at))
    }

    pub(super) fn still(&self) -> Input {
        Input { aim: self.facing, ..Input::default() }
    }

    /// A takedown leaves evidence, so it is only for an NPC who is about to raise the alarm or has long barred the way.
    fn take_down(&mut self, sight: Sight) -> Option<Input> {
        let prompt = sight.me.prompt.filter(|prompt| prompt.deed == Interaction::Takedown)?;
        let npc = sight.view.npcs.iter().min_by_key(|npc| npc.at.distance_squared(prompt.at))?;
        let is_stuck = self.patience.stalled(sight.now) > COIN_AFTER && self.may_leave_a_body(sight);
        let is_in_the_way = self.agenda.victim() == Some(npc.id) || is_stuck;
        let is_due = !self.is_careful || is_in_the_way || matches!(npc.state, State::Suspicious | State::Howl);
        is_due.then(|| Input { buttons: self.locomotion.press(prompt.at.tile(), sight.now), ..self.still() })
    }

    /// The errand's deed, once it is within reach.
    fn do_deed(&mut self, sight: Sight) -> Option<Input> {
        let Errand { place, deed: Some(deed), .. } = self.errand? else { return None };
        let reach =
            if deed == Interaction::Drop { Metres::new(0.3) } else { sight.tuning.use_reach - Metres::new(0.1) };
        let is_at_hand = sight.at.within(reach, place) && sight.map.clear(Barrier::Body, sight.at, place);
        if !is_at_hand || matches!(deed, Interaction::Revive | Interaction::Sweep) && self.threat_map.is_urgent() {
            return None;
        }
        let aim = sight.at.angle_to(place).rounded(HEADING_BITS);
        if sight.me.prompt.is_none_or(|prompt| prompt.deed != deed) {
            return Some(Input { aim, ..self.travel(sight) });
        }
        let buttons =
            if sight.me.progress.is_some() { Buttons::NONE } else { self.locomotion.press(place.tile(), sight.now) };
        Some(Input { aim, buttons, ..Input::default() })
    }

    fn travel(&mut self, sight: Sight) -> Input {
        let Some(step) = self.step else { return self.still() };
        let is_hidden = sight.me.motion.posture == Posture::Hidden;
        let hides = step.hides && !self.threat_map.is_calm();
        if is_hidden && hides {
            return self.still();
        }
        if is_hidden || hides && sight.me.prompt.is_some_and(|prompt| prompt.deed == Interaction::Hide) {
            return Input { buttons: self.locomotion.press(sight.at.tile(), sight.now), ..self.still() };
        }
        let input = self.locomotion.step(sight.map, sight.me, step.gait.unwrap_or(Gait::Sneak), sight.now);
        if input.is_none() && step.gait.is_some() && !sight.map.blocks(Barrier::Way, step.tile) {
            self.next_plan = self.next_plan.min(sight.now + Ticks::ONE);
        }
        input.unwrap_or(self.still())
    }

    fn tool(&mut self, sight: Sight) -> Option<Press> {
        let is_construct = |track: &Track| track.npc.abilities().has_hull;
        let is_near = |track: &Track| track.npc.at.within(track.npc.view, sight.at);
        let weapon = match (self.is_careful, sight.goal) {
            (false, _) => tools::shot(sight, &self.tracker, |track| is_construct(track) || is_near(track)),
            (true, Goal::Siege) => tools::shot(sight, &self.tracker, |track| {
                is_construct(track) || is_near(track) && !track.npc.state.is_calm()
            }),
            (true, Goal::Evade) => None,
            // It has just thrown smoke, and must not throw more while the view has yet to show that.
            (true, _) if sight.now < self.next_smoke => None,
            (true, _) => {
                let smoke = tools::smoke(sight, &self.tracker).inspect(|_| self.next_smoke = sight.now + Ticks::SECOND);
                smoke.or_else(|| tools::last_resort(sight, &self.tracker))
            }
        };
        let wall = self.step.filter(|step| sight.map.blocks(Barrier::Way, step.tile));
        weapon.or(self.lure.take()).or(wall.map(|step| Press { button: Buttons::SHOOT, at: step.tile.centre() }))
    }
}
