//! Feeling the way along a wall, to and fro in widening sweeps.

use skulk_shared::{Metres, Point, Ticks, Tile, ray};

use crate::save::record;

/// How much farther from the target it follows a wall before it first turns back.
const FIRST_ALLOWANCE: Metres = Metres::whole(4);

pub(super) enum Feel {
    Wall,
    Free,
    FullLap,
}

/// A wall being followed, a tile at a time.
#[derive(Clone)]
pub(super) struct Wall {
    /// The tile that it is heading for, and the side of it on which the wall is.
    pub tile: Tile,
    side: Tile,
    /// Whether the wall is on its left.
    on_left: bool,
    /// The `tile` and `side` where it touched.
    touched: (Tile, Tile),
    /// Faces of wall passed since then: those with the wall on the right count backwards.
    passed: i32,
    allowance: Metres,
    pub followed_for: Ticks,
}

record!(Wall { tile, side, on_left, touched, passed, allowance, followed_for }
    check |wall, _| Tile::SIDES.contains(&wall.side) && wall.allowance >= FIRST_ALLOWANCE);

impl Wall {
    /// It follows the side that stands most squarely between it and the target, in the direction that gains most.
    pub fn touch(at: Point, target: Point, blocks: impl Fn(Tile) -> bool) -> Self {
        let (tile, offset) = (at.tile(), target - at);
        let towards = Tile::SIDES.into_iter().filter(|side| side.corner().dot(offset) > 0);
        let side = towards.max_by_key(|side| (feels(tile, *side, &blocks), side.corner().dot(offset)));
        let side = side.unwrap_or(Tile::SIDES[0]);
        let on_left = side.perpendicular().corner().dot(offset) >= 0;
        Self {
            tile,
            side,
            on_left,
            touched: (tile, side),
            passed: 0,
            allowance: FIRST_ALLOWANCE,
            followed_for: Ticks::ZERO,
        }
    }

    pub fn heading(&self) -> Tile {
        if self.on_left { self.side.perpendicular() } else { -self.side.perpendicular() }
    }

    /// At a tile: decides whether to leave the wall, and if not, which tile comes next.
    pub fn feel_on(&mut self, target: Point, blocks: impl Fn(Tile) -> bool) -> Feel {
        let distance = |tile: Tile| tile.centre().distance(target.tile().centre());
        let here = distance(self.tile);
        let at_touch = distance(self.touched.0);
        if here < at_touch {
            return Feel::Free;
        }
        let is_beside_wall = feels(self.tile, self.side, &blocks);
        if is_beside_wall && here > at_touch + self.allowance {
            self.on_left = !self.on_left;
            self.allowance = self.allowance * 2;
        }

        let from = self.tile;
        for _ in Tile::SIDES {
            let heading = self.heading();
            if !feels(from, self.side, &blocks) {
                // Round the end of the wall. If there is no wall there either, a door has opened.
                self.tile = from + self.side;
                self.side = -heading;
                if self.passed != 0 && !feels(self.tile, self.side, &blocks) {
                    return Feel::Free;
                }
            } else {
                self.passed += if self.on_left { 1 } else { -1 };
                if feels(from, heading, &blocks) { self.side = heading } else { self.tile = from + heading }
            }
            if self.passed != 0 && (self.tile, self.side) == self.touched {
                break;
            }
            if self.tile != from {
                return Feel::Wall;
            }
        }
        Feel::FullLap
    }
}

/// A whisker from the middle of a tile to one side.
fn feels(tile: Tile, side: Tile, blocks: impl Fn(Tile) -> bool) -> bool {
    !ray::clear(tile.centre(), (tile + side).centre(), blocks)
}
