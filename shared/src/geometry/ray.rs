//! The one ray cast: for sight, light, bolts, whiskers and path smoothing.
//!
//! It is exact, and so symmetric: a segment crosses the same tiles in either direction. A point counts as the middle
//! of its smallest step, so no ray starts on a grid line. A ray through a corner is stopped only if both tiles
//! beside that corner block it.

use crate::{Metres, Point, Tile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub tile: Tile,
    /// The contact point, just inside `tile`.
    pub at: Point,
    /// The step out of the face that was hit; none if the ray began inside the tile.
    pub normal: Tile,
}

impl Hit {
    /// The contact point, just outside the tile.
    pub fn outside(self) -> Point {
        self.at + Point::new(Metres(self.normal.x), Metres(self.normal.y))
    }
}

/// The first tile that `blocks`, from the one under `from` to the one under `to`.
#[inline]
pub fn cast(from: Point, to: Point, blocks: impl Fn(Tile) -> bool) -> Option<Hit> {
    let (tile, normal) = trace(from, to, blocks)?;
    let offset = to - from;
    let face = tile.nearest(from) - from;
    let along = match normal {
        Tile { x: 0, y: 0 } => Point::ZERO,
        Tile { y: 0, .. } => offset.scaled(face.x.0.into(), offset.x.0.into()),
        _ => offset.scaled(face.y.0.into(), offset.y.0.into()),
    };
    Some(Hit { tile, at: tile.nearest(from + along), normal })
}

/// Whether no tile `blocks` the segment.
#[inline]
pub fn clear(from: Point, to: Point, blocks: impl Fn(Tile) -> bool) -> bool {
    trace(from, to, blocks).is_none()
}

/// Whether a disc, no wider than a tile and free at both ends, can go straight from one to the other.
#[inline]
pub fn clear_for(radius: Metres, from: Point, to: Point, blocks: impl Fn(Tile) -> bool) -> bool {
    // A hair narrower, so that a disc which touches a wall can move along it.
    let side = (to - from).perpendicular().with_length(radius - Metres(8));
    clear(from + side, to + side, &blocks) && clear(from - side, to - side, &blocks)
}

#[inline]
fn trace(from: Point, to: Point, blocks: impl Fn(Tile) -> bool) -> Option<(Tile, Tile)> {
    let (mut tile, last) = (from.tile(), to.tile());
    if blocks(tile) {
        return Some((tile, Tile::default()));
    }
    let offset = to - from;
    let inside = from - tile.corner();
    let across = Tile::new(offset.x.0.signum(), 0);
    let down = Tile::new(0, offset.y.0.signum());
    let (width, height) = (i64::from(offset.x.0).abs(), i64::from(offset.y.0).abs());

    // In half steps. `lead` is how much later the ray meets the next upright line than the next level one.
    let side = 2 * i64::from(Metres::ONE.0);
    let to_line = |inside: Metres, sign| {
        let middle = 2 * i64::from(inside.0) + 1;
        if sign > 0 { side - middle } else { middle }
    };
    let mut lead = to_line(inside.x, across.x) * height - to_line(inside.y, down.y) * width;

    while tile != last {
        if lead == 0 && blocks(tile + across) && blocks(tile + down) {
            return Some((tile + across, -across));
        }
        let (goes_across, goes_down) = (lead <= 0, lead >= 0);
        if goes_across {
            tile = tile + across;
            lead += side * height;
        }
        if goes_down {
            tile = tile + down;
            lead -= side * width;
        }
        if blocks(tile) {
            let from_the_side = goes_across && !(goes_down && blocks(tile - across));
            return Some((tile, if from_the_side { -across } else { -down }));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Fraction, Grid, Rng, Seed};

    #[test]
    fn sight_does_not_slip_between_diagonal_walls() {
        let (from, to) = (Tile::new(0, 0).centre(), Tile::new(1, 1).centre());
        assert!(!clear(from, to, |tile| tile.x != tile.y));
        assert!(clear(from, to, |tile| tile == Tile::new(1, 0)));
    }

    #[test]
    fn a_hit_is_just_inside_the_face() {
        let hit = cast(Tile::new(5, 0).centre(), Tile::new(0, 1).centre(), |tile| tile.x == 2).unwrap();
        assert_eq!((hit.tile, hit.normal), (Tile::new(2, 1), Tile::new(1, 0)));
        assert_eq!(hit.at, Point::new(Metres::whole(3) - Metres(1), Metres::ONE));
        assert_eq!(hit.outside().tile(), Tile::new(3, 1));
    }

    #[test]
    fn the_line_of_sight_is_symmetric() {
        for seed in (0..200).map(Seed) {
            let mut rng = Rng::new(seed, "rays", 0);
            let walls = Grid::from_fn(12, 12, |_| rng.chance(Fraction::new(0.15)));
            // Most ends are on a coarse lattice, where rays meet corners and run along edges.
            let grain = [1, 1024, 2048, 4096][seed.0 as usize % 4];
            let mut point = || Point::from([(); 2].map(|()| Metres(rng.range(0..=12 * 4096 - 1) / grain * grain)));
            for _ in 0..500 {
                let (a, b) = (point(), point());
                let sees = |from, to| clear(from, to, |tile| walls[tile]);
                assert_eq!(sees(a, b), sees(b, a), "seed {seed}: {a:?} and {b:?}");
                if let Some(hit) = cast(a, b, |tile| walls[tile]) {
                    assert!(walls[hit.at.tile()] && hit.at.within(Metres(4), hit.at.nearest_on(a, b)), "seed {seed}");
                }
            }
        }
    }
}
