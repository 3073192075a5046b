//! How bodies move. The sim and the client's prediction both call this, and nothing else moves a thief.

use serde::{Deserialize, Serialize};

use crate::{Barrier, Fraction, Gait, Input, Map, Metres, Point, Tile};

/// The radius of a thief, and of every NPC but a construct.
pub const BODY_RADIUS: Metres = Metres::new(0.35);
/// The length of the ray that a hound steers by.
pub const HOUND_WHISKER: Metres = Metres::ONE;

/// Where a body ends up when it tries a `step` shorter than its radius: along walls, and round their corners.
#[inline]
pub fn slide(from: Point, step: Point, solid: impl Fn(Tile) -> bool) -> Point {
    let mut at = from + step;
    let tile = at.tile();
    let overhang = |inside: Metres| i32::from(inside > Metres::ONE - BODY_RADIUS) - i32::from(inside < BODY_RADIUS);
    let inside = at - tile.corner();
    let across = Tile::new(overhang(inside.x), 0);
    let down = Tile::new(0, overhang(inside.y));
    // The corner of its tile that the body hangs over, or on an axis with no overhang, the middle.
    let corner = tile.centre() + Point::new(Metres::HALF * across.x, Metres::HALF * down.y);

    let wall_beside = across.x != 0 && solid(tile + across);
    let wall_ahead = down.y != 0 && solid(tile + down);
    if wall_beside {
        at.x = corner.x - BODY_RADIUS * across.x;
    }
    if wall_ahead {
        at.y = corner.y - BODY_RADIUS * down.y;
    }
    let over_a_corner = across.x != 0 && down.y != 0 && !wall_beside && !wall_ahead;
    if over_a_corner && at.within(BODY_RADIUS, corner) && solid(tile + across + down) {
        at = corner + (at - corner).with_length(BODY_RADIUS);
    }
    at
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::FromRepr)]
#[serde(rename_all = "snake_case")]
#[repr(u8)]
pub enum Posture {
    #[default]
    Free,
    /// With evidence in their arms, and so no faster than a sneak.
    Carrying,
    /// In a locker.
    Hidden,
    Down,
}

/// All that a thief's next step depends on, besides the map and the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Motion {
    pub at: Point,
    pub posture: Posture,
    /// The share of breath that is spent.
    pub fatigue: Fraction,
    /// Out of breath, and unable to run until half of it is back.
    pub winded: bool,
}

impl Motion {
    /// Moves for one tick. Gives the gait that was used, or none if the thief stood still.
    pub fn step(&mut self, map: &Map, input: &Input) -> Option<Gait> {
        let tuning = map.tuning();
        let gait = match (self.posture, input.gait) {
            (Posture::Hidden | Posture::Down, _) => None,
            (Posture::Carrying, _) => Some(Gait::Sneak),
            (Posture::Free, Gait::Run) if self.winded => Some(Gait::Walk),
            (Posture::Free, gait) => Some(gait),
        };
        let moved = gait.zip(input.heading).and_then(|(gait, heading)| {
            let from = self.at;
            self.at = slide(from, heading.offset(gait.speed(tuning).0), |tile| map.blocks(Barrier::Body, tile));
            (self.at != from).then_some(gait)
        });

        if moved == Some(Gait::Run) {
            self.fatigue = self.fatigue + Fraction::per_tick(tuning.breath);
            self.winded = self.fatigue == Fraction::ONE;
        } else {
            self.fatigue = self.fatigue - Fraction::per_tick(tuning.breath * 2);
            self.winded &= self.fatigue > self.fatigue.rest();
        }
        moved
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Angle, FloorPlan};

    fn go(rows: &[&str], gait: Gait, degrees: i32, ticks: usize) -> (Motion, Vec<Option<Gait>>) {
        let map = Map::new(FloorPlan::sketch(rows).into());
        let mut motion = Motion { at: Tile::new(0, 0).centre(), ..Motion::default() };
        let input = Input { heading: Some(Angle::degrees(degrees)), gait, ..Input::default() };
        let gaits = (0..ticks).map(|_| motion.step(&map, &input)).collect();
        (motion, gaits)
    }

    #[test]
    fn a_thief_slides_along_a_wall() {
        let (motion, _) = go(&["....."], Gait::Walk, 45, 60);
        assert_eq!(motion.at.y, Metres::ONE - BODY_RADIUS);
        assert_eq!(motion.at.tile(), Tile::new(2, 0));
    }

    #[test]
    fn no_body_passes_between_diagonal_walls() {
        let (motion, gaits) = go(&[".#", "#."], Gait::Run, 45, 60);
        assert_eq!(motion.at.tile(), Tile::new(0, 0));
        assert_eq!(gaits.last(), Some(&None));
    }

    #[test]
    fn breath_lasts_four_seconds() {
        let (_, gaits) = go(&[&".".repeat(60)], Gait::Run, 0, 400);
        let ran = gaits.iter().take_while(|gait| **gait == Some(Gait::Run)).count();
        assert!((236..=244).contains(&ran), "{ran} ticks");
        assert!(gaits[ran..].iter().all(|gait| *gait == Some(Gait::Walk)));
    }
}
