//! The keyboard, the mouse and gamepads, read as [`Action`]s.

mod device;
mod steering;

use bevy::ecs::system::SystemParam;
use bevy::input::InputSystems;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
pub use device::{Device, Pads};
pub use steering::Steering;

use crate::settings::{Action, Binding, Settings};

pub fn plugin(app: &mut App) {
    app.add_plugins(device::plugin).add_systems(PreUpdate, learn_legends.after(InputSystems));
}

#[derive(SystemParam)]
pub struct Controls<'w, 's> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    mouse: Res<'w, ButtonInput<MouseButton>>,
    pads: Pads<'w, 's>,
    settings: Res<'w, Settings>,
    device: Res<'w, Device>,
}

#[derive(Clone, Copy)]
enum Stroke {
    Began,
    Held,
    Ended,
}

impl Stroke {
    fn of<T: Copy + Eq + std::hash::Hash + Send + Sync>(self, buttons: &ButtonInput<T>, button: T) -> bool {
        match self {
            Self::Began => buttons.just_pressed(button),
            // A tap that begins and ends within one frame still counts.
            Self::Held => buttons.pressed(button) || buttons.just_pressed(button),
            Self::Ended => buttons.just_released(button),
        }
    }
}

impl Controls<'_, '_> {
    fn is(&self, action: Action, stroke: Stroke) -> bool {
        let on_desk = self.settings.controls.of(action).iter().any(|binding| match *binding {
            Binding::Key(key) => stroke.of(&self.keys, key),
            Binding::Mouse(button) => stroke.of(&self.mouse, button),
        });
        let on_pad = |button: &GamepadButton| self.pads.iter().any(|pad| stroke.of(pad.digital(), *button));
        on_desk || self.settings.controls.on_pad(action).iter().any(on_pad)
    }

    pub fn began(&self, action: Action) -> bool {
        self.is(action, Stroke::Began)
    }

    pub fn held(&self, action: Action) -> bool {
        self.is(action, Stroke::Held)
    }

    pub fn ended(&self, action: Action) -> bool {
        self.is(action, Stroke::Ended)
    }

    /// For the few buttons that cannot be rebound.
    pub fn hotkey(&self, key: KeyCode, button: Option<GamepadButton>) -> bool {
        self.keys.just_pressed(key) || self.pads.iter().any(|pad| pad.any_just_pressed(button))
    }

    /// Where the movement keys point, with y down.
    pub fn arrows(&self) -> Vec2 {
        let axis = |less, more| f32::from(self.held(more)) - f32::from(self.held(less));
        Vec2::new(axis(Action::Left, Action::Right), axis(Action::Up, Action::Down))
    }

    /// How one of the sticks leans, with y down.
    pub fn stick(&self, which: fn(&Gamepad) -> Vec2) -> Option<Vec2> {
        self.pads.stick(which).map(|lean| Vec2::new(lean.x, -lean.y))
    }

    pub fn device(&self) -> Device {
        *self.device
    }

    /// What is written on the key or button for this action, on the device in use.
    pub fn legend(&self, action: Action) -> String {
        let bindings = &self.settings.controls;
        let on_pad = bindings.pad_legend(action).filter(|_| self.device() == Device::Gamepad);
        on_pad.or_else(|| Some(bindings.legend(*bindings.of(action).first()?))).unwrap_or_default()
    }

    pub fn movement_legend(&self) -> String {
        let keys = [Action::Up, Action::Left, Action::Down, Action::Right].map(|action| self.legend(action));
        self.device().pick(&keys.join(" "), "Left stick").to_owned()
    }

    /// The player's own keys for what a level's text calls `{use}`, `{move}` and so on.
    pub fn legend_of(&self, name: &str) -> Option<String> {
        if name == "move" { Some(self.movement_legend()) } else { name.parse().ok().map(|action| self.legend(action)) }
    }
}

fn learn_legends(mut presses: MessageReader<KeyboardInput>, mut settings: ResMut<Settings>) {
    for press in presses.read() {
        if let Key::Character(typed) = &press.logical_key
            && typed.chars().all(char::is_alphabetic)
        {
            settings.controls.learn(press.key_code, typed);
        }
    }
}
