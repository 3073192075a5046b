//! When inspectors come and go, and when what they spot is a bust.

use bevy_ecs::prelude::*;
use skulk_shared::{
    Countdown, Event, Goal, ItemId, Kind, Level, Metres, NpcId, NpcSpawn, Species, Terrain, Tick, Ticks, Tile,
};

use crate::events::Events;
use crate::map_state::MapState;
use crate::map_state::items::Items;
use crate::npc::Spawner;
use crate::npc::factory::Origin;
use crate::sim::Setup;

/// An inspector who cannot get back to the exit in this time is gone all the same.
const TIME_TO_LEAVE: Ticks = Ticks::seconds(90);

#[derive(Resource, Hash)]
pub struct Inspection {
    pub countdown: Option<Countdown>,
    /// In a cover-up, even inspectors who are already there wait for the start.
    is_coverup: bool,
    /// The id of the inspector who comes in from outside, and by where.
    visitor: NpcId,
    entrance: Tile,
    /// The visitor is on the way out, and has until then.
    leaves_by: Option<Tick>,
    /// The first piece that was spotted.
    warning: Option<ItemId>,
    is_busted: bool,
}

impl Inspection {
    pub fn new(level: &Level) -> Self {
        let is_coverup = level.plan.goal == Goal::Coverup;
        Self {
            countdown: is_coverup.then_some(Countdown::InspectionStarts(Tick::START + level.plan.tuning.head_start)),
            is_coverup,
            visitor: NpcId(level.npcs.len() as u16),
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
        (npc == self.visitor && self.leaves_by.is_some()).then_some(self.entrance)
    }

    pub fn warnings(&self) -> u8 {
        u8::from(self.warning.is_some()) + u8::from(self.is_busted)
    }

    fn admit_visitor(&mut self, spawner: &mut Spawner, setup: &Setup, map_state: &MapState) {
        let Level { kinds, npcs, .. } = &*setup.level;
        let has_own = npcs.iter().any(|npc| kinds[npc.kind.index()].species == Species::Inspector);
        self.leaves_by = None;
        if spawner.roster.get(self.visitor).is_none() && !(self.is_coverup && has_own) {
            let usual = Kind::from(Species::Inspector);
            let kind = kinds.iter().find(|kind| kind.name == usual.name && kind.species == usual.species);
            let spawn = NpcSpawn { at: self.entrance, ..NpcSpawn::default() };
            spawner.hire(self.visitor, Origin::Visitor, &spawn, kind.unwrap_or(&usual), setup, map_state);
        }
    }
}

pub fn keep_hours(
    inspection: ResMut<Inspection>,
    mut spawner: Spawner,
    setup: Res<Setup>,
    map_state: Res<MapState>,
    items: Res<Items>,
    mut events: ResMut<Events>,
) {
    let inspection = inspection.into_inner();
    let now = events.now();
    let tuning = map_state.tuning();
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
            inspection.admit_visitor(&mut spawner, &setup, &map_state);
            events.publish(Event::InspectionStarted {});
        }
        Some(Countdown::InspectionEnds(end)) if now >= end => {
            inspection.countdown = None;
            inspection.leaves_by = Some(now + TIME_TO_LEAVE);
            events.publish(Event::InspectionEnded {});
        }
        _ => {}
    }

    let visitor = inspection.visitor;
    let exit = inspection.entrance.centre();
    let is_out = || spawner.spatial_index.get(visitor).is_none_or(|npc| npc.at.within(Metres::HALF, exit));
    if inspection.leaves_by.take_if(|latest| now >= *latest || is_out()).is_some() {
        spawner.dismiss(visitor);
    }
}
