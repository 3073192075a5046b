//! What one NPC is likely to see, smell and hear at each time slice.

use skulk_shared::{Angle, Barrier, Fraction, Metres, Point, RoomId, State, Terrain, Tile, Traits, ray};

use super::{Fear, Risk, SLICE, SLICES};
use crate::sight::Sight;
use crate::tracker::Track;

/// In its cone; where its cone may soon be; behind one that may turn; behind one at a post; just out of range.
const SEEN: i32 = 500;
const GLIMPSED: i32 = 80;
const BEHIND: i32 = 20;
const BEHIND_A_POST: i32 = 4;
const FRINGE: i32 = 10;
/// For each metre by which one that may have strayed is nearer than [`ELBOW_ROOM`], walls or no walls.
const CROWDED: i32 = 6;
const ELBOW_ROOM: Metres = Metres::whole(3);
/// The same for one that is roused, and may go anywhere.
const CROWDED_BY_A_SEARCH: i32 = 12;
const SEARCH_ROOM: Metres = Metres::whole(5);

/// A margin on ranges, since a thief is seldom at a tile's very centre.
const MARGIN: Metres = Metres::new(0.6);
const FRINGE_WIDTH: Metres = Metres::new(1.5);
/// The same margin as an angle: the degrees that it adds to a cone, at one metre.
const LEEWAY: i32 = 80;
/// A patrol turns about this far short of a wall.
const TURNS_WITHIN: Metres = Metres::whole(2);
const FARTHEST_STRAY: Metres = Metres::whole(3);
/// One that senses a thief keeps its eyes on them, for this many time slices or so.
const STARES_FOR: usize = 6;
const FULL_TRUST: i32 = 16;

#[derive(Clone, Copy)]
struct Pose {
    at: Point,
    facing: Angle,
    /// Its cone, if that is known, and all that it might sweep by then, in degrees.
    fov: Option<u16>,
    sweep: u16,
    /// How far it may have strayed from here by then.
    stray: Metres,
}

pub(super) struct Watcher {
    poses: [Pose; SLICES],
    view: Metres,
    smell: Metres,
    /// The risk in range but out of its cone.
    behind: i32,
    /// How near it may be without harm.
    berth: Metres,
    is_roused: bool,
    listens: bool,
    /// An inspector needs no light, and sees through leaves.
    inspects: bool,
    /// How sure the bot is of it.
    trust: i32,
    /// The room that it cannot leave.
    pub confined_to: Option<RoomId>,
}

impl Watcher {
    pub fn tracked(sight: Sight, track: &Track, confined_to: Option<RoomId>, fear: Fear) -> Self {
        let Track { npc, traits, .. } = track;
        let age = sight.now - track.seen;
        let free_run = track.free_run(sight.map);
        let poses = std::array::from_fn(|slice| {
            let ahead = (age + SLICE * slice as u32).0 as i32;
            let way = track.speed * ahead;
            let turn = match npc.state {
                State::Howl | State::Wait => 0,
                state if !state.is_calm() => 360,
                _ if track.is_settled() => 0,
                _ if track.speed > Metres::ZERO && way + TURNS_WITHIN > free_run => 360,
                _ => ahead.min(360) as u16 / 3,
            };
            let stray = match npc.state {
                State::Suspicious | State::Alert | State::Search => traits.walk.0 * ahead,
                _ => (way + Metres::ONE - free_run).clamp(Metres::ZERO, way),
            };
            Pose {
                at: npc.at + track.heading().offset(way.min(free_run)),
                facing: npc.facing,
                fov: Some(if npc.senses == Some(sight.me.id) && slice < STARES_FOR { 360 } else { npc.fov }),
                sweep: npc.fov.saturating_add(20 + turn),
                stray: (stray * 3 / 4).min(FARTHEST_STRAY),
            }
        });
        let inspects = npc.abilities().inspects;
        let is_wary = fear == Fear::Notice;
        Self {
            poses,
            view: if is_wary { npc.view } else { Metres::ZERO },
            smell: if is_wary { npc.smell } else { Metres::ZERO },
            behind: if track.is_at_a_post() { BEHIND_A_POST } else { BEHIND },
            berth: if npc.abilities().shoots {
                traits.reach.min(Metres::whole(5))
            } else if traits.touch {
                traits.reach + Metres::whole(2)
            } else {
                Metres::ZERO
            },
            is_roused: is_wary && !npc.state.is_calm(),
            listens: is_wary
                && !traits.deaf
                && !inspects
                && !matches!(npc.state, State::Howl | State::Chase | State::Attack),
            inspects,
            trust: if track.is_settled() { FULL_TRUST } else { (FULL_TRUST - age.0 as i32 / 30).max(FULL_TRUST / 4) },
            confined_to,
        }
    }

    /// Footsteps say that someone is about there, and nothing of which way they face.
    pub fn heard(sight: Sight, roughly: Point) -> Self {
        let could_be = |at: &Point| !sight.map.blocks(Barrier::Way, at.tile()) && !sight.shows(*at);
        let at = Tile::DIAGONALS.map(|step| roughly + step.corner() / 2).into_iter().find(could_be).unwrap_or(roughly);
        Self {
            poses: [Pose { at, facing: Angle::EAST, fov: None, sweep: 360, stray: Metres::ONE }; SLICES],
            view: Traits::default().view,
            smell: Metres::ZERO,
            behind: 0,
            berth: Metres::ZERO,
            is_roused: false,
            listens: true,
            inspects: false,
            trust: FULL_TRUST * 3 / 4,
            confined_to: None,
        }
    }

    pub fn risk(&self, sight: Sight, tile: Tile, slice: usize, light: impl FnOnce() -> Fraction) -> Risk {
        let pose = &self.poses[slice];
        let place = tile.centre();
        let map = sight.map;
        if !pose.at.within(self.view.max(self.smell).max(sight.tuning.run_noise) + MARGIN, place) {
            return Risk::NONE;
        }
        let gap = pose.at.distance(place);
        // The door that a thief stands in is open.
        let is_clear = ray::clear(pose.at, place, |other| other != tile && map.blocks(Barrier::Sight, other));
        let earshot = if self.listens { gap + Metres::whole((!is_clear).into()) } else { Risk::NONE.earshot };
        let mut smoke = sight.view.smoke.iter().filter(|cloud| cloud.until > sight.now + SLICE * slice as u32);
        let is_smoked = smoke.any(|cloud| map.smoked(&[*cloud], pose.at, place));

        let terrain = map.terrain(tile);
        let (mut exposed, mut covered) = (0, 0);
        if is_clear && !is_smoked {
            let range = sight.tuning.sight_range(self.view, if self.inspects { Fraction::ONE } else { light() });
            exposed = self.seen(pose, place, gap, range);
            covered = match terrain {
                Terrain::Locker => 0,
                Terrain::Foliage if !self.inspects => {
                    self.seen(pose, place, gap, range.min(sight.tuning.foliage_range))
                }
                _ => exposed,
            };
        }
        let smelt = match self.smell + MARGIN - gap {
            _ if self.smell == Metres::ZERO || is_smoked => 0,
            Metres(0..) => SEEN,
            inside if inside > -Metres::ONE => FRINGE,
            _ => 0,
        };
        let harm = if is_clear && gap < self.berth { SEEN } else { 0 };
        let is_crowded = pose.stray > Metres::ZERO && terrain != Terrain::Locker;
        let (room, cost) = if self.is_roused { (SEARCH_ROOM, CROWDED_BY_A_SEARCH) } else { (ELBOW_ROOM, CROWDED) };
        let crowded = if is_crowded { (pose.stray + room - gap).0.max(0) * cost / Metres::ONE.0 } else { 0 };

        // What is further ahead is less sure, and can still be put right.
        let fading = SLICES as i32 * 3 / 2;
        let weigh =
            |seen| (seen + smelt + harm + crowded) * self.trust * (fading - slice as i32) / (FULL_TRUST * fading);
        Risk { exposed: weigh(exposed), covered: weigh(covered), earshot }
    }

    fn seen(&self, pose: &Pose, place: Point, gap: Metres, range: Metres) -> i32 {
        let beyond = gap - range - MARGIN;
        if range == Metres::ZERO || beyond > pose.stray + FRINGE_WIDTH {
            return 0;
        }
        let bearing = pose.at.angle_to(place);
        let leeway = (LEEWAY * Metres::ONE.0 / gap.max(Metres::HALF).0) as u16;
        let covers = |fov: u16| pose.facing.covers(bearing, fov.saturating_add(leeway));
        let risk = match pose.fov {
            Some(fov) if covers(fov) => SEEN,
            _ if covers(pose.sweep) => GLIMPSED,
            _ => self.behind,
        };
        if beyond > pose.stray {
            risk.min(FRINGE)
        } else if beyond > Metres::ZERO {
            risk.min(GLIMPSED) / 2
        } else {
            // Its meter fills faster close by.
            risk / 2 + risk * 3 / 2 * (range - gap).0.max(0) / range.0
        }
    }
}
