//! Smoke, and the line of sight that it blocks.

use serde::{Deserialize, Serialize};

use crate::{Barrier, Map, Point, Tick};

/// A disc of smoke, [`crate::Tuning::smoke_radius`] wide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Cloud {
    pub at: Point,
    pub until: Tick,
}

impl Map {
    /// Whether smoke lies on the line between two points.
    pub fn smoked(&self, smoke: &[Cloud], a: Point, b: Point) -> bool {
        smoke.iter().any(|cloud| cloud.at.within(self.tuning().smoke_radius, cloud.at.nearest_on(a, b)))
    }

    /// The line of sight, for NPCs and thieves alike: blocked by tiles and smoke.
    pub fn in_sight(&self, smoke: &[Cloud], a: Point, b: Point) -> bool {
        self.clear(Barrier::Sight, a, b) && !self.smoked(smoke, a, b)
    }
}
