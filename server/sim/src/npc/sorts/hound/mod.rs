//! A hound: an NPC that gets about by feel, where others follow a path.

mod corner;
mod steering;
mod wall;

use bevy_ecs::prelude::*;
use skulk_shared::{Angle, Event, Point, Ticks};

use self::corner::corner_between;
pub use self::steering::{Hound, Stride, Whisker};
use super::Sort;
use crate::npc::factory::{Recipe, Start};
use crate::npc::travel::locomotion::{Mover, Pace, QUICK_TURN};
use crate::npc::travel::navigation::Way;
use crate::save::SavedComponent;

/// It has no system of its own, since all NPCs move in one order: `locomotion::walk` calls [`Hound::travel`].
pub(super) const SORT: Sort =
    Sort { applies: |abilities| abilities.steers, equip, saved: &[SavedComponent::of::<Hound>()], systems: None };

/// After each spell this long in dead ends, it gives up if there is no way at all.
const PATIENCE: Ticks = Ticks::seconds(2);
/// Its course wavers as it feels its way. So in a tick its head makes only one part in this many of the turn.
const EASING: u16 = 8;
const LEAST_TURN: Angle = Angle::degrees(1);

fn equip(npc: &mut EntityWorldMut, _: &Recipe, _: Start) {
    npc.insert(Hound::default());
}

impl Hound {
    /// One tick's movement, in place of [`Mover::travel`]. Gives the way that it is heading.
    pub(crate) fn travel(&mut self, mover: &mut Mover) -> Option<Angle> {
        let was_in_dead_end = self.is_in_dead_end();
        if let Some((to, pace)) = mover.unplanned_errand() {
            let way = way_to(to, pace, mover);
            mover.locomotion.set_out(way);
        }
        if was_in_dead_end {
            self.give_up_if_shut_out(mover);
        }

        let heading = if mover.locomotion.is_marching() { mover.follow_path() } else { self.steer(mover) };
        turn(mover, heading);

        if mover.locomotion.next_corner().is_none() {
            *self = Self::default();
        }
        if self.is_in_dead_end() != was_in_dead_end {
            mover.events.publish(Event::DeadEnd { npc: mover.npc.id, entered: !was_in_dead_end });
        }
        heading
    }

    /// Steering alone would take it round every wall in the building before it found that there is no way.
    fn give_up_if_shut_out(&mut self, mover: &mut Mover) {
        let Some(target) = mover.locomotion.last_corner() else { return };
        self.in_dead_ends += Ticks::ONE;
        if self.in_dead_ends >= PATIENCE && mover.navigation.path_budget.admits(mover.npc.id) {
            self.in_dead_ends = Ticks::ZERO;
            if !mover.navigation.is_open_way(mover.map_state, mover.pose.at, target) {
                mover.locomotion.give_up();
            }
        }
    }

    fn steer(&mut self, mover: &mut Mover) -> Option<Angle> {
        let target = mover.locomotion.next_corner()?;
        let ground = mover.locomotion.ground();
        let from = mover.pose.at;
        match self.step(from, mover.pose.facing, target, mover.speed(), |tile| ground.blocks(mover.map_state, tile)) {
            Stride::To(at) => mover.pose.at = at,
            Stride::Arrived => {
                mover.locomotion.pass_corner();
                // A door may have shut there since it set out.
                mover.pose.at = ground.footing(mover.map_state, target);
            }
            Stride::NoWay => mover.locomotion.give_up(),
        }
        (mover.pose.at != from).then(|| from.angle_to(mover.pose.at))
    }
}

/// Its way is only the target, and at a walk perhaps one corner before it.
fn way_to(target: Point, pace: Pace, mover: &Mover) -> Way {
    let ground = mover.locomotion.ground();
    let corner = match pace {
        Pace::Walk => corner_between(mover.pose.at, target, |tile| ground.blocks(mover.map_state, tile)),
        Pace::Run => None,
    };
    Way { corners: corner.into_iter().chain([target]).collect(), arrives: true }
}

fn turn(mover: &mut Mover, heading: Option<Angle>) {
    let facing = mover.pose.facing;
    if let Some(look) = mover.locomotion.take_look() {
        mover.pose.facing = facing.towards(look, QUICK_TURN);
    } else if let Some(heading) = heading {
        let most = Angle(facing.gap(heading).0 / EASING).clamp(LEAST_TURN, QUICK_TURN);
        mover.pose.facing = facing.towards(heading, most);
    }
}
