//! What flies: bolts, coins and smoke bombs. Each tick's flight is one ray, so nothing is too fast to hit.

mod targets;

use bevy_ecs::prelude::*;
use skulk_shared::{Angle, Cloud, Metres, MissileKind, NpcId, Point, ThiefId, Tuning};

use self::targets::Targets;
use crate::save::{choice, record};

#[derive(Clone, Copy)]
pub enum Sender {
    Thief(ThiefId),
    Npc(NpcId),
}

choice!(Sender { 0 => Thief(thief), 1 => Npc(npc) });

#[derive(Clone, Copy)]
pub struct Flight {
    pub serial: u64,
    pub kind: MissileKind,
    sender: Sender,
    pub origin: Point,
    pub heading: Angle,
    flown: Metres,
    range: Metres,
}

record!(Flight { serial, kind, sender, origin, heading, flown, range }
    check |flight, _| (Metres::ZERO..=flight.range).contains(&flight.flown));

impl Flight {
    /// Where it is now. This is worked out from its origin each time, so that rounding does not bend its course.
    pub fn at(&self) -> Point {
        self.origin + self.heading.offset(self.flown)
    }

    /// The thief who shot or threw it, if a thief did.
    pub fn thief(&self) -> Option<ThiefId> {
        if let Sender::Thief(id) = self.sender { Some(id) } else { None }
    }

    fn speed(&self, tuning: &Tuning) -> Metres {
        match self.kind {
            MissileKind::Bolt => tuning.bolt_speed.0,
            MissileKind::ConstructBolt => tuning.construct_bolt_speed.0,
            MissileKind::Coin | MissileKind::SmokeBomb => tuning.throw_speed.0,
        }
    }
}

#[derive(Resource, Default)]
pub struct Projectiles {
    pub flights: Vec<Flight>,
    pub smoke: Vec<Cloud>,
    launched: u64,
}

record!(Projectiles { flights, smoke, launched });

impl Projectiles {
    pub fn launch(&mut self, kind: MissileKind, sender: Sender, origin: Point, heading: Angle, range: Metres) {
        self.flights.push(Flight { serial: self.launched, kind, sender, origin, heading, flown: Metres::ZERO, range });
        self.launched = self.launched.wrapping_add(1);
    }
}

pub fn fly(projectiles: ResMut<Projectiles>, mut targets: Targets) {
    let Projectiles { flights, smoke, .. } = projectiles.into_inner();
    smoke.retain(|cloud| cloud.until > targets.events.now());
    flights.retain_mut(|flight| {
        let from = flight.at();
        let just_fired = flight.flown == Metres::ZERO;
        flight.flown = (flight.flown + flight.speed(targets.map_state.tuning())).min(flight.range);
        let (to, wall) = targets.map_state.map().flight(from, flight.at());
        let spent = wall.is_some() || flight.flown == flight.range;

        if matches!(flight.kind, MissileKind::Coin | MissileKind::SmokeBomb) {
            if spent {
                smoke.extend(targets.land(flight, to));
            }
            return !spent;
        }
        !targets.hit(flight, from, to, wall, just_fired) && !spent
    });
}
