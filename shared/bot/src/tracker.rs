//! Keeps track of NPCs: where each was last seen, how it was moving, and what is heard through the walls.

use std::collections::BTreeMap;

use skulk_shared::{Angle, BODY_RADIUS, Barrier, Event, Map, Metres, NpcId, NpcView, Point, Sound, State, Tick, Ticks};
use skulk_shared::{Tile, Traits};

use crate::sight::Sight;

/// A speed is measured over this long.
const SAMPLE: Ticks = Ticks(8);
/// An NPC that has not moved for this long is taken to be staying.
const SETTLED: Ticks = Ticks::seconds(2);
/// How long one is kept in mind out of sight: on the move, and standing.
const FADING: Ticks = Ticks::seconds(5);
const LASTING: Ticks = Ticks::seconds(60);
const RUMOUR_LASTS: Ticks = Ticks::new(0.9);

pub(crate) struct Track {
    pub npc: NpcView,
    pub traits: Traits,
    pub seen: Tick,
    /// How far it goes in a tick, along its facing.
    pub speed: Metres,
    /// The bolts that it has been seen to take.
    pub wounds: u8,
    still_since: Tick,
    sample: (Tick, Point),
}

impl Track {
    pub fn is_settled(&self) -> bool {
        self.seen - self.still_since >= SETTLED
    }

    /// Whether it stands still on patrol. Unlike one that is idling, it will not soon move on.
    pub fn is_at_a_post(&self) -> bool {
        self.is_settled() && self.npc.state == State::Patrol
    }

    pub fn is_after_me(&self, sight: Sight) -> bool {
        let is_coming = match self.npc.state {
            State::Howl | State::Chase | State::Attack => true,
            state => state == State::Alert && self.npc.senses.is_some(),
        };
        is_coming
            && !self.npc.abilities().shoots
            && self.traits.strength > sight.me.health
            && self.npc.senses.is_none_or(|thief| thief == sight.me.id)
            && sight.now - self.seen < sight.tuning.lost_after
    }

    /// Whether it would see a thief at a place, give or take.
    pub fn watches(&self, sight: Sight, place: Point) -> bool {
        let NpcView { at, facing, fov, view, .. } = self.npc;
        facing.covers(at.angle_to(place), fov.saturating_add(25))
            && sight.map.clear(Barrier::Sight, at, place)
            && at.within(sight.tuning.sight_range(view, sight.map.light(place)) + Metres::HALF, place)
    }

    /// Where it is at a moment, if it keeps on as it was until a wall stops it.
    fn place_at(&self, map: &Map, tick: Tick) -> Point {
        let way = (self.speed * (tick - self.seen).0.min(LASTING.0) as i32).min(self.free_run(map));
        self.npc.at + self.heading().offset(way)
    }

    pub fn free_run(&self, map: &Map) -> Metres {
        const FARTHEST: Metres = Metres::whole(24);
        let wall = map.cast(Barrier::Way, self.npc.at, self.npc.at + self.heading().offset(FARTHEST));
        wall.map_or(FARTHEST, |hit| (self.npc.at.distance(hit.at) - BODY_RADIUS).max(Metres::ZERO))
    }

    pub fn heading(&self) -> Angle {
        self.npc.facing - self.npc.head
    }
}

#[derive(Default)]
pub(crate) struct Tracker {
    pub tracks: BTreeMap<NpcId, Track>,
    /// Footsteps out of sight, and when they were heard.
    pub rumours: Vec<(Point, Tick)>,
    updated: Option<Tick>,
}

impl Tracker {
    /// Gives whether there is news that calls for a new plan.
    pub fn update(&mut self, sight: Sight, events: &[Event]) -> bool {
        let now = sight.now;
        for event in events {
            match *event {
                Event::Noise { sound: Sound::Patrol, at, .. } => self.rumours.push((at, now)),
                Event::NpcDowned { npc, .. } | Event::ConstructDefeated { npc } => _ = self.tracks.remove(&npc),
                Event::NpcShot { npc, .. } => {
                    self.tracks.entry(npc).and_modify(|track| track.wounds = track.wounds.saturating_add(1));
                }
                _ => {}
            }
        }
        if self.updated.replace(now) == Some(now) {
            return false;
        }
        self.rumours.retain(|(_, heard)| now - *heard < RUMOUR_LASTS);

        let mut news = false;
        for npc in &sight.view.npcs {
            let is_near = npc.at.within(npc.view + Metres::whole(2), sight.at);
            let traits = sight.known.npcs.get(&npc.id).map_or_else(|| npc.species.traits(), |profile| profile.traits);
            let speed = if npc.state == State::Patrol { traits.walk.0 } else { Metres::ZERO };
            let fresh =
                |wounds| Track { npc: *npc, traits, seen: now, speed, wounds, still_since: now, sample: (now, npc.at) };
            let track = self.tracks.entry(npc.id).or_insert_with(|| {
                news |= is_near;
                fresh(0)
            });
            if now - track.seen > SAMPLE && !(track.is_settled() && track.npc.at.within(Metres::HALF, npc.at)) {
                news |= is_near;
                *track = fresh(track.wounds);
            }
            news |= is_near && (track.npc.state != npc.state || track.npc.senses != npc.senses);
            track.npc = *npc;
            track.seen = now;
            if now - track.sample.0 >= SAMPLE {
                let (then, there) = std::mem::replace(&mut track.sample, (now, npc.at));
                track.speed = there.distance(npc.at) / (now - then).0 as i32;
                if !there.within(Metres::new(0.04), npc.at) {
                    track.still_since = now;
                }
            }
        }
        news
    }

    /// The nearest guard at a post with a view of a way.
    pub fn blocker(&self, sight: Sight, way: &[Tile]) -> Option<&Track> {
        let blockers = self.tracks.values().filter(|track| {
            track.npc.abilities().can_be_downed
                && track.is_at_a_post()
                && way.iter().any(|tile| track.watches(sight, tile.centre()))
        });
        blockers.min_by_key(|track| track.npc.at.distance_squared(sight.at))
    }

    /// Gives up on those who are long out of sight, or plainly not where they should be.
    pub fn forget(&mut self, sight: Sight) {
        self.tracks.retain(|_, track| {
            let age = sight.now - track.seen;
            age <= SAMPLE
                || age < if track.is_settled() { LASTING } else { FADING }
                    && !sight.shows(track.place_at(sight.map, sight.now))
        });
    }
}
