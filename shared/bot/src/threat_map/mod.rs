//! How risky each tile will be over the next few seconds, if every NPC goes on as it seems to be going.

mod watcher;

use skulk_shared::paths::Flood;
use skulk_shared::{Barrier, Fraction, Metres, MissileKind, Point, Posture, RoomId, Rooms, State, Ticks, Tile};

use self::watcher::Watcher;
use crate::sight::Sight;
use crate::tracker::Tracker;

/// The threat map is for this many moments, this far apart.
pub(crate) const SLICES: usize = 17;
pub(crate) const SLICE: Ticks = Ticks(15);

/// Risks are costs for each tick, on a scale where the tick itself costs this.
pub(crate) const TIME: i32 = 16;
/// For each metre by which a pursuer is closer than [`HEAD_START`].
const PURSUED: i32 = 90;
const HEAD_START: Metres = Metres::whole(4);
/// In the way of a bolt.
const STRUCK: i32 = 1500;

/// Those farther off, or beyond the nearest few, are not worth the thought.
const HORIZON: Metres = Metres::whole(20);
const MOST_WATCHERS: usize = 10;
const MOST_PURSUERS: usize = 3;

/// What a bot is afraid of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fear {
    Nothing,
    /// Blows and bolts. It may be seen.
    Harm,
    Notice,
}

#[derive(Clone, Copy)]
pub(crate) struct Risk {
    pub exposed: i32,
    /// For a thief who makes use of the tile's foliage or locker.
    pub covered: i32,
    /// How far away the nearest listener is.
    pub earshot: Metres,
}

impl Risk {
    const NONE: Self = Self { exposed: 0, covered: 0, earshot: HORIZON };

    fn and(self, other: Self) -> Self {
        let earshot = self.earshot.min(other.earshot);
        Self { exposed: self.exposed + other.exposed, covered: self.covered + other.covered, earshot }
    }
}

struct Pursuer {
    speed: Metres,
    /// It is still to finish a howl.
    delay: Ticks,
    /// The room that it cannot leave.
    confined_to: Option<RoomId>,
}

#[derive(Default)]
pub(crate) struct ThreatMap {
    watchers: Vec<Watcher>,
    pursuers: Vec<Pursuer>,
    /// The walking distance from each pursuer.
    floods: [Flood; MOST_PURSUERS],
    /// Each hostile bolt, and its way in one time slice.
    bolts: Vec<(Point, Point)>,
    is_noticed: bool,
}

impl ThreatMap {
    pub fn is_calm(&self) -> bool {
        self.watchers.is_empty() && !self.is_urgent()
    }

    /// Whether the thief should run: they are noticed or pursued, or a bolt is in the air.
    pub fn is_urgent(&self) -> bool {
        self.is_noticed || !self.pursuers.is_empty() || !self.bolts.is_empty()
    }

    pub fn make(&mut self, sight: Sight, tracker: &Tracker, rooms: &Rooms, fear: Fear) {
        *self = Self { floods: std::mem::take(&mut self.floods), ..Self::default() };
        if fear == Fear::Nothing {
            return;
        }
        self.is_noticed = sight.view.npcs.iter().any(|npc| npc.senses == Some(sight.me.id));
        let mut tracks: Vec<_> =
            tracker.tracks.values().filter(|track| track.npc.at.within(HORIZON, sight.at)).collect();
        tracks.sort_by_key(|track| track.npc.at.distance_squared(sight.at));
        for track in tracks.into_iter().take(MOST_WATCHERS) {
            let confined_to = rooms.at(track.npc.at.tile()).filter(|_| track.npc.confined);
            // One that does not mind being seen stands its ground until the chase is on.
            let is_feared = fear == Fear::Notice || matches!(track.npc.state, State::Chase | State::Attack);
            if is_feared && track.is_after_me(sight) && self.pursuers.len() < MOST_PURSUERS {
                let toll = |tile| (!sight.map.blocks(Barrier::Way, tile)).then_some(Metres::ZERO);
                let bounds = sight.map.plan().terrain.area();
                self.floods[self.pursuers.len()].spread(bounds, track.npc.at.tile(), HORIZON, toll);
                let delay = if track.npc.state == State::Howl { sight.tuning.howl_time } else { Ticks::ZERO };
                self.pursuers.push(Pursuer { speed: track.traits.run.0, delay, confined_to });
            }
            if !track.npc.abilities().inspects || sight.me.motion.posture == Posture::Carrying {
                self.watchers.push(Watcher::tracked(sight, track, confined_to, fear));
            }
        }
        let rumours = tracker.rumours.iter().filter(|(at, _)| fear == Fear::Notice && at.within(HORIZON, sight.at));
        self.watchers.extend(rumours.take(MOST_WATCHERS).map(|(at, _)| Watcher::heard(sight, *at)));

        let hostile = sight.view.missiles.iter().filter(|missile| missile.kind == MissileKind::ConstructBolt);
        let flight = sight.tuning.construct_bolt_speed.0 * SLICE.0 as i32;
        self.bolts.extend(hostile.map(|bolt| (bolt.at, bolt.heading.offset(flight))));
    }

    /// `light` is asked for only if it matters.
    pub fn risk(
        &self,
        sight: Sight,
        rooms: &Rooms,
        tile: Tile,
        slice: usize,
        mut light: impl FnMut() -> Fraction,
    ) -> Risk {
        let reaches = |confined_to: Option<RoomId>| confined_to.is_none_or(|room| rooms.at(tile) == Some(room));
        let pursuers = self.pursuers.iter().zip(&self.floods).filter(|(pursuer, _)| reaches(pursuer.confined_to));
        let pursued = pursuers.map(|(pursuer, flood)| {
            let run = pursuer.speed * (SLICE.0 * slice as u32).saturating_sub(pursuer.delay.0) as i32;
            // Turns and doors slow a pursuer down.
            let lead = flood.cost(tile).unwrap_or(HORIZON) - run * 3 / 4;
            (HEAD_START - lead).0.max(0) / (Metres::ONE.0 / PURSUED)
        });
        let place = tile.centre();
        let hits = self.bolts.iter().filter(|(at, flight)| {
            let (from, to) = (*at + *flight * (slice as i32 - 1), *at + *flight * (slice as i32 + 1));
            place.within(Metres::new(0.8), place.nearest_on(from, to)) && sight.map.clear(Barrier::Body, *at, place)
        });
        let harm = pursued.max().unwrap_or(0) + hits.count() as i32 * STRUCK;

        let watchers = self.watchers.iter().filter(|watcher| reaches(watcher.confined_to));
        let risks = watchers.map(|watcher| watcher.risk(sight, tile, slice, &mut light));
        risks.fold(Risk { exposed: harm, covered: harm, ..Risk::NONE }, Risk::and)
    }
}
