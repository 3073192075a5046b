//! A whole tick, top to bottom.

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleConfigs, SingleThreadedExecutor};
use bevy_ecs::system::ScheduleSystem;
use skulk_shared::Tuning;

use crate::goal::{inspection, outcome, retry, score};
use crate::npc::senses::{evidence, hearing, sight};
use crate::npc::travel::locomotion;
use crate::npc::{behaviour, fight, mind, sorts, spatial_index};
use crate::thief::{interactions, team, tools, walk};
use crate::{device, missile};

pub type Systems = ScheduleConfigs<ScheduleSystem>;

pub fn schedule(tuning: &Tuning) -> Schedule {
    let thieves_act = (walk::walk, interactions::use_things, tools::use_tools, missile::fly, team::survey);
    let npcs_sense = (sight::look, hearing::listen, evidence::notice);
    let npcs_think = (mind::think, fight::strike, behaviour::act, hearing::pass_word);
    let npcs_move = (locomotion::walk, spatial_index::update);
    let goal_follows = (inspection::keep_schedule, score::keep_score, outcome::judge);

    let mut schedule = Schedule::default();
    // A build that includes the client would otherwise default to Bevy's threaded executor.
    schedule.set_executor(SingleThreadedExecutor::new());
    // Spawns and despawns wait for the end of the tick; the rosters change at once.
    schedule.add_systems(
        (
            thieves_act.chain_ignore_deferred(),
            npcs_sense.chain_ignore_deferred(),
            sorts::systems().fold(npcs_think.chain_ignore_deferred(), in_turn),
            device::systems().fold(npcs_move.chain_ignore_deferred(), in_turn),
            goal_follows.chain_ignore_deferred(),
        )
            .chain_ignore_deferred(),
    );
    // Few levels have retries, and even a system with nothing to do costs a few percent of a tick.
    if tuning.retries > 0 {
        let in_order = retry::start_again.after_ignore_deferred(inspection::keep_schedule);
        schedule.add_systems(in_order.before_ignore_deferred(score::keep_score));
    }
    schedule
}

fn in_turn(earlier: Systems, later: Systems) -> Systems {
    (earlier, later).chain_ignore_deferred()
}
