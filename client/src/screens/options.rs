//! The settings screen.

use bevy::prelude::*;

use super::sheet::{Pages, bay};
use crate::common::{Game, Screen};
use crate::controls::Controls;
use crate::session::NAMELESS;
use crate::settings::{Action, Percent, Settings};
use crate::ui::*;

pub fn draw(mut pages: Pages, mut game: ResMut<Game>, mut shared: ParamSet<(ResMut<Settings>, Controls)>) {
    let mut settings = shared.p0().clone();
    let controls = shared.p1();
    pages.menu(Screen::Settings, "Settings", |ui, route| {
        ui.nest(column().grow().gap(20.0), |ui| {
            ui.nest(bay().grow(), |ui| {
                ui.heading("Sound");
                percentage(ui, "Effects", &mut settings.effects_volume);
                percentage(ui, "Music", &mut settings.music_volume);
                ui.switch("Captions", &mut settings.captions);
            });
            ui.nest(bay().grow(), |ui| {
                ui.heading("Screen");
                ui.switch("Full screen", &mut settings.full_screen);
                percentage(ui, "Interface size", &mut settings.interface_scale);
                ui.switch("Screen shake", &mut settings.screen_shake);
            });
        });
        ui.nest(column().grow().gap(20.0), |ui| {
            ui.nest(bay().grow(), |ui| {
                name_field(ui, &mut game, &mut settings);
                ui.put(note("Teammates see it from the next room that you enter."));
            });
            ui.nest(bay().grow(), |ui| {
                ui.heading("Controls");
                if ui.setting("Keys and buttons", ControlKind::Button, |ui, _| ui.put(strong("▸", 18.0))).pressed {
                    route.open(Screen::Keys);
                }
                ui.nest(column().grow().justify(JustifyContent::Center), |ui| {
                    ui.key_list(Action::OF_A_THIEF, &controls)
                });
            });
        });
    });
    shared.p0().set_if_neq(settings);
}

/// In ten steps.
fn percentage<const LEAST: i32, const MOST: i32>(ui: &mut Ui, name: &str, value: &mut Percent<LEAST, MOST>) {
    let stride = (MOST - LEAST) / 10;
    let before = (value.0 - LEAST) / stride;
    let shown = format!("{}%", value.0);
    let mut step = before;
    ui.dial(name, &mut step, 0..=10, |ui| {
        ui.bars(before, 10);
        ui.put(note(shown).width(38.0).one_line());
    });
    if step != before {
        value.0 = LEAST + step * stride;
    }
}

/// Gives whether Enter was pressed in it. A name that is typed takes the place of one from the command line.
pub fn name_field(ui: &mut Ui, game: &mut Game, settings: &mut Settings) -> bool {
    let before = game.name.as_ref().map_or_else(|| settings.name.clone(), ToString::to_string);
    let mut name = before.clone();
    ui.heading("Your name");
    let entered = ui.field("Your name", &mut name, skulk_protocol::Name::LIMIT, NAMELESS);
    if name != before {
        (game.name, settings.name) = (None, name);
    }
    entered
}
