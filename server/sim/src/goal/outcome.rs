//! When a match is won, lost or out of time.

use bevy_ecs::prelude::*;
use skulk_shared::{Area, BODY_RADIUS, EndReason, Event, Goal, Outcome, Terrain, ThiefId, limits};

use super::retry::Retries;
use super::score::Tally;
use crate::events::Events;
use crate::map_state::MapState;
use crate::roster::Roster;
use crate::save::record;
use crate::thief::Thief;

#[derive(Resource, Default)]
pub struct Verdict {
    /// Why it was ordered to end, if it was.
    pub ordered_end: Option<EndReason>,
    pub retries: Retries,
    pub outcome: Option<Outcome>,
}

record!(Verdict { ordered_end, retries, outcome });

pub fn judge(
    mut verdict: ResMut<Verdict>,
    roster: Res<Roster<ThiefId>>,
    mut thieves: Query<&Thief>,
    tally: Res<Tally>,
    map_state: Res<MapState>,
    mut events: ResMut<Events>,
) {
    let now = events.now();
    let is_all_done = tally.done >= tally.total;
    let is_at_exit = |thief: &Thief| {
        Area::near(thief.at(), BODY_RADIUS).tiles().any(|tile| map_state.map().terrain(tile) == Terrain::Exit)
    };
    let mut present = 0;
    let mut standing = 0;
    let mut out = 0;
    roster.each(&mut thieves, |thief| {
        present += 1;
        standing += i32::from(thief.health > 0);
        out += i32::from(is_all_done && thief.health > 0 && is_at_exit(thief));
    });

    let happened = |wanted: fn(&Event) -> bool| events.all().iter().any(wanted);
    let is_wiped_out = present > 0 && standing == 0 && !verdict.retries.any_left(map_state.tuning());
    let is_lost = is_wiped_out || happened(|event| matches!(event, Event::Busted { .. }));
    let is_won = match map_state.map().plan().goal {
        Goal::Evade => (1..=tally.score).contains(&map_state.tuning().target_score.into()),
        Goal::Heist => standing > 0 && out == standing,
        Goal::Coverup => happened(|event| matches!(event, Event::InspectionEnded {})),
        Goal::Siege => is_all_done,
    };
    let (outcome, reason) = match verdict.ordered_end {
        _ if is_lost => (Outcome::Lost, EndReason::Decided),
        _ if is_won => (Outcome::Won, EndReason::Decided),
        Some(reason) => (Outcome::TimeUp, reason),
        None if now.elapsed() >= limits::MATCH => (Outcome::TimeUp, EndReason::TimedOut),
        None => return,
    };
    verdict.outcome = Some(outcome);
    let results = tally.results(outcome, now);
    events.publish(Event::MatchEnded { outcome, score: tally.score, results, reason: Some(reason) });
}
