//! A keyboard on the screen, which a gamepad opens on a text field.

use bevy::prelude::*;

use super::*;
use crate::world::palette::{GOLD, INK, PANEL, PAPER};

/// Each row as it is, and with Shift. Between them they spell any invite.
const ROWS: [(&str, &str); 4] = [
    ("1234567890", "!?&=%[]_+@"),
    ("qwertyuiop", "QWERTYUIOP"),
    ("asdfghjkl-", "ASDFGHJKL'"),
    ("zxcvbnm.:/", "ZXCVBNM,()"),
];
/// The control that has the focus as it opens.
pub(super) const HOME_KEY: &str = "Key g";
const KEY: f32 = 44.0;
const GAP: f32 = 4.0;

/// While it is open, its keys are the only controls.
pub(super) struct Keypad {
    pub field: String,
    pub shifted: bool,
}

impl Ui {
    /// Draws it over the page, if it is open on this field. Gives whether its Enter was pressed.
    pub(super) fn keypad(&mut self, field: &str, value: &mut String, limit: usize) -> bool {
        let Some(keypad) = self.focus.keypad.as_ref().filter(|keypad| keypad.field == field) else { return false };
        let mut shifted = keypad.shifted;
        let page = std::mem::take(&mut self.described);
        let entered = self.nest(column().inset(0.0).centred().fill(INK.with_alpha(0.8)), |ui| {
            ui.nest(panel().pad(20.0, 16.0).gap(GAP).width(10.0 * (KEY + GAP) + 38.0), |ui| {
                ui.heading(field);
                // A long line runs off to the left, so that its end shows and the keys stay where they are.
                let line =
                    body(format!("{value}▏")).one_line().with(|node| (node.flex_grow, node.flex_shrink) = (1.0, 0.0));
                ui.nest(row().height(36.0).justify(JustifyContent::FlexEnd).clipped(), |ui| ui.put(line));
                let entered = keys(ui, value, limit, &mut shifted);
                ui.nest(row().height(34.0).gap(20.0), |ui| {
                    ui.key_hint("A", "Type");
                    ui.key_hint("B", "Close");
                });
                entered
            })
        });
        self.overlay = std::mem::replace(&mut self.described, page);
        self.focus.keypad = Some(Keypad { field: field.to_owned(), shifted });
        if entered {
            self.focus.close_keypad();
        }
        entered
    }
}

fn keys(ui: &mut Ui, value: &mut String, limit: usize, shifted: &mut bool) -> bool {
    let mut typed = None;
    for (plain, upper) in ROWS {
        ui.nest(row().gap(GAP), |ui| {
            for (name, letter) in plain.chars().zip(if *shifted { upper } else { plain }.chars()) {
                if key(ui, &name.to_string(), &letter.to_string(), 1.0) {
                    typed = Some(letter);
                }
            }
        });
    }
    let wide = [("Shift", 2.0), ("Space", 4.0), ("Delete", 2.0), ("Enter", 2.0)];
    let [shift, space, delete, enter] =
        ui.nest(row().gap(GAP), |ui| wide.map(|(name, width)| key(ui, name, name, width)));
    *shifted ^= shift;
    if delete {
        value.pop();
    } else if value.chars().count() < limit {
        value.extend(typed.or(space.then_some(' ')));
    }
    enter
}

/// `width` is in plain keys.
fn key(ui: &mut Ui, name: &str, legend: &str, width: f32) -> bool {
    let name = format!("Key {name}");
    let it = ui.poll(&name);
    let (fill, ink) = if it.focused { (GOLD, INK) } else { (PANEL, PAPER) };
    let cap = row().centred().width(width * (KEY + GAP) - GAP).height(KEY).rounded(4.0).fill(fill);
    ui.nest(cap.control(&name, ControlKind::Key), |ui| ui.put(strong(legend, 18.0).colour(ink).one_line()));
    it.pressed
}
