//! From what the player's hands do to the [`Input`] that their thief gets.

use bevy::prelude::*;
use skulk_shared::{Angle, Buttons, Gait, Input, Metres, Tuning};

use super::{Controls, Device};
use crate::settings::Action;

/// A stick that leans less than this sneaks.
const SNEAK_LEAN: f32 = 0.6;
/// The share of a full throw that a gamepad makes with the aiming stick at rest.
const LOB: f32 = 0.6;

/// Where the player aims. It holds while the cursor is outside the window, or the sticks are at rest.
#[derive(Default)]
pub struct Steering {
    /// From the thief, in metres.
    pub aim: Vec2,
}

impl Steering {
    /// `cursor` is in metres from the thief.
    pub fn input(&mut self, controls: &Controls, cursor: Option<Vec2>, tuning: &Tuning) -> Input {
        let keys = controls.arrows().try_normalize();
        let stick = controls.stick(Gamepad::left_stick).filter(|_| keys.is_none());
        let movement = keys.or(stick);
        let pointed = match controls.device() {
            Device::Keyboard => cursor,
            Device::Gamepad => controls.stick(Gamepad::right_stick).map(|lean| lean * tuning.throw_range.to_f32()),
        };
        let ahead = movement.map(|way| way.normalize() * LOB * tuning.throw_range.to_f32());
        self.aim = pointed.or(ahead).unwrap_or(self.aim);

        let gait = if controls.held(Action::Sneak) {
            Gait::Sneak
        } else if controls.held(Action::Run) {
            Gait::Run
        } else if stick.is_some_and(|lean| lean.length() < SNEAK_LEAN) {
            Gait::Sneak
        } else {
            Gait::Walk
        };
        // A throw is aimed while its key is down, and leaves the hand when the key comes up.
        let buttons = [
            (controls.began(Action::Use), Buttons::USE),
            (controls.held(Action::Shoot), Buttons::SHOOT),
            (controls.ended(Action::Coin), Buttons::COIN),
            (controls.ended(Action::Smoke), Buttons::SMOKE),
            (controls.began(Action::Ping), Buttons::PING),
        ];
        Input {
            heading: movement.map(angle),
            gait,
            buttons: buttons.into_iter().filter(|(pressed, _)| *pressed).fold(Buttons::NONE, |all, (_, one)| all | one),
            range: Metres::new(self.aim.length().into()),
            ..self.idle()
        }
    }

    /// Standing still, as while a menu is open.
    pub fn idle(&self) -> Input {
        Input { aim: angle(self.aim), ..default() }
    }
}

fn angle(direction: Vec2) -> Angle {
    Angle::new(direction.to_angle().to_degrees().into())
}
