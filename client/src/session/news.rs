//! What the server tells: events, chat, refusals, and the end of a match.

use std::path::PathBuf;

use bevy::prelude::*;
use skulk_levels::{BUILT_INS, BuiltIn};
use skulk_net::{Notice, Phase, Request};
use skulk_replay::Summary;
use skulk_shared::FloorPlan;

use super::Session;
use crate::notices::Notices;
use crate::settings::Settings;
use crate::viewer::open_replay;
use crate::world::Happened;

/// What is known of a match that has ended.
#[derive(Default)]
pub struct Finish {
    pub seconds_ago: f32,
    /// It bettered the player's best on this level.
    pub record: bool,
    /// Once the replay has been fetched and saved.
    pub replay: Option<(PathBuf, Summary)>,
}

pub(super) fn take(
    mut session: If<ResMut<Session>>,
    mut events: MessageWriter<Happened>,
    mut notices: ResMut<Notices>,
    time: Res<Time<Real>>,
) {
    session.chat.age(&time);
    for notice in session.client.take_notices() {
        match notice {
            Notice::MatchBegan => session.began = true,
            Notice::Change(_) => {}
            Notice::Event(tick, event) => _ = events.write(Happened { tick, event }),
            Notice::Chat { from: Some(name), .. } if session.muted.contains(&name) => {}
            Notice::Chat { from, text } => session.chat.push((from, text)),
            Notice::Denied(why) => notices.post(why),
            Notice::ReplaySaved(path) => match (open_replay(&path), &mut session.finish) {
                (Ok(player), Some(finish)) => finish.replay = Some((path, player.summary().clone())),
                (Ok(_), None) => {}
                (Err(error), _) => notices.post(error),
            },
        }
    }
}

/// When a match ends, notes the player's best and fetches the replay, which tells the whole story.
pub(super) fn finish(mut session: If<ResMut<Session>>, mut settings: ResMut<Settings>, time: Res<Time<Real>>) {
    let Some(lobby) = session.lobby() else { return };
    let Phase::Results { outcome, score, results } = lobby.phase else {
        session.finish = None;
        return;
    };
    if let Some(finish) = &mut session.finish {
        finish.seconds_ago += time.delta_secs();
    } else {
        let level = session.client.played_plan().and_then(built_in_with);
        let record = level.is_some_and(|level| settings.record(level, outcome, score, &results));
        session.finish = Some(Finish { record, ..default() });
        session.ask(Request::FetchReplay);
    }
}

/// By its plan and not by its name, which an edited copy may share.
fn built_in_with(plan: &FloorPlan) -> Option<&'static BuiltIn> {
    BUILT_INS.iter().find(|built_in| *built_in.level().plan == *plan)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edited_copy_of_a_built_in_level_has_no_best() {
        let found = |plan: &FloorPlan| built_in_with(plan).map(|built_in| built_in.name);
        let mut plan = FloorPlan::clone(&skulk_levels::load("manor").unwrap().plan);
        assert_eq!(found(&plan), Some("manor"));
        plan.tuning.health += 1;
        assert_eq!(found(&plan), None);
    }
}
