//! Follows a path with steady headings, and opens the doors on it.

use skulk_shared::paths::{self, Pathfinder};
use skulk_shared::quantize::HEADING_BITS;
use skulk_shared::{
    Angle, Barrier, Buttons, Gait, Input, Interaction, Map, Metres, Point, ThiefView, Tick, Ticks, Tile,
};

/// A heading is kept until it is this far out.
const DRIFT: Angle = Angle::degrees(4);
/// A door is dealt with from this near.
const DOORSTEP: Metres = Metres::new(0.9);
/// How long to wait for a press to show in the view, before trying again.
const PATIENCE: Ticks = Ticks::new(0.5);

#[derive(Clone, Debug, Default)]
pub(crate) struct Locomotion {
    /// The corners still to come, the last first.
    corners: Vec<Point>,
    heading: Angle,
    pressed: Option<(Tile, Tick)>,
}

impl Locomotion {
    /// Sets out along a path of tiles.
    pub fn follow(&mut self, map: &Map, from: Point, path: &[Tile]) {
        self.corners = paths::smooth(from, path, |tile| map.blocks(Barrier::Way, tile));
        self.corners.reverse();
    }

    /// Sets out on the shortest way, or with none, straight at the place. Gives whether there is a way.
    pub fn head_for(&mut self, map: &Map, finder: &mut Pathfinder, from: Point, to: Tile) -> bool {
        let path = finder.find(map.passable(), from.tile(), to);
        match &path {
            Some(path) => self.follow(map, from, path),
            None => self.corners = vec![to.centre()],
        }
        path.is_some()
    }

    pub fn stop(&mut self) {
        self.corners.clear();
    }

    /// The next tick's input, or none at the path's end.
    pub fn step(&mut self, map: &Map, me: &ThiefView, gait: Gait, now: Tick) -> Option<Input> {
        let at = me.motion.at;
        let stride = gait.speed(map.tuning()).0;
        self.corners.pop_if(|corner| corner.within(stride.scaled(3, 4), at));
        let corner = *self.corners.last()?;

        let ahead = map.cast(Barrier::Body, at, at.towards(corner, DOORSTEP));
        if let Some(door) = ahead.map(|hit| hit.tile).filter(|tile| map.is_shut_door(*tile)) {
            return Some(self.open(me, door, gait, now));
        }
        if self.heading.gap(at.angle_to(corner)) > DRIFT {
            self.heading = at.angle_to(corner).rounded(HEADING_BITS);
        }
        Some(Input { heading: Some(self.heading), aim: self.heading, gait, ..Input::default() })
    }

    fn open(&mut self, me: &ThiefView, door: Tile, gait: Gait, now: Tick) -> Input {
        let aim = me.motion.at.angle_to(door.centre()).rounded(HEADING_BITS);
        let mut input = Input { aim, gait, ..Input::default() };
        let offered = me.prompt.filter(|prompt| prompt.at.tile() == door);
        if me.progress.is_some() {
            return input;
        }
        match offered.map(|prompt| prompt.deed) {
            Some(Interaction::Open | Interaction::Unlock | Interaction::Pick) => input.buttons = self.press(door, now),
            _ => input.heading = Some(aim),
        }
        input
    }

    /// The use key, unless the last press was at the same tile and may be yet to show.
    pub fn press(&mut self, tile: Tile, now: Tick) -> Buttons {
        if self.pressed.is_some_and(|(there, then)| there == tile && now - then < PATIENCE) {
            return Buttons::NONE;
        }
        self.pressed = Some((tile, now));
        Buttons::USE
    }
}
