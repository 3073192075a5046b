//! `replay info`, `events`, `trace` and `explain`. Each works on a replay from any rules.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;
use skulk_replay::{Clock, Ending, Header, IncidentKind, Summary};
use skulk_shared::{Angle, Change, NpcId, Point, State, ThiefId, Tick, Ticks, View, printable};
use skulk_sim::RULES_VERSION;

use super::{done_with, open, shown, warn_unless_whole};
use crate::cli::{Done, output};
use crate::rerun::CloseUp;

pub fn started(header: &Header) -> Option<String> {
    Some(Timestamp::from_second(header.started?).ok()?.to_string())
}

pub fn state(ending: Ending) -> &'static str {
    match ending {
        Ending::Closed => "whole",
        Ending::Cut => "cut",
        Ending::Damaged { .. } => "damaged",
    }
}

pub fn info(path: &Path, json: bool) -> Done {
    let Summary { header, length, result, ending, players, npcs, story, .. } = Summary::of(open(path)?);
    let Header { rules, seed, plan, .. } = &header;
    let (width, height, bytes) = (plan.terrain.width(), plan.terrain.height(), path.metadata()?.len());
    let count = |kind| story.incidents().iter().filter(|incident| incident.kind == kind).count();
    let [alarms, captures, busts] = [IncidentKind::Alarm, IncidentKind::Capture, IncidentKind::Bust].map(count);
    if json {
        warn_unless_whole(path, ending, length);
        return output::json(&json!({
            "level": plan.name, "goal": plan.goal, "size": [width, height], "npcs": npcs.len(), "seed": seed,
            "rules": rules, "started": started(&header), "players": players, "ticks": length,
            "outcome": result.map(|it| it.0), "score": result.map(|it| it.1), "results": result.map(|it| it.2),
            "alarms": alarms, "captures": captures, "busts": busts, "bytes": bytes, "file_is": state(ending),
        }));
    }

    let level = format!("{} ({}, {width} x {height}, {} NPCs)", plan.name, plan.goal, npcs.len());
    let others = if *rules == RULES_VERSION { String::new() } else { format!(" (this release has {RULES_VERSION})") };
    let outcome = result.map_or_else(
        || "none: the match was not played to its end".to_owned(),
        |(outcome, score, results)| {
            let rank = results.rank.map(|rank| format!(", rank {rank}")).unwrap_or_default();
            format!("{outcome}, score {score}{rank}")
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

pub fn events(path: &Path) -> Done {
    let mut replay = open(path)?.without_plays().without_views();
    output::json_lines(replay.by_ref().flat_map(|moment| moment.events_as_json().collect::<Vec<_>>()))?;
    done_with(path, replay);
    Ok(())
}

#[derive(Serialize)]
struct TraceLine {
    tick: Tick,
    thieves: Vec<TracedThief>,
    npcs: Vec<TracedNpc>,
}

#[derive(Serialize)]
struct TracedThief {
    id: ThiefId,
    at: Point,
    facing: Angle,
    health: u8,
}

#[derive(Serialize)]
struct TracedNpc {
    id: NpcId,
    kind: Option<std::rc::Rc<str>>,
    at: Point,
    facing: Angle,
    state: State,
}

pub fn trace(path: &Path, every: Ticks) -> Done {
    let mut moments = CloseUp::new(open(path)?, every);
    if !moments.is_exact() {
        eprintln!("note: {} is from other rules, so these are its picture's samples", shown(path));
    }
    let (mut kinds, mut due) = (BTreeMap::new(), Tick::START + every);
    output::json_lines(moments.by_ref().filter_map(|moment| {
        for change in moment.changes {
            if let Change::Npc { id, profile } = change {
                kinds.insert(id, profile.kind.into());
            }
        }
        let View { tick, thieves, npcs, .. } = moment.view.filter(|view| view.tick >= due)?;
        due = Tick(tick.0 - tick.0 % every.0) + every;
        let thieves =
            thieves.iter().map(|it| TracedThief { id: it.id, at: it.motion.at, facing: it.facing, health: it.health });
        let npcs = npcs.iter().map(|it| TracedNpc {
            id: it.id,
            kind: kinds.get(&it.id).cloned(),
            at: it.at,
            facing: it.facing,
            state: it.state,
        });
        Some(TraceLine { tick, thieves: thieves.collect(), npcs: npcs.collect() })
    }))?;
    if let Some(tick) = moments.diverged() {
        eprintln!("warning: {} does not verify; from tick {tick} on, these are its picture's samples", shown(path));
    }
    done_with(path, moments.into_replay());
    Ok(())
}

pub fn explain(path: &Path) -> Done {
    let Summary { header, length, result, ending, names, story, .. } = Summary::of(open(path)?);
    warn_unless_whole(path, ending, length);
    let names = names.with_ids();
    let end = result.map_or_else(|| "unfinished".to_owned(), |(outcome, ..)| outcome.to_string());
    output::line(format_args!(
        "{}, seed {}: {end} after {}",
        printable(&header.plan.name),
        header.seed,
        Clock(length)
    ))?;
    if story.incidents().is_empty() {
        return output::line("\nThere was no alarm, capture or bust.");
    }
    story.incidents().iter().try_for_each(|incident| {
        let lines = incident.lines(&names).into_iter().map(|(tick, line)| format!("\n{:>9}  {line}", Clock(tick)));
        output::line(format_args!("\n{}  {}{}", Clock(incident.tick), incident.title(&names), String::from_iter(lines)))
    })
}
