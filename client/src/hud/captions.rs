//! Bottom right: important sounds in words, each with an arrow to where it came from.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;

use super::MARGIN;
use crate::feed::Feed;
use crate::screens::{Route, Screen};
use crate::settings::Settings;
use crate::sound::Heard;
use crate::ui::*;
use crate::world::palette::{GOLD, PAPER};

const SECONDS: f32 = 2.5;
/// A sound within this many metres is at the player's own hands, and needs no caption.
const AT_HAND: f32 = 1.5;

pub(super) fn draw(
    mut ui: ResMut<Ui>,
    mut sounds: MessageReader<Heard>,
    settings: Res<Settings>,
    route: Res<Route>,
    time: Res<Time<Real>>,
    mut captions: Local<Feed<(&'static str, &'static str), 4>>,
) {
    captions.age(&time);
    for heard in sounds.read() {
        if let Some(caption) = heard.cue.caption().zip(arrow(heard.offset)) {
            captions.retain(|(words, _)| *words != caption.0);
            captions.push(caption);
        }
    }
    if !settings.captions || !route.watches_match() {
        return;
    }
    let bottom = if route.shows(Screen::Viewer) { px(132) } else { MARGIN };
    ui.nest(column().pinned(UiRect { right: MARGIN, bottom, ..UiRect::AUTO }).gap(3.0).align(AlignItems::End), |ui| {
        for ((words, arrow), opacity) in captions.fresh(SECONDS) {
            ui.nest(plate(Color::NONE).pad(9.0, 3.0).gap(8.0).faded(opacity), |ui| {
                ui.put(note(*words).one_line().colour(PAPER).faded(opacity));
                ui.put(strong(*arrow, 16.0).colour(GOLD).faded(opacity));
            });
        }
    });
}

fn arrow(offset: Vec2) -> Option<&'static str> {
    let eighth = (offset.to_angle() / FRAC_PI_4).round().rem_euclid(8.0) as usize;
    match offset.length() {
        0.0 => Some("•"),
        ..AT_HAND => None,
        _ => Some(["→", "↘", "↓", "↙", "←", "↖", "↑", "↗"][eighth]),
    }
}
