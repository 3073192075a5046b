//! Turns keys and gamepads into the few things that one can ask of a menu.

use bevy::input::keyboard::KeyboardInput;
use bevy::math::CompassQuadrant;
use bevy::prelude::*;

use super::Ui;
use crate::controls::Pads;

/// Seconds before a held direction repeats, and between repeats.
const REPEAT: (f32, f32) = (0.45, 0.11);
/// How far a stick must lean to count as a direction.
const LEAN: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Intent {
    Move(CompassQuadrant),
    /// To the next control in order, or with -1 the one before.
    Cycle(isize),
    Accept,
    Back,
}

/// What is being held. A direction held over from play, as when a thief is caught running, does not repeat.
#[derive(Default)]
pub(super) struct Held {
    key_repeats: bool,
    lean: Option<CompassQuadrant>,
    /// Seconds until the lean repeats.
    wait: f32,
}

pub(super) fn read(
    mut ui: ResMut<Ui>,
    mut presses: MessageReader<KeyboardInput>,
    keys: Res<ButtonInput<KeyCode>>,
    pads: Pads,
    time: Res<Time<Real>>,
    mut held: Local<Held>,
) {
    use CompassQuadrant::*;

    let focus = &mut ui.focus;
    let typing = focus.is_typing();
    let letters = !focus.is_typing() && !focus.page_has_hotkeys;
    let in_menu = !focus.controls.is_empty();
    let backwards = keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]);
    for press in presses.read().filter(|press| press.state.is_pressed()) {
        if !press.repeat {
            held.key_repeats = in_menu;
        } else if !held.key_repeats || !focus.intents.is_empty() {
            continue;
        }
        focus.intents.push_back(match press.key_code {
            KeyCode::ArrowUp => Intent::Move(North),
            KeyCode::ArrowDown => Intent::Move(South),
            KeyCode::ArrowLeft if !typing => Intent::Move(West),
            KeyCode::ArrowRight if !typing => Intent::Move(East),
            KeyCode::KeyW if letters => Intent::Move(North),
            KeyCode::KeyS if letters => Intent::Move(South),
            KeyCode::KeyA if letters => Intent::Move(West),
            KeyCode::KeyD if letters => Intent::Move(East),
            KeyCode::Tab if !focus.page_has_hotkeys => Intent::Cycle(if backwards { -1 } else { 1 }),
            _ if press.repeat => continue,
            KeyCode::Enter | KeyCode::NumpadEnter => Intent::Accept,
            KeyCode::Space if !typing => Intent::Accept,
            KeyCode::Escape => Intent::Back,
            _ => continue,
        });
    }

    for pad in pads.iter() {
        focus.intents.extend(pad.just_pressed(GamepadButton::South).then_some(Intent::Accept));
        focus.intents.extend(pad.any_just_pressed([GamepadButton::East, GamepadButton::Start]).then_some(Intent::Back));
    }
    let lean = pads.iter().map(Gamepad::dpad).chain(pads.stick(Gamepad::left_stick)).find(|lean| lean.length() > LEAN);
    let direction = lean.and_then(|lean| Dir2::new(lean).ok()).map(CompassQuadrant::from);
    held.wait -= time.delta_secs();
    if direction != held.lean || held.wait <= 0.0 {
        held.wait = if direction == held.lean { REPEAT.1 } else { REPEAT.0 };
        held.lean = direction;
        focus.intents.extend(direction.map(Intent::Move));
    }
    if !in_menu {
        held.wait = f32::INFINITY;
    }
}
