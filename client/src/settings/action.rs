//! What a player can do, and the keys and buttons that do it by default.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString};

use crate::platform::Platform;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, EnumIter, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Action {
    Up,
    Left,
    Down,
    Right,
    Run,
    Sneak,
    Use,
    Shoot,
    Coin,
    Smoke,
    Ping,
    Chat,
    Map,
    Debug,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "no key or mouse button has that name")]
pub enum Binding {
    Key(KeyCode),
    Mouse(MouseButton),
}

impl Action {
    /// What a thief can do besides moving.
    pub const OF_A_THIEF: [Self; 8] =
        [Self::Sneak, Self::Run, Self::Use, Self::Coin, Self::Smoke, Self::Shoot, Self::Ping, Self::Map];

    /// Its name on the controls page, its default keys, and its gamepad button.
    #[rustfmt::skip]
    const fn row(self) -> (&'static str, &'static [Binding], &'static [GamepadButton]) {
        use Binding::{Key, Mouse};
        use GamepadButton as Pad;
        use KeyCode::*;

        match self {
            Self::Up    => ("Move up",      &[Key(KeyW), Key(ArrowUp)],        &[Pad::DPadUp]),
            Self::Left  => ("Move left",    &[Key(KeyA), Key(ArrowLeft)],      &[Pad::DPadLeft]),
            Self::Down  => ("Move down",    &[Key(KeyS), Key(ArrowDown)],      &[Pad::DPadDown]),
            Self::Right => ("Move right",   &[Key(KeyD), Key(ArrowRight)],     &[Pad::DPadRight]),
            Self::Run   => ("Run",          &[Key(ShiftLeft)],                 &[Pad::LeftTrigger2]),
            Self::Sneak => ("Sneak",        &[Key(ControlLeft), Key(KeyC)],    &[Pad::LeftTrigger]),
            Self::Use   => ("Use",          &[Key(KeyE)],                      &[Pad::South]),
            Self::Shoot => ("Shoot",        &[Mouse(MouseButton::Left)],       &[Pad::RightTrigger2]),
            Self::Coin  => ("Throw a coin", &[Key(KeyQ)],                      &[Pad::West]),
            Self::Smoke => ("Throw smoke",  &[Key(KeyF)],                      &[Pad::North]),
            Self::Ping  => ("Ping",         &[Key(KeyR), Mouse(MouseButton::Middle)], &[Pad::RightTrigger]),
            Self::Chat  => ("Chat",         &[Key(Enter)],                     &[Pad::RightThumb]),
            Self::Map   => ("Map",          &[Key(Tab)],                       &[Pad::Select]),
            Self::Debug => ("Debug view",   &[Key(F3)],                        &[]),
        }
    }

    pub const fn title(self) -> &'static str {
        self.row().0
    }

    /// On a Mac, Ctrl with an arrow changes desktop, and F3 opens Mission Control.
    pub(super) const fn default_keys(self, platform: Platform) -> &'static [Binding] {
        use Binding::Key;

        match (platform, self) {
            (Platform::Mac, Self::Sneak) => &[Key(KeyCode::KeyC), Key(KeyCode::Space)],
            (Platform::Mac, Self::Debug) => &[Key(KeyCode::Backquote), Key(KeyCode::F3)],
            _ => self.row().1,
        }
    }

    pub(super) const fn default_buttons(self) -> &'static [GamepadButton] {
        self.row().2
    }
}
