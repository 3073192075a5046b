//! Measuring rectangles of tiles, and picking by chance.

use skulk_shared::{Area, Rng, Tile};

pub(super) fn long_axis(area: Area) -> Tile {
    if area.width() >= area.height() { Tile::new(1, 0) } else { Tile::new(0, 1) }
}

pub(super) fn longer_side(area: Area) -> i32 {
    area.width().max(area.height())
}

pub(super) fn inset(area: Area, by: i32) -> Area {
    Area { min: area.min + Tile::new(by, by), max: area.max - Tile::new(by, by) }
}

/// Clockwise from the top left.
pub(super) fn corners(Area { min, max }: Area) -> [Tile; 4] {
    [min, Tile::new(max.x, min.y), max, Tile::new(min.x, max.y)]
}

pub(super) fn middle(area: Area) -> Tile {
    Tile::new((area.min.x + area.max.x) / 2, (area.min.y + area.max.y) / 2)
}

pub(super) fn any_tile(area: Area, rng: &mut Rng) -> Tile {
    Tile::new(rng.range(area.min.x..=area.max.x), rng.range(area.min.y..=area.max.y))
}

/// The steps between two tiles, with no diagonals.
pub(super) fn apart(a: Tile, b: Tile) -> i32 {
    (a.x - b.x).abs() + (a.y - b.y).abs()
}

pub(super) fn percent(rng: &mut Rng, chance: u32) -> bool {
    rng.below(100) < chance
}
