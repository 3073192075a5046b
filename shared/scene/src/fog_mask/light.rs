//! The rules' light map, sampled for the part that is on screen and kept until it changes.

use glam::Vec2;
use skulk_shared::{Area, Barrier, Fraction, Map, Terrain, Tile, TileState};

use super::field::Field;
use crate::plane::{centre, corner, grown, point, ramp};
use crate::sight::{Gaze, Smoke};

/// Corners of a square that differ by more than this have the edge of a shadow between them.
const SHADOW_EDGE: f32 = 0.2;
/// Every lamp glows while their pools add up to no more than this many pictures.
const UNCROWDED: f32 = 32.0;
/// Among more, a lamp adds no glow of its own where there is more than this already.
const WARM_ENOUGH: u8 = 127;

#[derive(Clone)]
pub(super) struct Samples {
    field: Field,
    /// Where the light may have changed since it was sampled.
    stale: Vec<Area>,
}

impl Samples {
    pub fn new() -> Self {
        Self { field: Field::new(Area::around(Tile::default(), 0), 0), stale: Vec::new() }
    }

    /// Notes that a tile has changed, and with it any pool of light that it is in.
    pub fn disturb(&mut self, map: &Map, tile: Tile) {
        let pools = lamps_near(map, Area::around(tile, 0)).map(|lamp| pool(map, lamp));
        self.stale.extend(pools.chain([Area::around(tile, 0)]));
    }

    /// The light over an area, or none if that is just as it was.
    pub fn refresh(&mut self, map: &Map, area: Area, grain: i32) -> Option<&Field> {
        let mut stale = std::mem::take(&mut self.stale);
        stale.retain(|stale| stale.overlap(area).tiles().next().is_some());
        if stale.is_empty() && (area, grain) == (self.field.area, self.field.grain) {
            return None;
        }
        let mut old = std::mem::replace(&mut self.field, Field::new(area, grain));
        let ambient = map.tuning().ambient_light;
        for tile in area.tiles() {
            if ambient == Fraction::ONE || map.blocks(Barrier::Sight, tile) {
                self.field.fill(tile, byte(ambient.to_f32()));
            } else if old.grain == grain && old.area.contains(tile) && !stale.iter().any(|stale| stale.contains(tile)) {
                (0..grain).for_each(|y| self.field.row(tile, y).copy_from_slice(old.row(tile, y)));
            } else {
                self.sample(map, tile);
            }
        }
        Some(&self.field)
    }

    fn sample(&mut self, map: &Map, tile: Tile) {
        let grain = self.field.grain;
        let light = |x: f32, y: f32| {
            let inside = (Vec2::new(x, y) / grain as f32).min(Vec2::splat(0.999));
            map.light(point(corner(tile) + inside)).to_f32()
        };
        if grain == 1 {
            return self.field.fill(tile, byte(light(0.5, 0.5)));
        }
        let line = |y: i32| (0..=grain).map(|x| light(x as f32, y as f32)).collect::<Vec<_>>();
        let mut above = line(0);
        for y in 0..grain {
            let below = line(y + 1);
            for (x, value) in self.field.row(tile, y).iter_mut().enumerate() {
                let corners = [above[x], above[x + 1], below[x], below[x + 1]];
                let within = |step: u8| {
                    light(x as f32 + (f32::from(step) + 0.5) / 8.0, y as f32 + (f32::from(step * 3 % 8) + 0.5) / 8.0)
                };
                *value = byte(if corners.iter().any(|corner| (corner - corners[0]).abs() > SHADOW_EDGE) {
                    (0..8).map(within).sum::<f32>() / 8.0
                } else {
                    corners.iter().sum::<f32>() / 4.0
                });
            }
            above = below;
        }
    }
}

/// How near each place is to a lamp that shines on it. It warms the picture, and means nothing to the rules.
pub(super) fn glow(map: &Map, area: Area, grain: i32) -> Field {
    let mut field = Field::new(area, grain);
    let reach = map.tuning().lamp_reach.to_f32();
    let lamps: Vec<_> = lamps_near(map, area).filter(|lamp| map.state(*lamp) == TileState::Intact).collect();
    let is_crowd = lamps.len() as f32 * (2.0 * reach).powi(2) > UNCROWDED * (area.width() * area.height()) as f32;
    for lamp in lamps {
        if is_crowd && area.contains(lamp) && field.values[field.index(lamp, 0, 0)] > WARM_ENOUGH {
            continue;
        }
        let rim = Gaze::all_round(centre(lamp), reach).rim(map, Smoke::default());
        let strength =
            |distance: f32| 0.3 * ramp(distance, reach, reach - 0.8) + 0.7 * ramp(distance, reach, 0.0).powi(2);
        field.stamp(centre(lamp), &rim, strength);
    }
    field
}

fn pool(map: &Map, lamp: Tile) -> Area {
    Area::near(lamp.centre(), map.tuning().lamp_reach)
}

/// The lamps whose light may fall on an area.
fn lamps_near(map: &Map, area: Area) -> impl Iterator<Item = Tile> {
    let reach = pool(map, Tile::default()).max.x;
    grown(area, reach).tiles().filter(|tile| map.terrain(*tile) == Terrain::Lamp)
}

fn byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}
