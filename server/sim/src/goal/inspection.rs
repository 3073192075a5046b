//! When inspectors come and go, and when what they spot is a bust.

use bevy_ecs::prelude::*;
use skulk_shared::{Countdown, Event, Goal, ItemId, Level, Metres, NpcId, Species, Terrain, Tick, Ticks, Tile};

use crate::events::Events;
use crate::map_state::items::Items;
use crate::npc::spawner::{Arrival, SpawnTable, Spawner};
use crate::save::record;
use crate::sim::Setup;

/// An inspector who cannot get back to the exit in this time is gone all the same.
const TIME_TO_LEAVE: Ticks = Ticks::seconds(90);
/// The visitor's streams of chance, which no NPC of a level has.
const VISITOR_STREAM: u64 = u64::MAX;

#[derive(Resource)]
pub struct Inspection {
    pub countdown: Option<Countdown>,
    /// In a cover-up, even inspectors who are already there wait for the start.
    is_coverup: bool,
    /// The inspector who comes in from outside, once it has. The same one comes each time.
    visitor: Option<NpcId>,
    /// Where the visitor comes in and goes out.
    entrance: Tile,
    /// The visitor is on the way out, and has until then.
    leaves_by: Option<Tick>,
    /// The first piece of evidence that an inspector spotted.
    warning: Option<ItemId>,
    is_busted: bool,
}

record!(Inspection { countdown, visitor, leaves_by, warning, is_busted } skip { is_coverup, entrance });

impl Inspection {
    pub fn new(level: &Level) -> Self {
        let is_coverup = level.plan.goal == Goal::Coverup;
        Self {
            countdown: is_coverup.then_some(Countdown::InspectionStarts(Tick::START + level.plan.tuning.head_start)),
            is_coverup,
            visitor: None,
            entrance: level.plan.tiles_of(Terrain::Exit).next().unwrap_or(level.spawns[0]),
            leaves_by: None,
            warning: None,
            is_busted: false,
        }
    }

    pub fn is_held_back(&self) -> bool {
        self.is_coverup && matches!(self.countdown, Some(Countdown::InspectionStarts(_)))
    }

    /// The exit, if this inspector is leaving.
    pub fn way_out_for(&self, npc: NpcId) -> Option<Tile> {
        (self.visitor == Some(npc) && self.leaves_by.is_some()).then_some(self.entrance)
    }

    pub fn warnings(&self) -> u8 {
        u8::from(self.warning.is_some()) + u8::from(self.is_busted)
    }

    fn admit_visitor(&mut self, level: &Level, spawn_table: &mut SpawnTable, spawner: &mut Spawner) {
        self.leaves_by = None;
        let has_own = level.npcs.iter().any(|npc| level.kinds[npc.kind.index()].abilities().inspects);
        if self.is_coverup && has_own {
            return;
        }
        if self.visitor.is_none() {
            let kind = spawn_table.built_in(Species::Inspector);
            self.visitor = spawn_table.add(Arrival { kind, at: self.entrance, stream: VISITOR_STREAM });
        }
        if let Some(visitor) = self.visitor {
            spawner.spawn(visitor);
        }
    }
}

pub fn keep_schedule(
    inspection: ResMut<Inspection>,
    mut spawn_table: ResMut<SpawnTable>,
    mut spawner: Spawner,
    setup: Res<Setup>,
    items: Res<Items>,
    mut events: ResMut<Events>,
) {
    let inspection = inspection.into_inner();
    let now = events.now();
    let tuning = &setup.level.plan.tuning;
    events.react(|event, answers| match *event {
        Event::EvidenceNoticed { .. } if setup.level.plan.goal == Goal::Heist && inspection.countdown.is_none() => {
            inspection.countdown = Some(Countdown::InspectionStarts(now + tuning.inspector_delay));
            answers.push(Event::InspectorCalled {});
        }
        Event::EvidenceSpotted { npc, evidence, .. } if !inspection.is_busted => {
            // Rubble may have grown into an older heap since.
            inspection.is_busted = items.piece(*inspection.warning.get_or_insert(evidence)) != evidence;
            answers.extend(inspection.is_busted.then_some(Event::Busted { npc }));
        }
        _ => {}
    });

    match inspection.countdown {
        Some(Countdown::InspectionStarts(start)) if now >= start => {
            inspection.countdown = Some(Countdown::InspectionEnds(now + tuning.inspection));
            inspection.admit_visitor(&setup.level, &mut spawn_table, &mut spawner);
            events.publish(Event::InspectionStarted {});
        }
        Some(Countdown::InspectionEnds(end)) if now >= end => {
            inspection.countdown = None;
            inspection.leaves_by = inspection.visitor.map(|_| now + TIME_TO_LEAVE);
            events.publish(Event::InspectionEnded {});
        }
        _ => {}
    }

    let Some(visitor) = inspection.visitor else { return };
    let exit = inspection.entrance.centre();
    let is_out = || spawner.spatial_index.get(visitor).is_none_or(|npc| npc.at.within(Metres::HALF, exit));
    if inspection.leaves_by.take_if(|latest| now >= *latest || is_out()).is_some() {
        spawner.dismiss(visitor);
    }
}
