//! What came of a step, and why one was impossible.

use skulk_shared::{Act, Event, Interaction, Posture, Sound, ThiefView};
use strum::Display;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepOutcome {
    Done,
    /// The match ended first, or the thief went down and stayed down.
    CutShort,
    Impossible(Obstacle),
}

/// Each prints as the reason that a step was impossible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
pub enum Obstacle {
    #[strum(to_string = "there is no way to that tile")]
    NoWay,
    #[strum(to_string = "the thief got stuck on the way")]
    Stuck,
    #[strum(to_string = "the thief has no coin left")]
    NoCoin,
    #[strum(to_string = "the thief has no smoke bomb left")]
    NoSmokeBomb,
    #[strum(to_string = "the thief has no bolt left")]
    NoBolt,
    #[strum(to_string = "the thief is carrying something")]
    HandsFull,
    #[strum(to_string = "the thief is in a locker")]
    Hidden,
    #[strum(to_string = "the thief's last ping was only a moment ago")]
    TooSoon,
    #[strum(to_string = "there is nothing in reach that the thief can use")]
    NothingToUse,
    #[strum(to_string = "another thief got there first")]
    TooLate,
}

/// Judges a key press by its effect: from the thief before and after that tick, and the tick's events.
pub(super) fn of_press(act: Act, before: &ThiefView, after: &ThiefView, events: &[Event]) -> StepOutcome {
    let is_its_effect = |event: &Event| match (act, event) {
        (Act::Shoot, Event::Noise { sound: Sound::Shot, thief, .. }) => *thief == Some(after.id),
        (Act::Ping, Event::Pinged { thief, .. }) | (Act::Use, Event::Used { thief, .. }) => *thief == after.id,
        _ => false,
    };
    let worked = match act {
        Act::Coin => after.coins < before.coins,
        Act::Smoke => after.smoke_bombs < before.smoke_bombs,
        Act::Use if after.progress.is_some() => true,
        _ => events.iter().any(is_its_effect),
    };
    if worked {
        return StepOutcome::Done;
    }
    // A blow breaks off a slow deed, even in the tick that it begins.
    if act == Act::Use && after.health < before.health {
        return StepOutcome::CutShort;
    }
    StepOutcome::Impossible(match (act, before.motion.posture) {
        (Act::Use, _) if before.prompt.is_some_and(|prompt| prompt.deed != Interaction::Takedown) => Obstacle::TooLate,
        (Act::Use, _) => Obstacle::NothingToUse,
        (Act::Ping, _) => Obstacle::TooSoon,
        (_, Posture::Carrying) => Obstacle::HandsFull,
        (_, Posture::Hidden) => Obstacle::Hidden,
        (Act::Coin, _) => Obstacle::NoCoin,
        (Act::Smoke, _) => Obstacle::NoSmokeBomb,
        _ => Obstacle::NoBolt,
    })
}
