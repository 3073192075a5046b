//! Draws the view: the team, and whatever moves within its senses.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use skulk_shared::{Missile, NpcId, NpcView, Status, ThiefId, ThiefView, Tick, Ticks};

use super::Fog;
use super::visibility::Visibility;
use crate::events::Events;
use crate::goal::inspection::Inspection;
use crate::goal::score::Tally;
use crate::missile::Projectiles;
use crate::npc::behaviour::Habits;
use crate::npc::mind::Mind;
use crate::npc::senses::Senses;
use crate::npc::sorts::construct::Construct;
use crate::npc::sorts::hound::Hound;
use crate::npc::sorts::inspector::Inspector;
use crate::npc::spatial_index::SpatialIndex;
use crate::npc::travel::locomotion::Locomotion;
use crate::npc::{Npc, Pose};
use crate::roster::Roster;
use crate::thief::prompt::Reach;
use crate::thief::{Kit, Thief};

/// A ghost shows from when its thief is out of sight, for about as long as a search.
const GHOST_SHOWS: std::ops::Range<Ticks> = Ticks::new(0.2)..Ticks::seconds(12);

#[derive(QueryData)]
pub struct NpcParts {
    npc: &'static Npc,
    pose: &'static Pose,
    mind: &'static Mind,
    locomotion: &'static Locomotion,
    senses: Option<&'static Senses>,
    habits: Option<&'static Habits>,
    hound: Option<&'static Hound>,
    inspector: Option<&'static Inspector>,
    construct: Option<&'static Construct>,
}

impl Fog {
    pub(super) fn draw(&mut self, world: &World, visibility: &Visibility) {
        let now = world.resource::<Events>().now();
        let tally = world.resource::<Tally>();
        let inspection = world.resource::<Inspection>();
        let Tally { score, done, total, .. } = *tally;
        self.view.tick = now;
        self.view.status =
            Status { score, done, total, warnings: inspection.warnings(), countdown: inspection.countdown };
        self.view.smoke.clone_from(&world.resource::<Projectiles>().smoke);

        self.view.thieves.clear();
        let thieves = world.resource::<Roster<ThiefId>>().entities();
        self.view.thieves.extend(thieves.filter_map(|thief| draw_thief(world.entity(thief), world, now)));
        self.draw_npcs(world, visibility, now);
        self.draw_missiles(world, visibility);
    }

    fn draw_npcs(&mut self, world: &World, visibility: &Visibility, now: Tick) {
        let roster = world.resource::<Roster<NpcId>>();
        let spatial_index = world.resource::<SpatialIndex>();
        let mut shown = std::mem::take(&mut self.shown);
        shown.clear();
        shown.extend(spatial_index.iter().filter_map(|(id, npc)| {
            // Fair play: an NPC that has sensed a thief since the last view is shown, wherever it is.
            let is_watching = npc.sensed_thief.is_some_and(|when| now - when < self.period);
            let is_hull_seen = || {
                let construct = roster.get(id).and_then(|entity| world.get::<Construct>(entity));
                construct.is_some_and(|construct| construct.outline(npc.at).any(|point| visibility.sees(point)))
            };
            (is_watching || visibility.sees(npc.at) || npc.abilities.has_hull && is_hull_seen()).then_some(id)
        }));

        self.view.npcs.clear();
        let mut query = self.npc_query.take().or_else(|| world.try_query()).expect("the sim has all these components");
        for parts in query.iter_many(world, shown.iter().filter_map(|id| roster.get(*id))).matched() {
            let id = self.meet(parts.npc.id, world);
            self.view.npcs.push(draw_npc(id, &parts));
            if let Some(construct) = parts.construct {
                self.remember_hull(id, construct);
            }
            if self.is_omniscient {
                self.read_mind(id, parts.locomotion, parts.habits, parts.hound);
            }
        }
        self.npc_query = Some(query);
        self.view.npcs.sort_unstable_by_key(|npc| npc.id);
        self.shown = shown;
    }

    fn draw_missiles(&mut self, world: &World, visibility: &Visibility) {
        let before = std::mem::take(&mut self.missiles);
        self.view.missiles.clear();
        for flight in world.resource::<Projectiles>().flights.iter().filter(|flight| visibility.sees(flight.at())) {
            let id = before.get(&flight.serial).copied().unwrap_or_else(|| {
                self.next_missile = self.next_missile.wrapping_add(1);
                self.next_missile
            });
            self.missiles.insert(flight.serial, id);
            self.view.missiles.push(Missile { id, kind: flight.kind, at: flight.at(), heading: flight.heading });
        }
        self.view.missiles.sort_unstable_by_key(|missile| missile.id);
    }
}

fn draw_thief(entity: EntityRef, world: &World, now: Tick) -> Option<ThiefView> {
    let thief = entity.get::<Thief>()?;
    let kit = entity.get::<Kit>()?;
    let map_state = world.resource();
    let items = world.resource();
    let spatial_index = world.resource();
    let team = world.resource();
    let offer = thief.task.map(|task| task.offer);
    let offer = offer.or_else(|| Reach { thief, kit, map_state, items, spatial_index, team }.offer(Ticks::ZERO));
    Some(ThiefView {
        id: thief.id,
        motion: thief.motion,
        facing: thief.facing,
        gait: thief.gait,
        health: thief.health,
        coins: kit.coins,
        smoke_bombs: kit.smoke_bombs,
        bolts: kit.bolts,
        keys: kit.keys.len().try_into().unwrap_or(u8::MAX),
        prompt: offer.map(|offer| offer.prompt),
        progress: thief.task.map(|task| task.progress(now)),
        ghost: thief.ghost.filter(|(_, when)| GHOST_SHOWS.contains(&(now - *when))).map(|(at, _)| at),
    })
}

fn draw_npc(id: NpcId, &NpcPartsItem { npc, pose, mind, senses, inspector, .. }: &NpcPartsItem) -> NpcView {
    let head = inspector.map(|inspector| inspector.head).unwrap_or_default();
    NpcView {
        id,
        species: npc.species,
        at: pose.at,
        facing: pose.facing + head,
        head,
        state: mind.state,
        why: mind.why,
        meter: mind.meter,
        senses: senses.and_then(|senses| senses.thief).map(|sighting| sighting.thief),
        hunting: mind.hunting,
        winding_up: mind.winding_up,
        view: npc.traits.view,
        fov: npc.traits.fov,
        smell: npc.traits.smell,
        confined: npc.confined_to.is_some(),
        bound_for: inspector.and_then(|inspector| inspector.bound_for),
    }
}
