//! The controls and ornaments that screens are made of.

use std::ops::RangeInclusive;

use bevy::prelude::*;

use super::element::Content;
use super::*;
use crate::controls::Controls;
use crate::settings::Action;
use crate::world::palette::{CHALK, GOLD, INK, PANEL, PAPER};

/// Of a field, and of a line of a list that has room to spare.
pub const ROW_HEIGHT: f32 = 46.0;
/// Of a line of a crowded list.
const LEAST_HEIGHT: f32 = 28.0;

fn strip() -> Element {
    row().height(ROW_HEIGHT).clipped().with(|node| (node.flex_shrink, node.min_height) = (1.0, px(LEAST_HEIGHT)))
}

impl Ui {
    /// Gives whether it was pressed.
    pub fn button(&mut self, name: &str) -> bool {
        self.button_as(name, name, 40.0)
    }

    /// A button of some height whose words are not its name, as in a list where many say the same.
    pub fn button_as(&mut self, name: &str, words: &str, height: f32) -> bool {
        let it = self.poll(name);
        let (fill, edge, ink) = if it.focused { (GOLD, GOLD, INK) } else { (PANEL, CHALK.with_alpha(0.35), PAPER) };
        let frame = row().centred().height(height).pad(height * 0.42, 0.0).fill(fill).outline(edge);
        self.nest(frame.control(name, ControlKind::Button), |ui| ui.put(label(words, 5.0 + height / 4.4).colour(ink)));
        it.pressed
    }

    /// A line of a main menu.
    pub fn menu_item(&mut self, name: &str) -> Response {
        let it = self.poll(name);
        let (fill, ink) = if it.focused { (GOLD, INK) } else { (Color::NONE, PAPER) };
        self.nest(row().height(42.0).pad(16.0, 0.0).fill(fill).control(name, ControlKind::Button), |ui| {
            ui.put(label(name, 20.0).colour(ink));
            ui.put(spring());
            ui.put(strong("▸", 20.0).colour(if it.focused { INK } else { Color::NONE }));
        });
        it
    }

    /// A line of a list, which is lit while it has the focus.
    pub fn line(&mut self, name: &str, kind: ControlKind, inside: impl FnOnce(&mut Self, Response)) -> Response {
        let it = self.poll(name);
        let (fill, edge) = if it.focused { (PANEL, GOLD) } else { (INK.with_alpha(0.6), CHALK.with_alpha(0.12)) };
        let frame = strip().pad(14.0, 0.0).gap(10.0);
        self.nest(frame.fill(fill).edged(UiRect::left(px(3)), edge).control(name, kind), |ui| inside(ui, it));
        it
    }

    /// A line with its name on the left and a value on the right.
    pub fn setting(&mut self, name: &str, kind: ControlKind, value: impl FnOnce(&mut Self, Response)) -> Response {
        self.line(name, kind, |ui, it| {
            ui.put(body(name).one_line().colour(if it.focused { GOLD } else { PAPER }));
            ui.put(spring());
            value(ui, it);
        })
    }

    pub fn switch(&mut self, name: &str, on: &mut bool) {
        let it = self.setting(name, ControlKind::Button, |ui, _| {
            let (word, side, colour) =
                if *on { ("On", JustifyContent::End, GOLD) } else { ("Off", JustifyContent::Start, CHALK) };
            ui.put(label(word, 12.0).colour(colour));
            let track = row().width(38.0).height(20.0).pad(3.0, 0.0).rounded(10.0).outline(colour).justify(side);
            ui.nest(track, |ui| ui.put(row().square(12.0).rounded(6.0).fill(colour)));
        });
        *on ^= it.pressed;
    }

    /// Steps a number through a range, by left and right or by its two arrows.
    pub fn dial(&mut self, name: &str, value: &mut i32, range: RangeInclusive<i32>, shown: impl FnOnce(&mut Self)) {
        let it = self.line(name, ControlKind::Dial, |ui, it| {
            let arrow = |glyph, live| strong(glyph, 18.0).colour(if live { GOLD } else { CHALK.with_alpha(0.15) });
            ui.put(body(name).one_line().colour(if it.focused { GOLD } else { PAPER }).grow());
            ui.nest(row().grow().justify(JustifyContent::SpaceBetween), |ui| {
                ui.put(arrow("◂", *value > *range.start()));
                shown(ui);
                ui.put(arrow("▸", *value < *range.end()));
            });
        });
        let step = match it.grip {
            _ if !it.pressed => it.step,
            Some(..0.45) => 0,
            Some(..0.74) => -1,
            _ => 1,
        };
        *value = (*value + step).clamp(*range.start(), *range.end());
    }

    /// A row of `all` bars, of which `lit` are.
    pub fn bars(&mut self, lit: i32, all: i32) {
        self.nest(row().gap(3.0), |ui| {
            for bar in 0..all {
                ui.put(row().width(8.0).height(14.0).fill(if bar < lit { GOLD } else { CHALK.with_alpha(0.12) }));
            }
        });
    }

    /// One line of text to edit, of at most `limit` characters. Gives whether Enter was pressed in it.
    pub fn field(&mut self, name: &str, value: &mut String, limit: usize, placeholder: &str) -> bool {
        let it = self.poll(name);
        let shown = self.controls().iter().find(|control| control.name == name);
        if let Some(typed) = shown.and_then(|control| control.typed.as_ref()) {
            value.clone_from(typed);
        }
        let entered = self.keypad(name, value, limit);
        let content = Content::Field { name: name.to_owned(), value: value.clone(), limit };
        let edge = if it.focused { GOLD } else { CHALK.with_alpha(0.35) };
        let frame = strip().pad(12.0, 0.0).fill(INK).outline(edge);
        self.nest(frame.control(name, ControlKind::Field), |ui| {
            ui.put(Element { content, ..default() }.grow());
            if value.is_empty() {
                let hint = body(placeholder).one_line().colour(CHALK.with_alpha(0.35));
                ui.put(hint.pinned(UiRect { left: px(15), ..UiRect::AUTO }));
            }
        });
        it.pressed || entered
    }

    /// A key or a button, as it looks on the device.
    pub fn keycap(&mut self, legend: &str) {
        let cap = row().centred().height(22.0).pad(6.0, 0.0).rounded(4.0).fill(PAPER);
        self.nest(cap.with(|node| node.min_width = px(22)), |ui| ui.put(strong(legend, 12.0).colour(INK).one_line()));
    }

    /// A key, and what it does.
    pub fn key_hint(&mut self, legend: &str, does: &str) {
        self.nest(row().gap(7.0), |ui| {
            ui.keycap(legend);
            ui.put(note(does).one_line());
        });
    }

    /// The keys for moving and for some actions, in three columns.
    pub fn key_list(&mut self, actions: impl IntoIterator<Item = Action>, controls: &Controls) {
        let keys = actions.into_iter().map(|action| (controls.legend(action), action.title()));
        self.nest(row().wrapping().with(|node| node.row_gap = px(8)), |ui| {
            for (legend, does) in [(controls.movement_legend(), "Move")].into_iter().chain(keys) {
                ui.nest(row().with(|node| node.width = percent(33)), |ui| ui.key_hint(&legend, does));
            }
        });
    }

    /// A level's text, with a keycap in place of each `{action}`.
    pub fn prose(&mut self, text: &str, size: f32, colour: Color, controls: &Controls) {
        let plain = |words: &str| body(words).size(size).colour(colour);
        if !text.contains('{') {
            return self.put(plain(text));
        }
        self.nest(row().wrapping().with(|node| node.column_gap = px(size * 0.3)), |ui| {
            for word in text.split_whitespace() {
                let braced = word.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
                match braced.and_then(|(before, (name, after))| Some((before, controls.legend_of(name)?, after))) {
                    Some((before, legend, after)) => ui.nest(row().gap(1.0), |ui| {
                        ui.put(plain(before));
                        ui.keycap(&legend);
                        ui.put(plain(after));
                    }),
                    None => ui.put(plain(word)),
                }
            }
        });
    }

    /// The name of a part of a page, ruled off.
    pub fn heading(&mut self, words: &str) {
        self.nest(row().gap(12.0).height(24.0), |ui| {
            ui.put(label(words, 12.0));
            ui.put(rule().grow());
        });
    }

    /// Shows `size` items of a longer list, with a dial to turn to the others.
    pub fn paged<T>(&mut self, items: &[T], size: usize, page: &mut i32, mut each: impl FnMut(&mut Self, &T)) {
        let last = (items.len().saturating_sub(1) / size) as i32;
        *page = (*page).min(last);
        items.iter().skip(*page as usize * size).take(size).for_each(|item| each(self, item));
        if last > 0 {
            let position = format!("{} of {}", *page + 1, last + 1);
            self.dial("Page", page, 0..=last, |ui| ui.put(body(position).one_line()));
        }
    }
}
