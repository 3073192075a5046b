//! How risky each tile will be over the next few seconds, if every NPC goes on as it seems to be going.

use skulk_shared::paths::Flood;
use skulk_shared::{Angle, Barrier, Fraction, Metres, MissileKind, Point, Posture, RoomId, Rooms, Species, State};
use skulk_shared::{Terrain, Ticks, Tile, Traits, ray};

use crate::lookout::{Lookout, Track};
use crate::sight::Sight;

/// The forecast is for this many moments, this far apart.
pub(crate) const BEATS: usize = 17;
pub(crate) const BEAT: Ticks = Ticks(15);

/// Risks are costs for each tick, on a scale where the tick itself costs this.
pub(crate) const TIME: i32 = 16;
/// In a cone; where a cone may soon be; and behind an NPC that could turn.
const SEEN: i32 = 500;
const GLIMPSED: i32 = 50;
const BEHIND: i32 = 5;
/// For each metre by which a pursuer is closer than [`HEAD_START`].
const PURSUED: i32 = 90;
const HEAD_START: Metres = Metres::whole(4);
const STRUCK: i32 = 1500;
const MARGIN: Metres = Metres::new(0.6);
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

#[derive(Clone, Copy)]
struct Pose {
    at: Point,
    facing: Angle,
    /// The cone, and all that it might sweep by then, in degrees.
    fov: u16,
    sweep: u16,
}

struct Watcher {
    poses: [Pose; BEATS],
    view: Metres,
    smell: Metres,
    /// How near it may be without harm.
    berth: Metres,
    listens: bool,
    /// An inspector's sight needs no light.
    inspects: bool,
    room: Option<RoomId>,
    /// How sure the bot is of it, in sixteenths.
    trust: i32,
}

struct Pursuer {
    speed: Metres,
    /// It is still to finish a howl.
    delay: Ticks,
    room: Option<RoomId>,
}

#[derive(Default)]
pub(crate) struct Forecast {
    watchers: Vec<Watcher>,
    pursuers: Vec<Pursuer>,
    /// The walking distance from each pursuer.
    floods: [Flood; MOST_PURSUERS],
    /// Each hostile bolt, and its way in one beat.
    bolts: Vec<(Point, Point)>,
}

impl Forecast {
    pub fn is_calm(&self) -> bool {
        self.watchers.is_empty() && self.pursuers.is_empty() && self.bolts.is_empty()
    }

    pub fn is_urgent(&self) -> bool {
        !self.pursuers.is_empty() || !self.bolts.is_empty()
    }

    pub fn make(&mut self, sight: Sight, lookout: &Lookout, rooms: &Rooms, fear: Fear) {
        self.watchers.clear();
        self.pursuers.clear();
        self.bolts.clear();
        if fear == Fear::Nothing {
            return;
        }
        let mut tracks: Vec<_> =
            lookout.tracks.values().filter(|track| track.npc.at.within(HORIZON, sight.at)).collect();
        tracks.sort_by_key(|track| track.npc.at.distance_squared(sight.at));
        for track in tracks.into_iter().take(MOST_WATCHERS) {
            let traits =
                sight.known.npcs.get(&track.npc.id).map_or(track.npc.species.traits(), |profile| profile.traits);
            let room = rooms.at(track.npc.at.tile()).filter(|_| track.npc.confined);
            if is_after_me(sight, track, &traits) && self.pursuers.len() < MOST_PURSUERS {
                let toll = |tile| (!sight.map.blocks(Barrier::Way, tile)).then_some(Metres::ZERO);
                let bounds = sight.map.plan().terrain.area();
                self.floods[self.pursuers.len()].spread(bounds, track.npc.at.tile(), HORIZON, toll);
                let delay = if track.npc.state == State::Howl { sight.tuning.howl_time } else { Ticks::ZERO };
                self.pursuers.push(Pursuer { speed: traits.run.0, delay, room });
            }
            if track.npc.species != Species::Inspector || sight.me.motion.posture == Posture::Carrying {
                self.watchers.push(Watcher { room, ..watcher(sight, track, &traits, fear) });
            }
        }
        let unexplained = lookout.rumours.iter().filter(|(at, _)| fear == Fear::Notice && at.within(HORIZON, sight.at));
        self.watchers.extend(unexplained.take(MOST_WATCHERS).map(|(at, _)| rumour(sight, *at)));
        let hostile = sight.view.missiles.iter().filter(|missile| missile.kind == MissileKind::ConstructBolt);
        let flight = sight.tuning.construct_bolt_speed.0 * BEAT.0 as i32;
        self.bolts.extend(hostile.map(|bolt| (bolt.at, bolt.heading.offset(flight))));
    }

    /// `light` is asked for only if it matters.
    pub fn risk(
        &self,
        sight: Sight,
        rooms: &Rooms,
        tile: Tile,
        beat: usize,
        mut light: impl FnMut() -> Fraction,
    ) -> Risk {
        let (place, map) = (tile.centre(), sight.map);
        let mut risk = Risk { exposed: 0, covered: 0, earshot: HORIZON };
        let reaches = |room: Option<RoomId>| room.is_none_or(|room| rooms.at(tile) == Some(room));
        let smoke_lasts = sight.view.smoke.iter().any(|cloud| cloud.until > sight.now + BEAT * beat as u32);
        let smoke = if smoke_lasts { &sight.view.smoke[..] } else { &[] };

        for watcher in self.watchers.iter().filter(|watcher| reaches(watcher.room)) {
            let pose = watcher.poses[beat];
            if !pose.at.within(watcher.view.max(watcher.smell).max(sight.tuning.run_noise) + MARGIN, place) {
                continue;
            }
            let gap = pose.at.distance(place);
            // The door that a thief stands in is open.
            let is_clear = ray::clear(pose.at, place, |other| other != tile && map.blocks(Barrier::Sight, other));
            if watcher.listens {
                risk.earshot = risk.earshot.min(if is_clear { gap } else { gap + Metres::ONE });
            }
            if map.smoked(smoke, pose.at, place) {
                continue;
            }
            let smelt = match watcher.smell + MARGIN - gap {
                _ if watcher.smell == Metres::ZERO => 0,
                Metres(0..) => SEEN,
                outside if outside > -Metres::ONE => GLIMPSED / 4,
                _ => 0,
            };
            let (mut exposed, mut covered) = (smelt, smelt);
            if is_clear {
                let light = if watcher.inspects { Fraction::ONE } else { light() };
                let range = sight.tuning.sight_range(watcher.view, light);
                exposed += pose.risk(place, gap, range) + if gap < watcher.berth { SEEN } else { 0 };
                covered += match map.terrain(tile) {
                    Terrain::Locker => 0,
                    Terrain::Foliage if !watcher.inspects => {
                        pose.risk(place, gap, sight.tuning.foliage_range.min(range))
                    }
                    _ => exposed - smelt,
                };
            }
            // What is further ahead is less sure, and can still be put right.
            let weight = |risk| risk * watcher.trust * (24 - beat as i32) / (16 * 24);
            (risk.exposed, risk.covered) = (risk.exposed + weight(exposed), risk.covered + weight(covered));
        }

        let pursuers = self.pursuers.iter().zip(&self.floods).filter(|(pursuer, _)| reaches(pursuer.room));
        let pursued = pursuers.map(|(pursuer, flood)| {
            let run = pursuer.speed * (BEAT.0 * beat as u32).saturating_sub(pursuer.delay.0) as i32;
            let lead = flood.cost(tile).unwrap_or(HORIZON) - run * 3 / 4;
            (HEAD_START - lead).0.max(0) / (Metres::ONE.0 / PURSUED)
        });
        let hits = self.bolts.iter().filter(|(at, flight)| {
            let (from, to) = (*at + *flight * (beat as i32 - 1), *at + *flight * (beat as i32 + 1));
            place.within(Metres::new(0.8), place.nearest_on(from, to)) && map.clear(Barrier::Body, *at, place)
        });
        let harm = pursued.max().unwrap_or(0) + hits.count() as i32 * STRUCK;
        Risk { exposed: risk.exposed + harm, covered: risk.covered + harm, ..risk }
    }
}

impl Pose {
    fn risk(self, place: Point, gap: Metres, range: Metres) -> i32 {
        let bearing = self.at.angle_to(place);
        if range == Metres::ZERO || gap > range + MARGIN * 2 {
            0
        } else if gap > range + MARGIN {
            BEHIND
        } else if gap < Metres::ONE || self.facing.covers(bearing, self.fov) {
            // The meter fills faster close by.
            SEEN + SEEN * (range - gap).0.max(0) / range.0
        } else if self.facing.covers(bearing, self.sweep) {
            GLIMPSED
        } else {
            BEHIND
        }
    }
}

pub(crate) fn is_after_me(sight: Sight, track: &Track, traits: &Traits) -> bool {
    matches!(track.npc.state, State::Howl | State::Alert | State::Chase | State::Attack)
        && (track.npc.state != State::Alert || track.npc.senses.is_some())
        && track.npc.species != Species::Construct
        && traits.strength > sight.me.health
        && track.npc.senses.is_none_or(|thief| thief == sight.me.id)
        && sight.now - track.seen < sight.tuning.lost_after
}

fn watcher(sight: Sight, track: &Track, traits: &Traits, fear: Fear) -> Watcher {
    let (npc, age, free_run) = (&track.npc, sight.now - track.seen, track.free_run(sight.map));
    let poses = std::array::from_fn(|beat| {
        let ahead = age + BEAT * beat as u32;
        let way = track.speed * ahead.0 as i32;
        let restlessness = match npc.state {
            _ if track.is_settled() && npc.state.is_calm() => 0,
            State::Search | State::Alert | State::Chase | State::Attack | State::Escape => 360,
            // It will turn, somewhere short of the wall.
            _ if track.speed > Metres::ZERO && way + Metres::whole(2) > free_run => 360,
            _ => ahead.0.min(360) as u16 / 3,
        };
        let (at, fov) = (npc.at + track.heading().offset(way.min(free_run)), npc.fov.saturating_add(20));
        Pose { at, facing: npc.facing, fov, sweep: fov.saturating_add(20 + restlessness) }
    });
    let (inspects, wary) = (npc.species == Species::Inspector, fear == Fear::Notice);
    let berth = match npc.species {
        Species::Construct => traits.reach.min(Metres::whole(5)),
        _ if traits.touch => traits.reach + Metres::whole(2),
        _ => Metres::ZERO,
    };
    Watcher {
        poses,
        view: if wary { npc.view } else { Metres::ZERO },
        smell: if wary { npc.smell } else { Metres::ZERO },
        berth,
        listens: wary && !traits.deaf && !inspects && !matches!(npc.state, State::Howl | State::Chase | State::Attack),
        inspects,
        room: None,
        trust: if track.is_settled() { 16 } else { (16 - age.0 as i32 / 30).max(4) },
    }
}

/// Footsteps say that someone is about there, and nothing of which way they face.
fn rumour(sight: Sight, at: Point) -> Watcher {
    let corners = Tile::DIAGONALS.map(|step| at + step.corner() / 2);
    let at =
        corners.into_iter().find(|at| !sight.map.blocks(Barrier::Way, at.tile()) && !sight.shows(*at)).unwrap_or(at);
    Watcher {
        poses: [Pose { at, facing: Angle::EAST, fov: 0, sweep: 360 }; BEATS],
        view: Traits::default().view,
        smell: Metres::ZERO,
        berth: Metres::ZERO,
        listens: true,
        inspects: false,
        room: None,
        trust: 12,
    }
}
