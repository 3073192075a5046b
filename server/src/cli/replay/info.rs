//! `replay info`: what a replay holds.

use std::path::Path;

use jiff::Timestamp;
use serde_json::json;
use skulk_replay::{Clock, Ending, Header, IncidentKind, Summary};
use skulk_shared::{EndReason, Outcome, printable};
use skulk_sim::RULES_VERSION;

use super::{open, warn_unless_whole};
use crate::cli::{Done, output};

pub fn started(header: &Header) -> Option<String> {
    Some(Timestamp::from_second(header.started?).ok()?.to_string())
}

pub fn state(ending: Ending) -> &'static str {
    match ending {
        Ending::Closed => "whole",
        Ending::Cut => "cut",
        Ending::Damaged { .. } => "damaged",
        Ending::Unreadable => "unreadable",
    }
}

/// In one word. `time_up` alone would not tell a match that was cut short from one that ran out of time.
pub fn how_it_ended(outcome: Outcome, reason: Option<EndReason>) -> &'static str {
    match reason {
        Some(reason @ (EndReason::Stopped | EndReason::Abandoned)) => reason.into(),
        _ => outcome.into(),
    }
}

pub fn run(path: &Path, json: bool) -> Done {
    let Summary { header, length, result, reason, ending, players, npcs, story, .. } = Summary::of(open(path)?);
    let Header { rules, seed, plan, .. } = &header;
    let width = plan.terrain.width();
    let height = plan.terrain.height();
    let bytes = path.metadata()?.len();
    let count = |kind| story.incidents().iter().filter(|incident| incident.kind == kind).count();
    let [alarms, captures, busts] = [IncidentKind::Alarm, IncidentKind::Capture, IncidentKind::Bust].map(count);
    if json {
        warn_unless_whole(path, ending, length);
        return output::json(&json!({
            "level": plan.name, "goal": plan.goal, "size": [width, height], "npcs": npcs.len(), "seed": seed,
            "rules": rules, "started": started(&header), "players": players, "ticks": length,
            "outcome": result.map(|it| it.0), "score": result.map(|it| it.1), "results": result.map(|it| it.2),
            "reason": reason,
            "alarms": alarms, "captures": captures, "busts": busts, "bytes": bytes, "file_is": state(ending),
        }));
    }

    let level = format!("{} ({}, {width} x {height}, {} NPCs)", plan.name, plan.goal, npcs.len());
    let others = if *rules == RULES_VERSION { String::new() } else { format!(" (this release has {RULES_VERSION})") };
    let outcome = result.map_or_else(
        || "none: the match was not played to its end".to_owned(),
        |(outcome, score, results)| {
            let rank = results.rank.map(|rank| format!(", rank {rank}")).unwrap_or_default();
            format!("{}, score {score}{rank}", how_it_ended(outcome, reason))
        },
    );
    let rows = [
        ("level", level),
        ("seed", seed.to_string()),
        ("rules", format!("{rules}{others}")),
        ("started", started(&header).unwrap_or_else(|| "simulated".to_owned())),
        ("players", players.join(", ")),
        ("length", format!("{} ({length} ticks)", Clock(length))),
        ("outcome", outcome),
        ("incidents", format!("alarms {alarms}, captures {captures}, busts {busts}")),
        ("file", format!("{bytes} bytes; {ending}")),
    ];
    rows.iter().try_for_each(|(name, value)| output::line(format_args!("{name:<10}{}", printable(value))))
}
