//! Bottom right: alarms, and sounds whose cause is out of sight, in words and with an arrow to each.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use skulk_scene::point;
use skulk_shared::Sound;

use super::MARGIN;
use crate::common::{Feed, Route, Screen};
use crate::settings::Settings;
use crate::sound::{Cue, Heard};
use crate::ui::*;
use crate::world::palette::{GOLD, PAPER};
use crate::world::{Stage, WorldCamera, ears};

const SECONDS: f32 = 2.5;

pub(super) fn draw(
    mut ui: ResMut<Ui>,
    mut sounds: MessageReader<Heard>,
    settings: Res<Settings>,
    route: Res<Route>,
    stage: If<Res<Stage>>,
    world_camera: Res<WorldCamera>,
    window: Single<&Window>,
    time: Res<Time<Real>>,
    mut captions: Local<Feed<(&'static str, &'static str), 4>>,
) {
    captions.age(&time);
    let in_plain_sight = |heard: &Heard| {
        let ears = ears(&stage, &world_camera);
        let on_screen =
            Rect::from_corners(Vec2::ZERO, window.size()).contains(world_camera.to_window(ears + heard.offset));
        // A door hides its own middle, so the line stops short of the sound.
        let near_it = ears + heard.offset.move_towards(Vec2::ZERO, 0.8);
        on_screen && (stage.omniscient || stage.known().map.in_sight(&stage.after.smoke, point(ears), point(near_it)))
    };
    for heard in sounds
        .read()
        .filter(|heard| matches!(heard.cue, Cue::Noise(Sound::Howl) | Cue::Bay | Cue::Bell) || !in_plain_sight(heard))
    {
        if let Some(words) = heard.cue.caption() {
            captions.retain(|(shown, _)| *shown != words);
            captions.push((words, arrow(heard.offset)));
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

fn arrow(offset: Vec2) -> &'static str {
    let eighth = (offset.to_angle() / FRAC_PI_4).round().rem_euclid(8.0) as usize;
    if offset == Vec2::ZERO { "•" } else { ["→", "↘", "↓", "↙", "←", "↖", "↑", "↗"][eighth] }
}
