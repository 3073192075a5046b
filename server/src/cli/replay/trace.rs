//! `replay events` and `replay trace`: a whole match, as lines of JSON.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use skulk_shared::{Angle, Change, NpcId, Point, State, ThiefId, Tick, Ticks, View};
use skulk_tools::rerun::CloseUp;

use super::{done_with, open};
use crate::cli::files::shown;
use crate::cli::{Done, output};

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

pub fn run(path: &Path, every: Ticks) -> Done {
    let mut moments = CloseUp::new(open(path)?, every);
    if !moments.is_exact() {
        output::remark(format_args!("note: {} is from other rules, so these are its picture's samples", shown(path)));
    }
    let mut kinds = BTreeMap::new();
    let mut due = Tick::START + every;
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
        output::remark(format_args!(
            "warning: {} does not verify; from tick {tick} on, these are its picture's samples",
            shown(path)
        ));
    }
    done_with(path, moments.into_replay());
    Ok(())
}
