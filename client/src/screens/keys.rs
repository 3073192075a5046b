//! The list of controls, where keys and buttons are rebound.

use bevy::prelude::*;
use strum::IntoEnumIterator;

use super::sheet::{Pages, bay};
use crate::common::Screen;
use crate::controls::Pads;
use crate::settings::{Action, Binding, Settings};
use crate::ui::*;
use crate::world::palette::GOLD;

const RESERVED: [KeyCode; 2] = [KeyCode::Escape, KeyCode::F11];
const RESERVED_ON_PAD: [GamepadButton; 2] = [GamepadButton::East, GamepadButton::Start];

pub fn draw(
    mut pages: Pages,
    mut settings: ResMut<Settings>,
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    pads: Pads,
    mut rebinding: Local<Option<Action>>,
) {
    let bindings = &mut settings.controls;
    // The end of a match may have taken the page away while it waited for a key.
    if pages.is_opening(Screen::Keys) {
        *rebinding = None;
    }
    if let Some(action) = *rebinding {
        let key = keys.get_just_pressed().find(|key| !RESERVED.contains(key)).map(|key| Binding::Key(*key));
        let pressed = key.or(mouse.get_just_pressed().next().map(|button| Binding::Mouse(*button)));
        pressed.inspect(|binding| bindings.rebind(action, *binding));
        let button = pads.iter().flat_map(Gamepad::get_just_pressed).next().copied();
        if let Some(button) = button.filter(|button| !RESERVED_ON_PAD.contains(button)) {
            bindings.rebind_on_pad(action, button);
        }
        rebinding.take_if(|_| pressed.is_some() || button.is_some() || keys.just_pressed(KeyCode::Escape));
        // A page with no controls, so that the key does nothing else.
        return pages.paper(Screen::Keys, |ui, _| {
            ui.nest(column().grow().centred().gap(12.0), |ui| {
                ui.put(title(action.title(), 36.0).colour(GOLD));
                ui.put(body("Press the key or button that you want for it."));
            });
        });
    }

    let actions: Vec<_> = Action::iter().collect();
    pages.menu(Screen::Keys, "Controls", |ui, _| {
        for (side, actions) in actions.chunks(actions.len().div_ceil(2)).enumerate() {
            ui.nest(bay().grow().gap(4.0), |ui| {
                ui.nest(row().height(24.0).pad(14.0, 0.0).gap(10.0).justify(JustifyContent::End), |ui| {
                    ui.put(label("Keyboard", 11.0));
                    ui.nest(row().width(84.0).justify(JustifyContent::End), |ui| ui.put(label("Gamepad", 11.0)));
                });
                for &action in actions {
                    let it = ui.setting(action.title(), ControlKind::Button, |ui, _| {
                        bindings.of(action).iter().for_each(|binding| ui.keycap(&bindings.legend(*binding)));
                        let on_pad = note(bindings.pad_legend(action).unwrap_or("–".into())).one_line();
                        ui.nest(row().width(84.0).justify(JustifyContent::End), |ui| ui.put(on_pad));
                    });
                    if it.pressed {
                        *rebinding = Some(action);
                    }
                }
                ui.put(spring());
                if side == 0 {
                    ui.put(note("Choose a line to give it another key or button."));
                } else if ui.button("Restore the defaults") {
                    bindings.reset();
                }
            });
        }
    });
}
