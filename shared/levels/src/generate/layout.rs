//! Cuts the grounds into buildings by lanes, buildings into blocks by corridors, and blocks into rooms by walls.

use skulk_shared::{Area, Grid, Rng, Tile};

use super::measure::{corners, inset, long_axis, longer_side};
use crate::glyphs::Glyph;

/// The least width of a building, a block and a room. Each is cut while two would fit, give or take.
const BUILDING: i32 = 22;
const BLOCK: i32 = 9;
const ROOM: i32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purpose {
    /// Open air: round the buildings, or between two.
    Lane,
    Corridor,
    Room,
    /// A room with loot in it.
    Vault,
}

/// A rectangle of floor.
#[derive(Clone, Debug)]
pub(super) struct Space {
    pub purpose: Purpose,
    pub area: Area,
    pub doors: Vec<Tile>,
}

pub(super) struct Site {
    pub glyphs: Grid<Glyph>,
    pub spaces: Vec<Space>,
    /// Which space each tile is in.
    pub owners: Grid<Option<u32>>,
    /// Where the thieves come in and go out: in a corner of the grounds.
    pub gate: Tile,
}

impl Site {
    pub fn lay_out(width: i32, height: i32, rng: &mut Rng) -> Self {
        let glyphs = Grid::filled(width, height, Glyph::WALL);
        let grounds = inset(glyphs.area(), 1);
        let gate = corners(grounds)[rng.below(4) as usize];
        let mut site = Self { glyphs, spaces: Vec::new(), owners: Grid::filled(width, height, None), gate };

        let verge = (width.min(height) / 12).clamp(2, 4);
        let (plot, Area { min, max }) = (inset(grounds, verge), grounds);
        for area in [
            Area { min, max: Tile::new(max.x, plot.min.y - 1) },
            Area { min: Tile::new(min.x, plot.max.y + 1), max },
            Area { min: Tile::new(min.x, plot.min.y), max: Tile::new(plot.min.x - 1, plot.max.y) },
            Area { min: Tile::new(plot.max.x + 1, plot.min.y), max: Tile::new(max.x, plot.max.y) },
        ] {
            site.add(Purpose::Lane, area);
        }
        site.plot(inset(plot, 1), rng);
        site
    }

    fn plot(&mut self, area: Area, rng: &mut Rng) {
        let large = longer_side(area) > 2 * BUILDING + rng.range(4..=20);
        match cut(area, BUILDING, 7, rng).filter(|_| large) {
            Some([first, between, second]) => {
                // A lane runs out through the walls at both of its ends.
                let along = lengthwise(between, area);
                let lane = narrowed(between, along);
                self.add(Purpose::Lane, Area { min: lane.min - along, max: lane.max + along });
                self.plot(first, rng);
                self.plot(second, rng);
            }
            None => self.block(area, rng),
        }
    }

    fn block(&mut self, area: Area, rng: &mut Rng) {
        let (width, large) = (rng.range(2..=3), area.width().min(area.height()) > rng.range(14..=19));
        match cut(area, BLOCK, width + 2, rng).filter(|_| large) {
            Some([first, between, second]) => {
                self.add(Purpose::Corridor, narrowed(between, lengthwise(between, area)));
                self.block(first, rng);
                self.block(second, rng);
            }
            None => self.rooms(area, rng),
        }
    }

    fn rooms(&mut self, area: Area, rng: &mut Rng) {
        let large = longer_side(area) > rng.range(10..=14);
        match cut(area, ROOM, 1, rng).filter(|_| large) {
            Some([first, _, second]) => {
                self.rooms(first, rng);
                self.rooms(second, rng);
            }
            None => self.add(Purpose::Room, area),
        }
    }

    fn add(&mut self, purpose: Purpose, area: Area) {
        for tile in area.tiles() {
            self.glyphs[tile] = Glyph::FLOOR;
            self.owners[tile] = Some(self.spaces.len() as u32);
        }
        self.spaces.push(Space { purpose, area, doors: Vec::new() });
    }

    pub fn owner(&self, tile: Tile) -> Option<usize> {
        self.owners.get(tile).copied().flatten().map(|owner| owner as usize)
    }

    pub fn is_bare(&self, tile: Tile) -> bool {
        self.glyphs.get(tile) == Some(&Glyph::FLOOR)
    }

    /// Puts something on bare floor, and leaves anything else alone.
    pub fn put(&mut self, tile: Tile, glyph: Glyph) {
        if self.is_bare(tile) {
            self.glyphs[tile] = glyph;
        }
    }
}

/// Cuts across the longer side: two parts that are at least `least` long, and a strip of `gap` between them.
fn cut(area: Area, least: i32, gap: i32, rng: &mut Rng) -> Option<[Area; 3]> {
    let axis = long_axis(area);
    let length = longer_side(area);
    let slack = length - 2 * least - gap;
    // The sum of two rolls favours the middle, which keeps the parts from being slivers.
    let first = least + (rng.range(0..=slack) + rng.range(0..=slack)) / 2;
    let slice = |from: i32, to: i32| Area { min: area.min + axis * from, max: area.max - axis * (length - to) };
    (slack >= 0).then(|| [slice(0, first), slice(first, first + gap), slice(first + gap, length)])
}

/// The step along a strip that was cut across `whole`.
fn lengthwise(strip: Area, whole: Area) -> Tile {
    if strip.width() == whole.width() { Tile::new(1, 0) } else { Tile::new(0, 1) }
}

/// A strip without the wall along each of its sides.
fn narrowed(strip: Area, along: Tile) -> Area {
    let across = Tile::new(along.y, along.x);
    Area { min: strip.min + across, max: strip.max - across }
}
