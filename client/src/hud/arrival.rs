//! The player's first moments in a match. What greets them stays for as long as they stand and read it.

use bevy::prelude::*;
use skulk_shared::{Tick, Ticks};

use crate::world::{Cut, Stage};

/// A thief who is this many metres from where they began has set off.
const FIRST_STEPS: f32 = 1.5;
/// How long a spectator is given to read, and how long the keys stay up once play has begun.
const GRACE: Ticks = Ticks::seconds(9);

#[derive(Resource, Default)]
pub(super) struct Arrival {
    /// The first tick of this match that the player saw.
    first: Tick,
    now: Tick,
    start: Option<Vec2>,
    set_off: Option<Tick>,
}

impl Arrival {
    pub fn has_set_off(&self) -> bool {
        self.set_off.is_some()
    }

    pub fn is_settled(&self) -> bool {
        self.set_off.is_some_and(|tick| self.now - tick >= GRACE)
    }
}

pub(super) fn follow(stage: If<Res<Stage>>, mut cuts: MessageReader<Cut>, mut arrival: ResMut<Arrival>) {
    let now = stage.before.tick;
    // The cut after a dropped line is to a later tick of the same match.
    if cuts.read().count() > 0 && (stage.is_added() || now < arrival.now) {
        *arrival = Arrival { first: now, ..default() };
    }
    arrival.now = now;
    let off = match stage.own {
        Some(own) => arrival.start.get_or_insert(own.at).distance(own.at) > FIRST_STEPS,
        None => now - arrival.first >= GRACE,
    };
    arrival.set_off = arrival.set_off.or(off.then_some(now));
}
