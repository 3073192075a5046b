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
    const fn row(self) -> (&'static str, &'static [Binding], Option<GamepadButton>) {
        use Binding::{Key, Mouse};
        use {GamepadButton as Pad, KeyCode::*};

        match self {
            Self::Up    => ("Move up",      &[Key(KeyW), Key(ArrowUp)],        Some(Pad::DPadUp)),
            Self::Left  => ("Move left",    &[Key(KeyA), Key(ArrowLeft)],      Some(Pad::DPadLeft)),
            Self::Down  => ("Move down",    &[Key(KeyS), Key(ArrowDown)],      Some(Pad::DPadDown)),
            Self::Right => ("Move right",   &[Key(KeyD), Key(ArrowRight)],     Some(Pad::DPadRight)),
            Self::Run   => ("Run",          &[Key(ShiftLeft)],                 Some(Pad::LeftTrigger2)),
            Self::Sneak => ("Sneak",        &[Key(ControlLeft), Key(KeyC)],    Some(Pad::LeftTrigger)),
            Self::Use   => ("Use",          &[Key(KeyE)],                      Some(Pad::South)),
            Self::Shoot => ("Shoot",        &[Mouse(MouseButton::Left)],       Some(Pad::RightTrigger2)),
            Self::Coin  => ("Throw a coin", &[Key(KeyQ)],                      Some(Pad::West)),
            Self::Smoke => ("Throw smoke",  &[Key(KeyF)],                      Some(Pad::North)),
            Self::Ping  => ("Ping",         &[Mouse(MouseButton::Middle)],     Some(Pad::RightTrigger)),
            Self::Chat  => ("Chat",         &[Key(Enter)],                     None),
            Self::Map   => ("Map",          &[Key(Tab)],                       Some(Pad::Select)),
            Self::Debug => ("Debug view",   &[Key(F3)],                        None),
        }
    }

    pub const fn title(self) -> &'static str {
        self.row().0
    }

    pub const fn pad_button(self) -> Option<GamepadButton> {
        self.row().2
    }

    /// What is written on its gamepad button.
    pub fn pad_legend(self) -> Option<&'static str> {
        Some(match self.pad_button()? {
            GamepadButton::South => "A",
            GamepadButton::West => "X",
            GamepadButton::North => "Y",
            GamepadButton::LeftTrigger => "LB",
            GamepadButton::RightTrigger => "RB",
            GamepadButton::LeftTrigger2 => "LT",
            GamepadButton::RightTrigger2 => "RT",
            GamepadButton::Select => "View",
            _ => "Left stick",
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bindings {
    /// Only those that the player changed.
    keys: BTreeMap<Action, Vec<Binding>>,
    /// What this keyboard prints on a key, where a QWERTY one prints something else.
    legends: BTreeMap<KeyCode, String>,
}

impl Bindings {
    pub fn of(&self, action: Action) -> &[Binding] {
        self.keys.get(&action).map_or(action.row().1, Vec::as_slice)
    }

    /// No key does two things, and no action is left without one: whichever had this key gets the old one.
    pub fn rebind(&mut self, action: Action, binding: Binding) {
        if let Some(rival) = Action::iter().find(|other| *other != action && self.of(*other).contains(&binding)) {
            let kept: Vec<_> = self.of(rival).iter().copied().filter(|kept| *kept != binding).collect();
            self.keys.insert(rival, if kept.is_empty() { self.of(action).to_vec() } else { kept });
        }
        self.keys.insert(action, vec![binding]);
    }

    pub fn reset(&mut self) {
        self.keys.clear();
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
