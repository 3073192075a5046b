//! The keyboard, the mouse and gamepads, read as [`Action`]s.

mod bindings;
mod steering;

use bevy::ecs::system::SystemParam;
use bevy::input::InputSystems;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;

pub use bindings::{Action, Binding, Bindings};
pub use steering::Steering;

use crate::settings::Settings;

/// A stick that leans less than this is at rest.
const DEAD_ZONE: f32 = 0.25;

pub fn plugin(app: &mut App) {
    app.init_resource::<Device>().add_systems(PreUpdate, notice_device.after(InputSystems));
}

/// What the player touched last. It decides how they aim, and which buttons the screen names.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    #[default]
    Keyboard,
    Gamepad,
}

#[derive(SystemParam)]
pub struct Controls<'w, 's> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    mouse: Res<'w, ButtonInput<MouseButton>>,
    pads: Query<'w, 's, &'static Gamepad>,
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
        self.pads.iter().map(which).find(|lean| lean.length() > DEAD_ZONE).map(|lean| Vec2::new(lean.x, -lean.y))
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

impl Device {
    pub fn pick<'a>(self, keyboard: &'a str, gamepad: &'a str) -> &'a str {
        match self {
            Self::Keyboard => keyboard,
            Self::Gamepad => gamepad,
        }
    }
}

fn notice_device(
    mut presses: MessageReader<KeyboardInput>,
    mut pointing: MessageReader<CursorMoved>,
    pads: Query<&Gamepad>,
    mut device: ResMut<Device>,
    mut settings: ResMut<Settings>,
) {
    for press in presses.read() {
        *device = Device::Keyboard;
        match &press.logical_key {
            Key::Character(typed) if typed.chars().all(char::is_alphabetic) => {
                settings.controls.learn(press.key_code, typed)
            }
            _ => {}
        }
    }
    if pointing.read().count() > 0 {
        *device = Device::Keyboard;
    }
    let leans = |pad: &Gamepad| pad.left_stick().length().max(pad.right_stick().length()) > DEAD_ZONE;
    if pads.iter().any(|pad| leans(pad) || pad.get_just_pressed().next().is_some()) {
        *device = Device::Gamepad;
    }
}
