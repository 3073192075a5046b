//! Which control has the focus, and what is being done to it.

use std::collections::VecDeque;

use bevy::math::CompassQuadrant;
use bevy::prelude::*;

use super::Ui;
use super::intent::Intent;
use super::keypad::{HOME_KEY, Keypad};
use crate::controls::Device;
use crate::sound::{Cue, Heard};

/// How much farther a control counts for lying to one side of the way that the focus moves.
const DETOUR: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ControlKind {
    Button,
    /// Left and right change its value.
    Dial,
    Field,
    /// Of the keyboard on the screen.
    Key,
}

/// A control as it was last laid out.
#[derive(Clone, Debug)]
pub struct Control {
    pub name: String,
    /// In logical pixels of the window.
    pub area: Rect,
    pub(super) kind: ControlKind,
    /// What a field holds, if the player has just changed it.
    pub(super) typed: Option<String>,
}

/// What the player is doing to one control in this frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Response {
    pub focused: bool,
    pub pressed: bool,
    /// -1 for left and 1 for right, on a dial.
    pub step: i32,
    /// While the mouse holds it: how far across the cursor is, from 0 to 1.
    pub grip: Option<f32>,
}

#[derive(Default)]
pub(super) struct Focus {
    page: &'static str,
    pub page_has_hotkeys: bool,
    pub controls: Vec<Control>,
    pub name: Option<String>,
    /// Where the focus last was, so that it can pass to a neighbour when its control goes.
    place: Vec2,
    /// One is acted on in each frame, so that quick presses are not lost on a slow one.
    pub intents: VecDeque<Intent>,
    pub keypad: Option<Keypad>,
    response: Response,
    back: bool,
    cursor: Option<Vec2>,
}

impl Focus {
    pub fn turn_to(&mut self, page: &'static str) {
        if self.page != page {
            *self = Self { page, cursor: self.cursor, intents: std::mem::take(&mut self.intents), ..default() };
        }
    }

    fn current(&self) -> Option<&Control> {
        self.controls.iter().find(|control| Some(&control.name) == self.name.as_ref())
    }

    pub fn is_typing(&self) -> bool {
        self.current().is_some_and(|control| control.kind == ControlKind::Field)
    }

    pub fn close_keypad(&mut self) {
        self.name = self.keypad.take().map(|keypad| keypad.field);
    }

    fn nearest(&self, cost: impl Fn(Rect) -> Option<f32>) -> Option<String> {
        let costed = self.controls.iter().filter_map(|control| Some((cost(control.area)?, control)));
        costed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, control)| control.name.clone())
    }

    fn neighbour(&self, from: Rect, direction: CompassQuadrant) -> Option<String> {
        let along = Dir2::from(direction).as_vec2() * Vec2::new(1.0, -1.0);
        self.nearest(|to| {
            let apart = (to.min - from.max).max(from.min - to.max);
            let ahead = (to.center() - from.center()).dot(along) > 0.0 && apart.dot(along.abs()) > -2.0;
            ahead.then(|| apart.dot(along.abs()) + DETOUR * apart.dot(along.perp().abs()).max(0.0))
        })
    }

    fn obey(&mut self, intent: Intent, device: Device) {
        let Some(&Control { area, kind, .. }) = self.current() else { return };
        match intent {
            Intent::Accept if kind == ControlKind::Field && device == Device::Gamepad => {
                self.keypad = self.name.replace(HOME_KEY.to_owned()).map(|field| Keypad { field, shifted: false });
            }
            Intent::Back if kind == ControlKind::Key => self.close_keypad(),
            Intent::Accept => self.response.pressed = true,
            Intent::Back => self.back = true,
            Intent::Move(CompassQuadrant::West) if kind == ControlKind::Dial => self.response.step = -1,
            Intent::Move(CompassQuadrant::East) if kind == ControlKind::Dial => self.response.step = 1,
            Intent::Move(direction) => self.name = self.neighbour(area, direction).or(self.name.take()),
            Intent::Cycle(by) => {
                let index = self.controls.iter().position(|control| control.area == area).unwrap_or(0);
                let next = (index as isize + by).rem_euclid(self.controls.len() as isize);
                self.name = Some(self.controls[next as usize].name.clone());
            }
        }
    }

    fn point(&mut self, cursor: Vec2, mouse: &ButtonInput<MouseButton>, was_gripped: bool) {
        let moved = self.cursor.is_some_and(|last| last != cursor);
        let clicked = mouse.just_pressed(MouseButton::Left);
        let dragging = was_gripped && mouse.pressed(MouseButton::Left) && !clicked;
        let under = self.controls.iter().rfind(|control| control.area.contains(cursor));
        if let Some(control) = under.filter(|_| clicked || (moved && !dragging && !self.is_typing())) {
            self.response.pressed = clicked && control.kind != ControlKind::Field;
            self.name = Some(control.name.clone());
        }
        if let Some(area) = self.current().map(|control| control.area).filter(|_| dragging || self.response.pressed) {
            self.response.grip = Some(((cursor.x - area.min.x) / area.width()).clamp(0.0, 1.0));
        }
    }
}

pub(super) fn steer(
    mut ui: ResMut<Ui>,
    window: Single<&Window>,
    mouse: Res<ButtonInput<MouseButton>>,
    device: Res<Device>,
    typed: Query<&bevy::text::EditableText>,
    mut sounds: MessageWriter<Heard>,
) {
    let focus = &mut ui.focus;
    let last = std::mem::take(&mut focus.response);
    // After a press the page may change, and the next intent is meant for the new one.
    let page_is_turning = std::mem::take(&mut focus.back) || last.pressed;
    if focus.controls.is_empty() {
        focus.intents.clear();
        return;
    }
    if focus.current().is_none() {
        focus.name = focus.nearest(|area| Some(area.center().distance(focus.place)));
    }
    let before = focus.name.clone();

    if let Some(cursor) = window.cursor_position() {
        focus.point(cursor, &mouse, last.grip.is_some());
    }
    focus.cursor = window.cursor_position();
    // Enter must not overtake the letters that were typed in the same frame.
    let still_typing = typed.iter().any(|field| !field.pending_edits.is_empty());
    let busy = page_is_turning || still_typing || mouse.just_pressed(MouseButton::Left);
    if let Some(intent) = focus.intents.pop_front_if(|_| !busy) {
        focus.obey(intent, *device);
    }

    focus.place = focus.current().map_or(focus.place, |control| control.area.center());
    if focus.response.pressed || focus.back {
        sounds.write(Cue::Press.into());
    } else if focus.name != before || focus.response.step != 0 {
        sounds.write(Cue::Focus.into());
    }
}

impl Ui {
    /// What is being done to the control of this name. The first one asked about on a page starts with the focus.
    pub fn poll(&mut self, name: &str) -> Response {
        self.prefer(name);
        if self.focused() == Some(name) { Response { focused: true, ..self.focus.response } } else { default() }
    }

    /// Starts the page with the focus on this control.
    pub fn prefer(&mut self, name: &str) {
        self.focus.name.get_or_insert_with(|| name.to_owned());
    }

    /// Whether the player asked to leave the page.
    pub fn back(&self) -> bool {
        self.focus.back
    }

    /// Leaves Tab and the letter keys to this page.
    pub fn keep_hotkeys(&mut self) {
        self.focus.page_has_hotkeys = true;
    }

    pub fn page_name(&self) -> &'static str {
        self.focus.page
    }

    pub fn focused(&self) -> Option<&str> {
        self.focus.name.as_deref()
    }

    pub fn controls(&self) -> &[Control] {
        &self.focus.controls
    }

    pub fn is_over_control(&self, cursor: Vec2) -> bool {
        self.controls().iter().any(|control| control.area.contains(cursor))
    }
}
