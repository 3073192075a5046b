//! Which events reach the team, and in what form.

use bevy_ecs::prelude::*;
use skulk_shared::{Event, Metres, NpcId, Point, Sound, Ticks};

use super::Fog;
use super::visibility::Visibility;
use crate::map_state::MapState;
use crate::npc::Npc;
use crate::npc::spatial_index::SpatialIndex;
use crate::roster::Roster;

/// A sound out of sight is placed in the middle of a square this wide.
const ROUGHLY: Metres = Metres::whole(2);
/// All hidden NPCs are heard on the same ticks, so that the timing does not tell one from another.
const PATROL_PERIOD: Ticks = Ticks(40);

fn rough(at: Point) -> Point {
    Point::from([at.x, at.y].map(|length| ROUGHLY * length.0.div_euclid(ROUGHLY.0) + ROUGHLY / 2))
}

impl Fog {
    pub(super) fn relay(&mut self, event: &Event, world: &World, visibility: &Visibility) {
        let told = if self.is_omniscient { Some(event.clone()) } else { self.filter(event.clone(), world, visibility) };
        self.news.events.extend(told);
    }

    /// No variant is passed by default: a new event has to be placed here.
    fn filter(&mut self, mut event: Event, world: &World, visibility: &Visibility) -> Option<Event> {
        match &mut event {
            // What the team itself does, and what is announced to all.
            Event::Joined { .. }
            | Event::Left { .. }
            | Event::RoomEntered { .. }
            | Event::Used { .. }
            | Event::Pinged { .. }
            | Event::Revived { .. }
            | Event::Retried { .. }
            | Event::InspectorCalled {}
            | Event::InspectionStarted {}
            | Event::InspectionEnded {}
            | Event::ScoreChanged { .. }
            | Event::MatchEnded { .. } => {}

            // What an NPC does to the team, wherever it is.
            Event::Sensed { npc, .. }
            | Event::LostGoal { npc, .. }
            | Event::ThiefHit { npc, .. }
            | Event::Caught { npc, .. }
            | Event::ConstructDefeated { npc }
            | Event::Busted { npc } => *npc = self.meet(*npc, world),
            Event::EvidenceSpotted { npc, evidence, .. } => {
                *npc = self.meet(*npc, world);
                *evidence = self.items.meet(*evidence);
            }

            // What an NPC does in view.
            Event::StateChanged { npc, .. }
            | Event::DeadEnd { npc, .. }
            | Event::Swung { npc }
            | Event::NpcShot { npc, .. }
            | Event::NpcDowned { npc, .. }
            | Event::InspectorStopped { npc, .. }
            | Event::TileDamaged { npc: Some(npc), .. }
            | Event::TileDestroyed { npc: Some(npc), .. } => *npc = self.watch(*npc, world)?,
            Event::Heard { npc, at, thief, .. } if thief.is_some() || visibility.sees(*at) => {
                *npc = self.watch(*npc, world)?
            }
            Event::InspectorLooked { npc, at } if visibility.sees(*at) => *npc = self.watch(*npc, world)?,
            Event::EvidenceNoticed { npc, evidence, .. } => {
                *evidence = self.items.get(*evidence)?;
                *npc = self.watch(*npc, world)?;
            }
            Event::Invited { npc, by } => {
                *npc = self.watch(*npc, world)?;
                *by = self.watch(*by, world)?;
            }
            Event::Howled { npc, heard_by, .. } => {
                let Some(howler) = self.watch(*npc, world) else { return distant_howl(*npc, world, visibility) };
                *npc = howler;
                *heard_by = heard_by.iter().filter_map(|hearer| self.watch(*hearer, world)).collect();
                heard_by.sort_unstable();
            }

            Event::TileDamaged { tile, npc: None, .. } | Event::TileDestroyed { tile, npc: None } => {
                if !visibility.sees_tile(*tile) {
                    return None;
                }
            }
            Event::Noise { sound, at, range, thief } => {
                let is_own = matches!(sound, Sound::Footstep | Sound::Coin | Sound::Smoke) && thief.is_some();
                let is_seen =
                    || if *sound == Sound::Door { visibility.sees_tile(at.tile()) } else { visibility.sees(*at) };
                if !is_own && !is_seen() {
                    if !visibility.hears(*at, *range) {
                        return None;
                    }
                    *at = rough(*at);
                    *thief = None;
                }
            }

            Event::RouteChosen { .. } | Event::Heard { .. } | Event::InspectorLooked { .. } => return None,
        }
        Some(event)
    }

    /// The alias of an NPC that is in the last view, or has just sensed a thief and so will be in the next.
    fn watch(&mut self, npc: NpcId, world: &World) -> Option<NpcId> {
        let is_watching =
            || world.resource::<SpatialIndex>().get(npc)?.sensed_thief.filter(|when| *when > self.view.tick);
        (self.shown.binary_search(&npc).is_ok() || is_watching().is_some()).then(|| self.meet(npc, world))
    }

    /// The footsteps of NPCs that are near, moving, and out of sight.
    pub(super) fn hear_patrols(&mut self, world: &World, visibility: &Visibility) {
        if self.is_omniscient || !self.view.tick.every(PATROL_PERIOD) {
            return;
        }
        let spatial_index = world.resource::<SpatialIndex>();
        let range = world.resource::<MapState>().tuning().team_hearing;
        let near = visibility.places().flat_map(|ear| spatial_index.near(ear, range));
        let hidden = near.filter(|(id, _)| self.shown.binary_search(id).is_err());
        let moving =
            hidden.filter(|(id, npc)| spatial_index.recall(*id, Ticks::ONE).is_some_and(|before| before.at != npc.at));
        let mut places: Vec<_> = moving.map(|(_, npc)| rough(npc.at)).collect();
        places.sort_unstable();
        places.dedup();
        self.news.events.extend(places.into_iter().map(|at| Event::faint(Sound::Patrol, at)));
    }
}

fn distant_howl(npc: NpcId, world: &World, visibility: &Visibility) -> Option<Event> {
    let range = world.get::<Npc>(world.resource::<Roster<NpcId>>().get(npc)?)?.traits.howl;
    let at = world.resource::<SpatialIndex>().get(npc)?.at;
    visibility.hears(at, range).then(|| Event::faint(Sound::Howl, rough(at)))
}
