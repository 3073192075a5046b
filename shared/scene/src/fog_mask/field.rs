//! A value for each small square of some tiles.

use glam::{UVec2, Vec2};
use skulk_shared::{Area, Barrier, Map, Tile};
use tiny_skia::{FillRule, Mask, Transform};

use crate::plane::{corner, grown, tile_at};
use crate::raster;

/// Values are from 0 to 255, in reading order.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub area: Area,
    /// Squares along one side of a tile.
    pub grain: i32,
    pub values: Vec<u8>,
}

impl Field {
    pub fn new(area: Area, grain: i32) -> Self {
        Self { area, grain, values: vec![0; (area.width() * area.height() * grain * grain) as usize] }
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(self.area.width() as u32, self.area.height() as u32) * self.grain as u32
    }

    /// The index of a square, counted from a tile's first one. It may be in another tile.
    pub fn index(&self, tile: Tile, x: i32, y: i32) -> usize {
        let first = (tile - self.area.min) * self.grain;
        ((first.y + y) * self.area.width() * self.grain + first.x + x) as usize
    }

    /// One row of a tile's squares.
    pub fn row(&mut self, tile: Tile, y: i32) -> &mut [u8] {
        let start = self.index(tile, 0, y);
        &mut self.values[start..start + self.grain as usize]
    }

    pub fn fill(&mut self, tile: Tile, value: u8) {
        (0..self.grain).for_each(|y| self.row(tile, y).fill(value));
    }

    /// Gives some tiles one value, which is `chosen` from their sum in whole tiles and their number.
    pub fn level(&mut self, area: Area, chosen: impl Fn(u32, u32) -> u32) {
        let tiles = area.overlap(self.area).tiles();
        let grain = self.grain;
        let rows = tiles.clone().flat_map(|tile| (0..grain).map(move |y| (tile, y)));
        let sum: u32 = rows.map(|(tile, y)| self.row(tile, y).iter().copied().map(u32::from).sum::<u32>()).sum();
        let value = chosen(sum / grain.pow(2) as u32, tiles.clone().count() as u32).min(u8::MAX.into());
        tiles.for_each(|tile| self.fill(tile, value as u8));
    }

    /// Raises the squares inside an outline to their `strength`, which is given their distance from `middle`.
    pub fn stamp(&mut self, middle: Vec2, outline: &[Vec2], strength: impl Fn(f32) -> f32) -> Option<()> {
        let area = self.area.overlap(bounds(middle, outline));
        let cover =
            cover(outline, corner(area.min), [area.width(), area.height()].map(|side| side * self.grain), self.grain)?;
        let first = corner(area.min) + 0.5 / self.grain as f32 - middle;
        for (y, covers) in (0..).zip(cover.data().chunks_exact(cover.width() as usize)) {
            let start = self.index(area.min, 0, y);
            for ((x, value), &cover) in
                (0..).zip(&mut self.values[start..]).zip(covers).filter(|(_, cover)| **cover > 0)
            {
                let distance = (first + Vec2::new(x as f32, y as f32) / self.grain as f32).length();
                *value = (*value).max((f32::from(cover) * strength(distance)) as u8);
            }
        }
        Some(())
    }

    /// Each square is mixed with the eight round it.
    pub fn blurred(&self) -> Self {
        let pass = |field: &Self, step| {
            let mix = |([a, b], value): ([u16; 2], &u8)| ((a + b + 2 * u16::from(*value) + 2) / 4) as u8;
            Self { values: field.beside(step).zip(&field.values).map(mix).collect(), ..*field }
        };
        pass(&pass(self, UVec2::X), UVec2::Y)
    }

    /// How steeply the values change at each square, in units of `steepest`, which is in wholes to a metre.
    pub fn slopes(&self, steepest: f32) -> impl Iterator<Item = u8> {
        let rises = |step| self.beside(step).map(|[a, b]| (f32::from(b) - f32::from(a)) / 2.0);
        let slope = move |(x, y)| (Vec2::new(x, y).length() * self.grain as f32 / steepest).round() as u8;
        rises(UVec2::X).zip(rises(UVec2::Y)).map(slope)
    }

    /// For each square, the values one step before and after it. Those at the edge stand in for what is beyond.
    fn beside(&self, step: UVec2) -> impl Iterator<Item = [u16; 2]> {
        let size = self.size();
        let value = move |at: UVec2| u16::from(self.values[(at.y * size.x + at.x) as usize]);
        let squares = (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)));
        squares.map(move |at| [value(at.saturating_sub(step)), value((at + step).min(size - 1))])
    }

    /// Carries values from open ground over the walls beside it, which no ray enters. They lose a share `fading`
    /// on the way across.
    pub fn spill(&mut self, map: &Map, fading: f32) {
        let grain = self.grain;
        let open = |tile| !map.blocks(Barrier::Sight, tile);
        let kept: Vec<u16> =
            (0..grain).map(|depth| (256.0 * (1.0 - fading * depth as f32 / grain as f32)) as u16).collect();
        // On one axis: the square to copy from, and how deep into the wall this one is.
        let source = |step: i32, square: i32| match step {
            0 => (square, 0),
            1 => (grain, grain - 1 - square),
            _ => (-1, square),
        };
        for wall in grown(self.area, -1).tiles().filter(|tile| !open(*tile)) {
            let inner_corner = |step: &Tile| !open(wall + Tile::new(step.x, 0)) && !open(wall + Tile::new(0, step.y));
            let steps = Tile::SIDES.into_iter().chain(Tile::DIAGONALS.into_iter().filter(inner_corner));
            for step in steps.filter(|step| open(wall + *step)) {
                for y in 0..grain {
                    for x in 0..grain {
                        let ((from_x, deep_x), (from_y, deep_y)) = (source(step.x, x), source(step.y, y));
                        let beside = u16::from(self.values[self.index(wall, from_x, from_y)]);
                        let value = &mut self.row(wall, y)[x as usize];
                        *value = (*value).max(((beside * kept[deep_x.max(deep_y) as usize]) >> 8) as u8);
                    }
                }
            }
        }
    }
}

/// The tiles under some places.
pub(crate) fn bounds(first: Vec2, rest: &[Vec2]) -> Area {
    rest.iter().fold(Area::around(tile_at(first), 0), |area, place| area.including(tile_at(*place)))
}

/// How much of each square an outline covers, with `scale` squares to a metre. None if there is no square.
pub(crate) fn cover(outline: &[Vec2], top_left: Vec2, [width, height]: [i32; 2], scale: i32) -> Option<Mask> {
    let mut mask = Mask::new(width.try_into().ok()?, height.try_into().ok()?)?;
    let squares: Vec<_> = outline.iter().map(|place| (*place - top_left) * scale as f32).collect();
    let path = raster::path(&squares).filter(|path| path.bounds().width().min(path.bounds().height()) > 0.01)?;
    mask.fill_path(&path, FillRule::Winding, true, Transform::identity());
    Some(mask)
}
