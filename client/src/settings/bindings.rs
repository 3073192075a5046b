//! Which key or button does what. Keys go by position, so WASD is ZQSD on an AZERTY keyboard.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

use super::{Action, Binding};
use crate::platform::Platform;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bindings {
    /// Only those that the player changed.
    keys: BTreeMap<Action, Vec<Binding>>,
    buttons: BTreeMap<Action, Vec<GamepadButton>>,
    /// What this keyboard prints on a key, where a QWERTY one prints something else.
    legends: BTreeMap<KeyCode, String>,
    #[serde(skip)]
    platform: Platform,
}

impl Bindings {
    pub fn of(&self, action: Action) -> Vec<Binding> {
        bound(&self.keys, &default_keys(self.platform), action)
    }

    pub fn on_pad(&self, action: Action) -> Vec<GamepadButton> {
        bound(&self.buttons, &Action::default_buttons, action)
    }

    pub fn rebind(&mut self, action: Action, binding: Binding) {
        assign(&mut self.keys, &default_keys(self.platform), action, vec![binding]);
    }

    /// An action with no button gets none, since it would have none to give in exchange.
    pub fn rebind_on_pad(&mut self, action: Action, button: GamepadButton) {
        if !self.on_pad(action).is_empty() {
            assign(&mut self.buttons, &Action::default_buttons, action, vec![button]);
        }
    }

    /// Takes the keys and buttons of `stored`, and rebinds on top of them whatever differs between `before` and `now`.
    pub fn rebase(&mut self, stored: &Self, before: &Self, now: &Self) {
        self.keys = rebased(&stored.keys, &before.keys, &now.keys, &default_keys(self.platform));
        self.buttons = rebased(&stored.buttons, &before.buttons, &now.buttons, &Action::default_buttons);
    }

    /// A trackpad has no middle button, so where ping is on the mouse alone, this adds a key that is free.
    pub fn give_ping_a_key(&mut self) {
        use KeyCode::*;

        let mut bindings = self.of(Action::Ping);
        if bindings.iter().any(|binding| matches!(binding, Binding::Key(_))) {
            return;
        }
        let is_free = |key: &Binding| Action::iter().all(|action| !self.of(action).contains(key));
        let candidates = [KeyR, KeyG, KeyX, KeyZ, KeyV, KeyT, KeyB, KeyH, KeyY, KeyN, KeyU, KeyJ, KeyM, KeyP];
        bindings.extend(candidates.map(Binding::Key).into_iter().find(is_free));
        self.keys.insert(Action::Ping, bindings);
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

/// The keys or the buttons of those actions that the player changed.
type Changed<T> = BTreeMap<Action, Vec<T>>;
type Defaults<T> = dyn Fn(Action) -> &'static [T];

fn default_keys(platform: Platform) -> impl Fn(Action) -> &'static [Binding] {
    move |action| action.default_keys(platform)
}

/// A default key that the player gave to another action is left to that one, unless it is this action's last.
fn bound<T: Copy + PartialEq + 'static>(changed: &Changed<T>, defaults: &Defaults<T>, action: Action) -> Vec<T> {
    if let Some(keys) = changed.get(&action) {
        return keys.clone();
    }
    let is_free = |key: &T| changed.values().all(|keys| !keys.contains(key));
    let free: Vec<_> = defaults(action).iter().copied().filter(is_free).collect();
    if free.is_empty() { defaults(action).to_vec() } else { free }
}

/// No key does two things, and no action is left without one: an action that loses its last key gets a freed one.
fn assign<T: Copy + PartialEq + 'static>(
    changed: &mut Changed<T>,
    defaults: &Defaults<T>,
    action: Action,
    keys: Vec<T>,
) {
    let without_keys = |old: &[T]| -> Vec<T> { old.iter().copied().filter(|key| !keys.contains(key)).collect() };
    let mut freed = without_keys(&bound(changed, defaults, action));
    for rival in Action::iter().filter(|rival| *rival != action) {
        let old = bound(changed, defaults, rival);
        let kept = without_keys(&old);
        if kept != old {
            changed.insert(rival, if kept.is_empty() { std::mem::take(&mut freed) } else { kept });
        }
    }
    changed.insert(action, keys);
}

fn rebased<T: Copy + PartialEq + 'static>(
    stored: &Changed<T>,
    before: &Changed<T>,
    now: &Changed<T>,
    defaults: &Defaults<T>,
) -> Changed<T> {
    if stored == before {
        return now.clone();
    }
    let mut merged = stored.clone();
    for action in Action::iter().filter(|action| before.get(action) != now.get(action)) {
        assign(&mut merged, defaults, action, bound(now, defaults, action));
    }
    merged.retain(|action, keys| now.contains_key(action) || keys != defaults(*action));
    merged
}

fn qwerty_legend(key: KeyCode) -> String {
    let legend = match key {
        KeyCode::ShiftLeft => "Shift",
        KeyCode::ShiftRight => "Right Shift",
        KeyCode::ControlLeft => "Ctrl",
        KeyCode::ControlRight => "Right Ctrl",
        KeyCode::AltLeft => "Alt",
        KeyCode::AltRight => "Right Alt",
        KeyCode::Backquote => "`",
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
        let mut bindings = Bindings::default();
        let all_keys: Vec<_> = Action::iter().flat_map(|action| bindings.of(action)).collect();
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
    fn on_a_mac_every_action_has_a_key_that_the_system_leaves_alone() {
        use KeyCode::*;

        let mac = Bindings { platform: Platform::Mac, ..default() };
        let needs_more_than_a_laptop = [Binding::Key(F3), Binding::Key(F11), Binding::Mouse(MouseButton::Middle)];
        for action in Action::iter() {
            assert!(!mac.of(action).contains(&Binding::Key(ControlLeft)), "{action:?}");
            assert!(!needs_more_than_a_laptop.contains(&mac.of(action)[0]), "{action:?}");
            let is_shared = |key| Action::iter().any(|other| other != action && mac.of(other).contains(key));
            assert!(!mac.of(action).iter().any(is_shared), "{action:?}");
        }
    }

    #[test]
    fn a_default_key_yields_to_the_players_own_use_of_it() {
        let stored: Bindings = toml::from_str("keys.use = ['Space']").unwrap();
        assert_eq!(Bindings { platform: Platform::Mac, ..stored }.of(Action::Sneak), [Binding::Key(KeyCode::KeyC)]);
    }

    #[test]
    fn stored_bindings_get_a_free_key_for_ping() {
        for (stored, legends) in [
            ("", "R, Middle click"),
            ("keys.ping = ['Right']", "Right click, R"),
            ("keys.use = ['KeyR']", "Middle click, G"),
            ("keys.ping = ['KeyP']", "P"),
        ] {
            let mut bindings: Bindings = toml::from_str(stored).unwrap();
            bindings.give_ping_a_key();
            let ping: Vec<_> = bindings.of(Action::Ping).into_iter().map(|key| bindings.legend(key)).collect();
            assert_eq!(ping.join(", "), legends);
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
