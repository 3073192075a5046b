//! The outline of all that an eye or a lamp reaches, found with the rules' own ray cast.

use std::f32::consts::{PI, TAU};

use glam::Vec2;
use skulk_shared::{Area, Barrier, Map, RoomId, Rooms, Tile, ray};

use crate::plane::{corner, place, point, tile_at, turn};

/// The most that one ray is turned from the next, where nothing is in the way.
const STEP: f32 = TAU / 96.0;
/// Rays pass this far to each side of a corner, in metres.
const GRAZE: f32 = 0.004;

#[derive(Clone, Copy)]
pub(crate) struct Gaze {
    pub eye: Vec2,
    pub facing: f32,
    /// The turn from `facing` to either side.
    pub spread: f32,
    pub range: f32,
    pub rays: Rays,
}

/// Which rays are cast to find an outline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rays {
    /// One past each side of every corner in range, which gives each shadow a true edge.
    Exact,
    /// Evenly spread, and at most a metre apart. The work does not grow with the number of corners.
    Even,
}

/// Discs that no ray enters.
#[derive(Clone, Copy, Default)]
pub(crate) struct Smoke<'a> {
    pub clouds: &'a [Vec2],
    pub radius: f32,
}

impl Gaze {
    pub fn all_round(eye: Vec2, range: f32) -> Self {
        Self { eye, facing: 0.0, spread: PI, range, rays: Rays::Exact }
    }

    /// Where each ray ends, clockwise from the left side.
    pub fn rim(&self, map: &Map, smoke: Smoke) -> Vec<Vec2> {
        let blocks = |tile| map.blocks(Barrier::Sight, tile);
        self.cast(self.corners(map.plan().terrain.area(), &blocks), smoke, blocks)
    }

    /// The same for an eye that heeds only its own room. It still sees that room through glass and archways.
    pub fn rim_in_room(&self, map: &Map, rooms: &Rooms, room: RoomId, smoke: Smoke) -> Vec<Vec2> {
        let bounds = rooms[room].bounds;
        let blocks = |tile| !bounds.contains(tile) || map.blocks(Barrier::Sight, tile);
        let is_in_room = |tile| rooms.at(tile) == Some(room);
        let is_outside = |tile| !is_in_room(tile);
        let corners = self.corners(bounds, &blocks).chain(self.corners(bounds, &is_outside));
        let last_in_room =
            |end: Vec2| ray::cast(point(end), point(self.eye), is_in_room).map_or(end, |hit| place(hit.at));
        self.cast(corners, smoke, blocks).into_iter().map(last_in_room).collect()
    }

    fn cast(&self, corners: impl Iterator<Item = Vec2>, smoke: Smoke, blocks: impl Fn(Tile) -> bool) -> Vec<Vec2> {
        let step = if self.rays == Rays::Even { STEP.min(1.0 / self.range) } else { STEP };
        let steps = (2.0 * self.spread / step).ceil().max(1.0);
        let mut turns: Vec<f32> =
            (0..=steps as u32).map(|step| self.spread * (2.0 * step as f32 / steps - 1.0)).collect();

        let corners = corners.map(|corner| (corner, 0.0));
        for (middle, radius) in corners.chain(smoke.clouds.iter().map(|cloud| (*cloud, smoke.radius))) {
            let distance = self.eye.distance(middle);
            let towards = (middle - self.eye).to_angle();
            if distance < self.range + radius {
                let sides = [-radius - GRAZE, -radius + GRAZE, radius - GRAZE, radius + GRAZE];
                let sides = sides.into_iter().take(if radius > 0.0 { 4 } else { 2 });
                let grazing = sides.map(|side| turn(self.facing, towards + (side / distance).clamp(-1.0, 1.0).asin()));
                turns.extend(grazing.filter(|turn| turn.abs() < self.spread));
            }
        }
        turns.sort_unstable_by(f32::total_cmp);

        let end = |turn: f32| {
            let along = Vec2::from_angle(self.facing + turn);
            let far = self.eye + along * smoke.clear_for(self.eye, along).min(self.range);
            ray::cast(point(self.eye), point(far), &blocks).map_or(far, |hit| place(hit.at))
        };
        turns.into_iter().map(end).collect()
    }

    /// The grid's points at which the outline of the blocking tiles turns.
    fn corners(&self, bounds: Area, blocks: &impl Fn(Tile) -> bool) -> impl Iterator<Item = Vec2> {
        let near = Area::around(tile_at(self.eye), self.range as i32 + 1);
        let turns = move |tile: &Tile| {
            let [a, b, c, d] = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|step| blocks(*tile - step.into()));
            !(a == b && c == d || a == c && b == d)
        };
        let near = near.overlap(Area { max: bounds.max + Tile::new(1, 1), ..bounds });
        let searched = (self.rays == Rays::Exact).then(|| near.tiles());
        searched.into_iter().flatten().filter(turns).map(corner)
    }
}

impl Smoke<'_> {
    /// How far a ray goes before it meets any.
    fn clear_for(&self, from: Vec2, along: Vec2) -> f32 {
        let meet = |cloud: &Vec2| {
            let ahead = along.dot(*cloud - from);
            let aside = along.perp_dot(*cloud - from);
            let depth = (aside.abs() < self.radius).then(|| (self.radius.powi(2) - aside.powi(2)).sqrt())?;
            (ahead + depth > 0.0).then(|| (ahead - depth).max(0.0))
        };
        self.clouds.iter().filter_map(meet).fold(f32::INFINITY, f32::min)
    }
}
