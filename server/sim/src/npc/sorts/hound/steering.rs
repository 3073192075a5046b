//! How a hound gets about, with no map: only rays from where it stands.
//!
//! It runs straight when it can, and otherwise steers by one whisker. That is quick, but fails in any pocket. So once
//! it finds itself in a dead end, it runs at the target and feels its way along whatever wall it meets, to and fro in
//! widening sweeps, until it is nearer than it has yet been. Each wall that it leaves brings it strictly nearer, so it
//! arrives if there is a way.

use bevy_ecs::prelude::*;
use skulk_shared::{Angle, BODY_RADIUS, HOUND_WHISKER as WHISKER, Metres, Point, Ticks, Tile, ray, slide};

use super::wall::{Feel, Wall};
use crate::save::{choice, record};

/// It can turn a radian in about this distance.
const TURNING_RADIUS: Metres = Metres::new(0.35);
/// Having run this far and got no closer, it is in a dead end.
const NO_CLOSER: Metres = Metres::new(1.5);
/// It gives up after following one wall for this long without getting nearer.
const GIVE_UP_AFTER: Ticks = Ticks::seconds(90);
/// A target that jumps farther than this is a new one.
const SAME_TARGET: Metres = Metres::whole(2);
/// Along a wall it heads for the next tile once it is this near the middle of the last.
const CUT_CORNER: Metres = Metres::new(0.45);
/// How far ahead it traces a wall by eye.
const LOOK_AHEAD: Metres = Metres::whole(8);

pub enum Stride {
    To(Point),
    /// The target is within this step.
    Arrived,
    NoWay,
}

/// Plain ray steering: turn to the side that the hit surface's normal points to, and otherwise towards the target.
#[derive(Clone, Copy, Default)]
pub struct Whisker {
    heading: Option<Angle>,
}

record!(Whisker { heading });

impl Whisker {
    /// Gives the next place, and the tile that the whisker touched. It sets off the way that it is `facing`.
    pub fn step(
        &mut self,
        at: Point,
        facing: Angle,
        target: Point,
        speed: Metres,
        blocks: impl Fn(Tile) -> bool,
    ) -> (Point, Option<Tile>) {
        const RADIAN: i32 = 10_430;
        let turn = Angle((RADIAN * speed.0 / TURNING_RADIUS.0) as u16);
        let heading = self.heading.get_or_insert(facing);
        let ahead = heading.offset(WHISKER);
        let hit = ray::cast(at, at + ahead, &blocks);
        *heading = match hit {
            Some(hit) if ahead.cross(hit.normal.corner()) < 0 => *heading - turn,
            Some(_) => *heading + turn,
            None => heading.towards(at.angle_to(target), turn),
        };
        (slide(at, heading.offset(speed), &blocks), hit.map(|hit| hit.tile))
    }
}

#[derive(Component, Clone, Default)]
pub struct Hound {
    target: Option<Point>,
    mode: Mode,
    /// How long it has been in dead ends since it last made sure that there is a way.
    pub(super) in_dead_ends: Ticks,
}

record!(Hound { target, mode, in_dead_ends });

#[derive(Clone)]
enum Mode {
    Steering(Steering),
    /// In a dead end, running at the target until it touches a wall.
    Charging,
    Following(Wall),
}

choice!(Mode { 0 => Steering(steering), 1 => Charging, 2 => Following(wall) });

impl Default for Mode {
    fn default() -> Self {
        Self::Steering(Steering::default())
    }
}

#[derive(Clone, Default)]
struct Steering {
    whisker: Whisker,
    closest: Option<Metres>,
    run_since_closest: Metres,
    touching: Option<Tile>,
    /// The obstacle that it left last.
    left: Option<Tile>,
}

record!(Steering { whisker, closest, run_since_closest, touching, left });

impl Hound {
    pub fn is_in_dead_end(&self) -> bool {
        !matches!(self.mode, Mode::Steering(_))
    }

    /// One tick's run towards a target, which may move.
    pub fn step(
        &mut self,
        at: Point,
        facing: Angle,
        target: Point,
        speed: Metres,
        blocks: impl Fn(Tile) -> bool,
    ) -> Stride {
        if self.target.is_some_and(|before| !before.within(SAME_TARGET, target)) {
            self.mode = Mode::default();
        }
        self.target = Some(target);
        if at.within(speed, target) && !blocks(target.tile()) {
            return Stride::Arrived;
        }

        let is_ahead = !matches!(&self.mode, Mode::Following(wall) if wall.heading().corner().dot(target - at) <= 0);
        if is_ahead && ray::clear_for(BODY_RADIUS, at, target, &blocks) {
            self.mode = Mode::default();
            return Stride::To(run(at, target, speed, &blocks).0);
        }

        match &mut self.mode {
            Mode::Steering(steering) => {
                let (to, touched) = steering.whisker.step(at, facing, target, speed, &blocks);
                if steering.is_in_dead_end(to.distance(target), speed, touched) {
                    self.mode = Mode::Charging;
                }
                Stride::To(to)
            }
            Mode::Charging => {
                let (to, is_blocked) = run(at, target, speed, &blocks);
                if is_blocked {
                    self.mode = Mode::Following(Wall::touch(to, target, &blocks));
                }
                Stride::To(to)
            }
            Mode::Following(wall) if wall.followed_for >= GIVE_UP_AFTER => Stride::NoWay,
            Mode::Following(wall) => {
                wall.followed_for += Ticks::ONE;
                let mut next = wall.clone();
                let is_there = at.within(CUT_CORNER, wall.tile.centre());
                // It need not nose into a corner that it can see is one.
                let is_in_view =
                    |place: Point| at.within(LOOK_AHEAD, place) && ray::clear_for(BODY_RADIUS, at, place, &blocks);
                match next.feel_on(target, &blocks) {
                    Feel::Wall if is_there || is_in_view(next.tile.centre()) => *wall = next,
                    Feel::Free if is_there => {
                        self.mode = Mode::Charging;
                        return self.step(at, facing, target, speed, blocks);
                    }
                    Feel::FullLap => return Stride::NoWay,
                    Feel::Wall | Feel::Free => {}
                }
                let (to, is_blocked) = run(at, wall.tile.centre(), speed, &blocks);
                if is_blocked {
                    // A door has shut in its way.
                    self.mode = Mode::Charging;
                }
                Stride::To(to)
            }
        }
    }
}

impl Steering {
    fn is_in_dead_end(&mut self, distance: Metres, run: Metres, touched: Option<Tile>) -> bool {
        let meets_again = touched.is_some() && touched != self.touching && touched == self.left;
        if touched.is_none() {
            self.left = self.touching.or(self.left);
        }
        self.touching = touched;
        self.run_since_closest += run;
        if self.closest.is_none_or(|closest| distance < closest - run / 4) {
            self.closest = Some(distance);
            self.run_since_closest = Metres::ZERO;
        }
        meets_again || self.run_since_closest >= NO_CLOSER
    }
}

/// A step straight at a place, and whether a wall took most of it.
fn run(at: Point, place: Point, speed: Metres, blocks: impl Fn(Tile) -> bool) -> (Point, bool) {
    let free = at.towards(place, speed);
    let to = slide(at, free - at, blocks);
    (to, to != free && at.distance(place) - to.distance(place) < speed / 3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hound_that_is_shut_in_as_it_follows_a_wall_gives_up() {
        let mut hound = Hound::default();
        let mut at = Tile::new(0, 0).centre();
        let target = Tile::new(4, 0).centre();
        let mut cell = None;
        for _ in 0..600 {
            let blocks = |tile: Tile| cell.map_or(tile.x == 2, |cell| tile != cell);
            match hound.step(at, Angle::EAST, target, Metres::new(0.09), blocks) {
                Stride::To(next) => at = next,
                Stride::Arrived => panic!("it went through the wall"),
                Stride::NoWay => return assert!(cell.is_some(), "it gave up while the wall went on"),
            }
            cell = cell.or((at.tile().y.abs() == 5).then(|| at.tile()));
        }
        panic!("it never gave up");
    }
}
