//! What the server tells: events, chat, refusals, and the end of a match.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use bevy::prelude::*;
use skulk_levels::BuiltIn;
use skulk_protocol::{Phase, Request};
use skulk_replay::{Player, Summary};
use skulk_session::Notice;

use super::Session;
use crate::common::Notices;
use crate::settings::Settings;
use crate::world::Happened;

/// What is known of a match that has ended.
#[derive(Default)]
pub struct Finish {
    pub seconds_ago: f32,
    /// It bettered the player's best on this level, with this crew.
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
            // After a dropped line, one match's results may follow straight on another's.
            Notice::MatchBegan => (session.began, session.finish) = (true, None),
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
    let Phase::Results { outcome, score, results, .. } = lobby.phase else {
        session.finish = None;
        return;
    };
    let level = BuiltIn::find(&lobby.level).filter(|_| session.client.is_finisher() && !session.peek.happened());
    let crew = lobby.crew;
    if let Some(finish) = &mut session.finish {
        finish.seconds_ago += time.delta_secs();
    } else {
        let record = level.is_some_and(|level| settings.records.add(level, crew, outcome, score, &results));
        session.finish = Some(Finish { record, ..default() });
        session.ask(Request::FetchReplay);
    }
}

pub fn open_replay(path: &Path) -> anyhow::Result<Player> {
    let open = || Player::new(BufReader::new(File::open(path)?));
    open().map_err(|error| anyhow!(error).context(format!("cannot watch {}", path.display())))
}
