//! What is wrong with a scenario's match, in words.

use skulk_bot::StepOutcome;
use skulk_levels::ScriptStep;
use skulk_shared::{Event, Tick};

/// A report of failure lists no more events than this.
const MOST_EVENTS_SHOWN: usize = 200;

/// An error if a step did not go as its scenario says.
pub(super) fn step_failure(step: &ScriptStep, outcome: StepOutcome) -> Option<skulk_levels::Error> {
    match (outcome, step.fails) {
        (StepOutcome::Impossible(obstacle), false) => Some(step.impossible(obstacle)),
        (StepOutcome::Done, true) => Some(step.error("should fail, but it worked")),
        (StepOutcome::CutShort, true) => Some(step.error("should fail, but it was cut short")),
        (StepOutcome::Impossible(_), true) | (StepOutcome::Done | StepOutcome::CutShort, false) => None,
    }
}

/// The failures, if there are any, and the events that did happen.
pub(super) fn report(failures: &[skulk_levels::Error], mut happened: Vec<(Tick, Event)>) -> Option<String> {
    if failures.is_empty() {
        return None;
    }
    let total = happened.len();
    if total > MOST_EVENTS_SHOWN {
        let is_named = |event: &Event| failures.iter().any(|it| it.cause().contains(&format!("`{}`", event.name())));
        let is_chatter = |event: &Event| matches!(event, Event::Noise { .. } | Event::RouteChosen { .. });
        let any_named = happened.iter().any(|(_, event)| is_named(event));
        happened.retain(|(_, event)| if any_named { is_named(event) } else { !is_chatter(event) });
        happened.truncate(MOST_EVENTS_SHOWN);
    }
    let heading = match happened.len() {
        shown if shown == total => "The events that did happen:".to_owned(),
        shown => format!("{shown} of the {total} events that did happen (`--record` and `replay events` give all):"),
    };
    let events = happened.iter().map(|(tick, event)| serde_json::Value::from(event.to_json(*tick)).to_string());
    let lines: Vec<_> = failures.iter().map(ToString::to_string).chain([heading]).chain(events).collect();
    Some(lines.join("\n"))
}
