//! Plays a replay's inputs again: to verify it, to see every tick of it, or to carry it over to today's rules.

mod exact;
mod verify;

use std::io::Read;

pub use exact::{ExactMoments, exact_difference};
use skulk_replay::{Clock, Divergence, Reader};
use skulk_room::game::{CHECKPOINT_PERIOD, Game};
use skulk_shared::{Order, Tick, Ticks};
use skulk_sim::{RULES_VERSION, Sim};
pub use verify::{Mismatch, Unverified, Verified, verify, verify_from};

/// Why a replay's inputs may not be recorded anew.
#[derive(Debug, thiserror::Error)]
pub enum Unrecordable {
    #[error(transparent)]
    Unreadable(#[from] skulk_replay::Error),
    #[error("it was played under rules {0}, which are later than these, rules {RULES_VERSION}: update Skulk")]
    LaterRules(u32),
    #[error("it holds something that this release does not know, which a new recording would lose: update Skulk")]
    UnknownParts,
}

/// Reads the rest of a replay, and fails if a recording made from what was read would silently lack a part of it.
pub fn check_recordable(replay: &mut Reader<impl Read>) -> Result<(), Unrecordable> {
    if replay.header().rules > RULES_VERSION {
        return Err(Unrecordable::LaterRules(replay.header().rules));
    }
    replay.finish();
    replay.check_reads().map_err(skulk_replay::Error::from)?;
    // Under earlier rules, what is unknown has been retired, and no update would bring it back.
    let is_from_later_release = replay.met_unknown() && replay.header().rules == RULES_VERSION;
    if is_from_later_release { Err(Unrecordable::UnknownParts) } else { Ok(()) }
}

/// A sim at tick 0 of a replay's match.
pub fn opening(replay: &Reader<impl Read>) -> Result<Sim, skulk_replay::Error> {
    Ok(Sim::new(replay.level()?, replay.header().seed))
}

/// A new replay, from the inputs of an old one up to a tick, under today's rules.
pub fn rerecord(old: Reader<impl Read>, until: Tick) -> Result<Vec<u8>, Unrecordable> {
    rerecord_with_checkpoints(old, until, CHECKPOINT_PERIOD)
}

/// The same, with a checkpoint in each `period`.
pub fn rerecord_with_checkpoints(
    mut old: Reader<impl Read>,
    until: Tick,
    period: Ticks,
) -> Result<Vec<u8>, Unrecordable> {
    let new = record_known_part(&mut old, until, period);
    // This comes first, since an unknown part may be why the level could not be played.
    check_recordable(&mut old)?;
    Ok(new?)
}

/// Records as much of the inputs as this release can read.
fn record_known_part(old: &mut Reader<impl Read>, until: Tick, period: Ticks) -> Result<Vec<u8>, skulk_replay::Error> {
    let mut game = Game::recorded_like(old)?.with_checkpoint_period(period);
    // Rules 1 had one order for every early end, and `simulate` gave it only at its time limit.
    let stops_at_time_limit = old.header().rules == 1 && old.header().started.is_none();
    for mut moment in old.skip(1).take_while(|moment| moment.tick <= until) {
        for order in moment.orders.iter_mut().filter(|order| stops_at_time_limit && **order == Order::Stop) {
            *order = Order::TimeOut;
        }
        game.step(&moment.orders);
        if game.sim().outcome().is_some() {
            break;
        }
    }
    game.close();
    Ok(game.take_replay())
}

/// In a line or three, how a replay differs from its inputs played under today's rules.
pub fn what_changed(divergence: &Divergence) -> String {
    let event = |event: &serde_json::Value| if event.is_null() { "nothing".to_owned() } else { event.to_string() };
    match (&divergence.event, divergence.in_order().first()) {
        (Some(first), _) => {
            let tick = first.tick;
            let was = event(&first.a);
            let now = event(&first.b);
            format!("the first event to change is at tick {tick} ({})\n  was: {was}\n  now: {now}", Clock(tick))
        }
        (None, Some((what, difference))) => format!("no event changed, but the {what} did: {difference}"),
        (None, None) => "nothing changed".to_owned(),
    }
}
