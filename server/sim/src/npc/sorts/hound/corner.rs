//! Seeing the way round a single corner, which a hound has time for at a walk.

use skulk_shared::{Area, BODY_RADIUS, Point, Tile, ray};

/// It looks for a corner within this many tiles of what is in its way.
const REACH: i32 = 5;

/// If something is in the way: the best place beside a corner with a clear line to both the hound and its target.
pub fn corner_between(at: Point, target: Point, blocks: impl Fn(Tile) -> bool) -> Option<Point> {
    let is_clear = |from, to| ray::clear_for(BODY_RADIUS, from, to, &blocks);
    if is_clear(at, target) {
        return None;
    }
    let side = (target - at).perpendicular().with_length(BODY_RADIUS);
    let obstacle = [side, -side].into_iter().find_map(|side| ray::cast(at + side, target + side, &blocks))?.tile;

    let is_beside_corner = |tile: &Tile| {
        let juts_out = |step: &Tile| {
            blocks(*tile + *step) && !blocks(*tile + Tile::new(step.x, 0)) && !blocks(*tile + Tile::new(0, step.y))
        };
        !blocks(*tile) && Tile::DIAGONALS.iter().any(juts_out)
    };
    let corners = Area::around(obstacle, REACH).tiles().filter(is_beside_corner).map(Tile::centre);
    let usable = corners.filter(|corner| is_clear(at, *corner) && is_clear(*corner, target));
    usable.min_by_key(|corner| at.distance(*corner) + corner.distance(target))
}
