//! Which key or button does what. Keys go by position, so WASD is ZQSD on an AZERTY keyboard.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoEnumIterator};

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
        use {GamepadButton as Pad, KeyCode::*};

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
            Self::Ping  => ("Ping",         &[Mouse(MouseButton::Middle)],     &[Pad::RightTrigger]),
            Self::Chat  => ("Chat",         &[Key(Enter)],                     &[Pad::RightThumb]),
            Self::Map   => ("Map",          &[Key(Tab)],                       &[Pad::Select]),
            Self::Debug => ("Debug view",   &[Key(F3)],                        &[]),
        }
    }

    pub const fn title(self) -> &'static str {
        self.row().0
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bindings {
    /// Only those that the player changed.
    keys: BTreeMap<Action, Vec<Binding>>,
    buttons: BTreeMap<Action, Vec<GamepadButton>>,
    /// What this keyboard prints on a key, where a QWERTY one prints something else.
    legends: BTreeMap<KeyCode, String>,
}

impl Bindings {
    pub fn of(&self, action: Action) -> &[Binding] {
        bound(&self.keys, |action| action.row().1, action)
    }

    pub fn on_pad(&self, action: Action) -> &[GamepadButton] {
        bound(&self.buttons, |action| action.row().2, action)
    }

    pub fn rebind(&mut self, action: Action, binding: Binding) {
        rebind(&mut self.keys, |action| action.row().1, action, binding);
    }

    /// An action with no button gets none, since it would have none to give in exchange.
    pub fn rebind_on_pad(&mut self, action: Action, button: GamepadButton) {
        if !self.on_pad(action).is_empty() {
            rebind(&mut self.buttons, |action| action.row().2, action, button);
        }
    }

    pub fn reset(&mut self) {
        self.keys.clear();
        self.buttons.clear();
    }

    /// Notes the letter that a key turned out to type.
    pub fn learn(&mut self, key: KeyCode, typed: &str) {
        match typed.to_uppercase() {
            legend if legend == qwerty_legend(key) => self.legends.remove(&key),
            legend => self.legends.insert(key, legend),
        };
    }

    pub fn legend(&self, binding: Binding) -> String {
        match binding {
            Binding::Key(key) => self.legends.get(&key).cloned().unwrap_or_else(|| qwerty_legend(key)),
            Binding::Mouse(MouseButton::Other(number)) => format!("Mouse {number}"),
            Binding::Mouse(button) => format!("{button:?} click"),
        }
    }

    /// What is written on an action's gamepad button.
    pub fn pad_legend(&self, action: Action) -> Option<String> {
        let legend = match self.on_pad(action).first()? {
            GamepadButton::South => "A",
            GamepadButton::West => "X",
            GamepadButton::North => "Y",
            GamepadButton::LeftTrigger => "LB",
            GamepadButton::RightTrigger => "RB",
            GamepadButton::LeftTrigger2 => "LT",
            GamepadButton::RightTrigger2 => "RT",
            GamepadButton::LeftThumb => "LS",
            GamepadButton::RightThumb => "RS",
            GamepadButton::Select => "View",
            GamepadButton::DPadUp => "✚ ↑",
            GamepadButton::DPadDown => "✚ ↓",
            GamepadButton::DPadLeft => "✚ ←",
            GamepadButton::DPadRight => "✚ →",
            other => &format!("{other:?}"),
        };
        Some(legend.to_owned())
    }
}

type Defaults<T> = fn(Action) -> &'static [T];

fn bound<T>(changed: &BTreeMap<Action, Vec<T>>, defaults: Defaults<T>, action: Action) -> &[T] {
    changed.get(&action).map_or(defaults(action), Vec::as_slice)
}

/// No key does two things, and no action is left without one: whichever had this key gets the old one.
fn rebind<T: Copy + PartialEq>(changed: &mut BTreeMap<Action, Vec<T>>, defaults: Defaults<T>, action: Action, key: T) {
    let of = |action| bound(changed, defaults, action);
    if let Some(rival) = Action::iter().find(|other| *other != action && of(*other).contains(&key)) {
        let kept: Vec<_> = of(rival).iter().copied().filter(|kept| *kept != key).collect();
        changed.insert(rival, if kept.is_empty() { of(action).to_vec() } else { kept });
    }
    changed.insert(action, vec![key]);
}

fn qwerty_legend(key: KeyCode) -> String {
    let legend = match key {
        KeyCode::ShiftLeft => "Shift",
        KeyCode::ShiftRight => "Right Shift",
        KeyCode::ControlLeft => "Ctrl",
        KeyCode::ControlRight => "Right Ctrl",
        KeyCode::AltLeft => "Alt",
        KeyCode::AltRight => "Right Alt",
        KeyCode::ArrowUp => "↑",
        KeyCode::ArrowDown => "↓",
        KeyCode::ArrowLeft => "←",
        KeyCode::ArrowRight => "→",
        _ => &format!("{key:?}"),
    };
    legend.trim_start_matches("Key").trim_start_matches("Digit").to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn taking_a_key_leaves_no_action_without_one_and_no_key_with_two() {
        let all_keys: Vec<_> = Action::iter().flat_map(|action| action.row().1).copied().collect();
        let mut bindings = Bindings::default();
        for (action, key) in Action::iter().cycle().zip(all_keys.iter().rev().cycle()).take(200) {
            bindings.rebind(action, *key);
            assert_eq!(bindings.of(action), [*key]);
            assert!(Action::iter().all(|action| !bindings.of(action).is_empty()));
            assert!(
                all_keys
                    .iter()
                    .all(|key| Action::iter().filter(|action| bindings.of(*action).contains(key)).count() < 2)
            );
        }
    }

    #[test]
    fn a_key_is_named_for_the_letter_that_it_types() {
        let mut bindings = Bindings::default();
        bindings.learn(KeyCode::KeyW, "z");
        assert_eq!(bindings.legend(bindings.of(Action::Up)[0]), "Z");
        bindings.learn(KeyCode::KeyW, "w");
        assert_eq!(bindings, Bindings::default());
    }
}
