//! Sight and smell.

use bevy_ecs::prelude::*;
use skulk_shared::{Barrier, Cloud, Event, Fraction, Metres, NpcId, Point, Posture, Sense, ThiefId};

use super::{Senses, Sighting};
use crate::events::Events;
use crate::map_state::MapState;
use crate::missile::Projectiles;
use crate::npc::{Npc, Pose};
use crate::roster::Roster;
use crate::thief::team::{Mark, Team};

/// It turns from the thief that it watches only to one that is a quarter nearer, and this much nearer again.
const SWITCH_MARGIN: Metres = Metres::ONE;

pub fn look(
    roster: Res<Roster<NpcId>>,
    mut npcs: Query<(&Npc, &Pose, &mut Senses)>,
    team: Res<Team>,
    map_state: Res<MapState>,
    projectiles: Res<Projectiles>,
    mut events: ResMut<Events>,
) {
    let choose = |npc: &Npc, pose: &Pose, before: Option<ThiefId>| {
        let farthest = npc.traits.view.max(npc.traits.smell);
        let near = team.iter().filter(|mark| mark.at.within(farthest, pose.at));
        let sensed = near.filter_map(|mark| {
            Some((mark, sense(npc, pose, mark, before == Some(mark.id), &map_state, &projectiles.smoke)?))
        });
        let rank = |mark: &Mark| rank(pose, mark, before == Some(mark.id), &map_state);
        sensed.reduce(|best, next| if rank(next.0) < rank(best.0) { next } else { best })
    };
    let has_news = |(npc, pose, senses): (&Npc, &Pose, &Senses)| {
        (senses.thief.is_some() || choose(npc, pose, None).is_some()).then_some(npc.id)
    };
    roster.each_of(&mut npcs, has_news, |(npc, pose, mut senses)| {
        let before = senses.thief.map(|sighting| sighting.thief);
        let chosen = choose(npc, pose, before);
        let watched = chosen.map(|(mark, _)| mark).into_iter().chain(before.and_then(|id| team.get(id)));
        senses.locker = watched.filter(|mark| mark.posture == Posture::Hidden).map(|mark| mark.at.tile()).next();
        senses.thief = chosen.map(|(&Mark { id: thief, at, health, light, .. }, (how, range))| {
            if before != Some(thief) {
                events.publish(Event::Sensed { npc: npc.id, thief, how, from: pose.at, at, light });
            }
            let closeness = Fraction::of(pose.at.distance(at).0.into(), range.0.into()).rest();
            Sighting { thief, at, health, how, closeness }
        });
    });
}

/// An NPC attends to the thief of the lowest rank: one with no glass or wall in between, and then the nearest.
fn rank(pose: &Pose, mark: &Mark, is_watched: bool, map_state: &MapState) -> (bool, Metres) {
    let is_shut_off = !map_state.map().clear(Barrier::Body, pose.at, mark.at);
    let distance = pose.at.distance(mark.at);
    (is_shut_off, if is_watched { distance * 3 / 4 - SWITCH_MARGIN } else { distance })
}

/// How the NPC senses this thief, if it does, and how far that sense reaches.
fn sense(
    npc: &Npc,
    pose: &Pose,
    mark: &Mark,
    is_watched: bool,
    map_state: &MapState,
    smoke: &[Cloud],
) -> Option<(Sense, Metres)> {
    if mark.posture == Posture::Down || !npc.minds(mark.room) {
        return None;
    }
    let range = map_state.tuning().sight_range(npc.traits.view, mark.light);
    let range = if mark.camouflaged { range.min(map_state.tuning().foliage_range) } else { range };
    // Actors do not block each other, so its eyes follow a thief who runs through it faster than it can turn.
    let brushes_past = || {
        is_watched
            && mark.at.within(range.min(map_state.tuning().use_reach), pose.at)
            && map_state.map().in_sight(smoke, pose.at, mark.at)
    };
    if mark.posture != Posture::Hidden && (sees(npc, pose, mark.at, range, map_state, smoke) || brushes_past()) {
        return Some((Sense::Sight, range));
    }
    let smell = npc.traits.smell;
    let smells =
        smell > Metres::ZERO && mark.at.within(smell, pose.at) && !map_state.map().smoked(smoke, pose.at, mark.at);
    smells.then_some((Sense::Smell, smell))
}

/// Whether a place is in the NPC's cone, with nothing in between.
pub(super) fn sees(npc: &Npc, pose: &Pose, place: Point, range: Metres, map_state: &MapState, smoke: &[Cloud]) -> bool {
    range > Metres::ZERO
        && place.within(range, pose.at)
        && (place == pose.at || pose.facing.covers(pose.at.angle_to(place), npc.traits.fov))
        && map_state.map().in_sight(smoke, pose.at, place)
}
