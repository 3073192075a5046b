//! Where everyone is at each tick, as `replay trace` prints it.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Serialize;
use skulk_replay::Moment;
use skulk_shared::{Angle, Change, NpcId, Point, State, ThiefId, Tick, Ticks, View};

#[derive(Serialize)]
pub struct TraceLine {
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
    kind: Option<Rc<str>>,
    at: Point,
    facing: Angle,
    state: State,
}

/// A line for the first view at or after each multiple of `every`.
pub fn lines(moments: impl Iterator<Item = Moment>, every: Ticks) -> impl Iterator<Item = TraceLine> {
    let mut kinds = BTreeMap::new();
    let mut due = Tick::START + every;
    moments.filter_map(move |moment| {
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
    })
}
