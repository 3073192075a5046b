//! Where a level allows it, a team with nobody standing starts its newest room again.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use skulk_shared::{Event, Metres, Point, RoomId, State, ThiefId, Tick, Ticks, Tuning};

use super::outcome::Verdict;
use crate::events::Events;
use crate::map_state::MapState;
use crate::npc::spatial_index::SpatialIndex;
use crate::roster::Roster;
use crate::save::record;
use crate::thief::seats::Leftovers;
use crate::thief::{Kit, Thief};

/// The least time that a fallen team lies there, so that the players can see what caught them.
const LESSON: Ticks = Ticks::seconds(2);
/// The team waits no longer than this for NPCs to move [`ELBOW_ROOM`] away from where it will get up.
const PATIENCE: Ticks = Ticks::seconds(10);
const ELBOW_ROOM: Metres = Metres::whole(4);

#[derive(Default)]
pub struct Retries {
    used: u8,
    entered: BTreeSet<RoomId>,
    /// Where the newest room was first entered: the middle of that tile, clear of any door.
    threshold: Option<Point>,
    /// Since when nobody has been standing.
    fallen: Option<Tick>,
}

record!(Retries { used, entered, threshold, fallen });

impl Retries {
    pub fn any_left(&self, tuning: &Tuning) -> bool {
        self.used < tuning.retries && self.threshold.is_some()
    }
}

pub fn start_again(
    verdict: ResMut<Verdict>,
    roster: Res<Roster<ThiefId>>,
    mut thieves: Query<(&mut Thief, &mut Kit)>,
    mut leftovers: ResMut<Leftovers>,
    spatial_index: Res<SpatialIndex>,
    map_state: Res<MapState>,
    mut events: ResMut<Events>,
) {
    let retries = &mut verdict.into_inner().retries;
    let tuning = map_state.tuning();
    let now = events.now();
    if retries.used >= tuning.retries {
        return;
    }
    for event in events.all() {
        let mut place_of = |thief| roster.find(&mut thieves, thief).map(|(thief, _)| thief.at().tile().centre());
        match *event {
            Event::Joined { thief } => retries.threshold = retries.threshold.or_else(|| place_of(thief)),
            Event::RoomEntered { thief, room } => {
                let is_new = retries.entered.insert(room);
                // A thief who joins in a room that nobody has entered has made no progress, so the threshold stays.
                if is_new && !events.all().contains(&Event::Joined { thief }) {
                    retries.threshold = place_of(thief);
                }
            }
            _ => {}
        }
    }
    let present = roster.entities().next().is_some();
    let mut standing = false;
    roster.each(&mut thieves, |(thief, _)| standing |= thief.health > 0);
    retries.fallen = (present && !standing).then(|| retries.fallen.unwrap_or(now));

    let Some((at, lain)) = retries.threshold.zip(retries.fallen.map(|then| now - then)) else { return };
    // The team waits, so as not to get up into the same hunt or right beside an NPC.
    let is_clear = lain >= PATIENCE || spatial_index.near(at, ELBOW_ROOM).next().is_none();
    if lain < LESSON || !is_clear || spatial_index.iter().any(|(_, npc)| npc.hunting || npc.state == State::Howl) {
        return;
    }
    retries.used += 1;
    retries.fallen = None;
    leftovers.clear();
    roster.each(&mut thieves, |(mut thief, mut kit)| {
        thief.start_afresh(at, tuning);
        kit.restock(tuning);
        events.publish(Event::Retried { thief: thief.id });
    });
}
