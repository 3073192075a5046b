//! Ways across a grid: eight directions, a diagonal of √2, and no cutting of corners.
//!
//! [`Pathfinder`] finds the shortest way to one place, and [`Flood`] the cost to all places nearby.

mod buckets;
mod finder;
mod flood;
mod jump;
mod passable;

pub use finder::Pathfinder;
pub use flood::Flood;
pub use passable::Passable;

use crate::{BODY_RADIUS, Point, Tile, ray};

/// Pulls a grid path taut: the fewest of its tiles' centres that a body at `from` can walk straight between.
///
/// `corners` are joined by straight or diagonal runs, as both searches give them. The result leaves out `from`.
pub fn smooth(from: Point, corners: &[Tile], blocks: impl Fn(Tile) -> bool) -> Vec<Point> {
    // Bounds each ray, so that the work grows with the path's length and not with its square.
    const LONGEST_LEG: usize = 24;

    let mut tiles = tiles_along(corners).map(Tile::centre);
    let Some(mut reached) = tiles.next() else { return Vec::new() };
    let mut taut = Vec::new();
    let mut anchor = from;
    let mut leg = 0;
    for next in tiles {
        leg += 1;
        if leg > LONGEST_LEG || !ray::clear_for(BODY_RADIUS, anchor, next, &blocks) {
            taut.push(reached);
            anchor = reached;
            leg = 0;
        }
        reached = next;
    }
    taut.push(reached);
    taut
}

/// Every tile of a path, from its corners.
pub fn tiles_along(corners: &[Tile]) -> impl Iterator<Item = Tile> {
    let runs = corners.windows(2).flat_map(|pair| {
        let offset = pair[1] - pair[0];
        let step = Tile::new(offset.x.signum(), offset.y.signum());
        (1..=offset.x.abs().max(offset.y.abs())).map(move |count| pair[0] + step * count)
    });
    corners.first().copied().into_iter().chain(runs)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Fraction, Grid, Metres, Rng, Seed};

    fn length(corners: &[Tile]) -> Metres {
        let tiles: Vec<_> = tiles_along(corners).collect();
        tiles.windows(2).map(|pair| pair[0].centre().distance(pair[1].centre())).sum()
    }

    #[test]
    fn the_search_matches_dijkstra_as_walls_come_and_go() {
        let mut finder = Pathfinder::default();
        let mut flood = Flood::default();
        for seed in (0..300).map(Seed) {
            let mut rng = Rng::new(seed, "paths", 0);
            // Sides on both sides of 64, where a row takes a second word.
            let width = rng.range(1..=80);
            let height = rng.range(1..=80);
            let walls = Fraction(rng.fraction().0 / 3);
            let mut open = Grid::from_fn(width, height, |_| !rng.chance(walls));
            let mut passable = Passable::new(&open);
            for _ in 0..12 {
                let [from, to, changed] =
                    [(); 3].map(|()| Tile::new(rng.range(0..=width - 1), rng.range(0..=height - 1)));
                for (tile, is_open) in [(changed, !open[changed]), (from, true)] {
                    open[tile] = is_open;
                    passable.set(tile, is_open);
                }
                let is_open = |tile| open.get(tile) == Some(&true);
                flood.spread(open.area(), from, Metres::whole(10_000), |tile| is_open(tile).then_some(Metres::ZERO));
                let path = finder.find(&passable, from, to);
                assert_eq!(path.as_deref().map(length), flood.cost(to), "seed {seed}: {from} to {to}");

                let Some(path) = path else { continue };
                let tiles: Vec<_> = tiles_along(&path).collect();
                assert_eq!((tiles[0], tiles[tiles.len() - 1]), (from, to));
                for pair in tiles.windows(2) {
                    let beside = [Tile::new(pair[0].x, pair[1].y), Tile::new(pair[1].x, pair[0].y), pair[1]];
                    assert!(beside.into_iter().all(is_open), "seed {seed} cuts a corner at {}", pair[0]);
                }
            }
        }
    }

    #[test]
    fn a_path_across_open_floor_becomes_one_line() {
        let corners = [Tile::new(0, 0), Tile::new(3, 3), Tile::new(9, 3)];
        assert_eq!(smooth(corners[0].centre(), &corners, |_| false), [corners[2].centre()]);
        assert!(smooth(corners[0].centre(), &corners, |tile| tile == Tile::new(4, 1)).len() > 1);
    }
}
