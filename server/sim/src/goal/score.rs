//! The score, and the counts that the results screen shows.

use bevy_ecs::prelude::*;
use skulk_shared::{Event, Goal, Interaction, ItemKind, Level, Outcome, Outwitted, Rank, Results, ThiefId, Tick, Why};

use super::outcome::Verdict;
use crate::events::Events;
use crate::map_state::MapState;
use crate::roster::Roster;
use crate::save::record;
use crate::thief::{Kit, Thief};

#[derive(Resource)]
pub struct Tally {
    goal: Goal,
    pub score: u32,
    /// Loot held or constructs defeated, out of how many.
    pub done: u32,
    pub total: u32,
    outwitted: Outwitted,
    evidence_found: bool,
    results: Results,
}

record!(Tally { score, done, outwitted, evidence_found, results } skip { goal, total });

impl Tally {
    pub fn new(level: &Level) -> Self {
        let goal = level.plan.goal;
        let total = match goal {
            Goal::Siege => level.npcs.iter().filter(|npc| npc.body.is_some()).count(),
            _ => level.items.iter().filter(|(kind, _)| *kind == ItemKind::Loot).count(),
        };
        Self {
            goal,
            score: 0,
            done: 0,
            total: total as u32,
            outwitted: Outwitted::default(),
            evidence_found: false,
            results: Results::default(),
        }
    }

    pub fn results(&self, outcome: Outcome, now: Tick) -> Results {
        let rank = match (self.results.spotted, self.results.takedowns, self.evidence_found) {
            (0, 0, false) => Rank::Ghost,
            (0..=1, 0..=1, _) => Rank::Shadow,
            (0..=5, 0..=3, _) => Rank::Burglar,
            _ => Rank::Thug,
        };
        Results { time: now.elapsed(), rank: (outcome == Outcome::Won).then_some(rank), ..self.results }
    }
}

pub fn keep_score(
    tally: ResMut<Tally>,
    roster: Res<Roster<ThiefId>>,
    mut thieves: Query<(&Thief, &Kit)>,
    verdict: Res<Verdict>,
    map_state: Res<MapState>,
    mut events: ResMut<Events>,
) {
    let tally = tally.into_inner();
    events.react(|event, answers| {
        let before = tally.score;
        match *event {
            Event::LostGoal { npc, .. } => {
                tally.results.shaken_off += 1;
                tally.score +=
                    u32::from(tally.goal == Goal::Evade && tally.outwitted.shake_off(npc, map_state.tuning()));
            }
            // Counted afresh, since a thief who leaves or goes down drops theirs.
            Event::Used { deed: Interaction::TakeLoot, .. } | Event::Left { .. } | Event::Caught { .. } => {
                tally.results.loot = loot_in_hand(&roster, &mut thieves, verdict.retries.any_left(map_state.tuning()));
                tally.done = if tally.goal == Goal::Siege { tally.done } else { tally.results.loot };
            }
            Event::ConstructDefeated { .. } => tally.done += u32::from(tally.goal == Goal::Siege),
            Event::StateChanged { why: Why::MeterFull, .. } => tally.results.spotted += 1,
            // A hunt that began with a bolt filled no meter, but the team has still been spotted.
            Event::StateChanged { why: Why::Stronger | Why::NotStronger, .. } | Event::ThiefHit { .. } => {
                tally.results.spotted = tally.results.spotted.max(1);
            }
            Event::NpcDowned { .. } => tally.results.takedowns += 1,
            Event::EvidenceNoticed { .. } | Event::EvidenceSpotted { .. } => tally.evidence_found = true,
            _ => {}
        }
        if matches!(tally.goal, Goal::Heist | Goal::Siege) {
            tally.score = tally.done;
        }
        answers.extend((tally.score != before).then_some(Event::ScoreChanged { score: tally.score }));
    });
}

/// What those who are standing hold. A team that has just lost is credited with what it had; one that will retry is not.
fn loot_in_hand(roster: &Roster<ThiefId>, thieves: &mut Query<(&Thief, &Kit)>, may_retry: bool) -> u32 {
    let (mut of_all, mut of_the_standing) = (0, None);
    roster.each(thieves, |(thief, kit)| {
        of_all += kit.loot.len() as u32;
        if thief.health > 0 {
            *of_the_standing.get_or_insert(0) += kit.loot.len() as u32;
        }
    });
    of_the_standing.unwrap_or(if may_retry { 0 } else { of_all })
}
