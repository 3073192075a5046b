//! The first screen.

use bevy::prelude::*;

use super::connecting::enter;
use super::sheet::Pages;
use crate::common::{Game, Screen};
use crate::platform::OwnServer;
use crate::settings::Settings;
use crate::ui::*;
use crate::world::palette::CHALK;

const ITEMS: [(&str, Option<Screen>, &str); 6] = [
    ("Play", Some(Screen::Levels), "Pick a job. Go alone, or take bots along."),
    ("Host", None, "Open a room on this machine, and invite your friends."),
    ("Join", Some(Screen::Join), "Paste an invite, or go back to a server."),
    ("Replays", Some(Screen::Replays), "See what the guards saw, and why they acted."),
    ("Settings", Some(Screen::Settings), "Sound, screen and controls."),
    ("Quit", None, "Slip away."),
];

pub fn draw(
    mut pages: Pages,
    game: Res<Game>,
    settings: Res<Settings>,
    mut commands: Commands,
    mut last_choice: Local<usize>,
) {
    let wordmark = pages.art.wordmark.clone();
    pages.paper(Screen::Title, |ui, route| {
        ui.nest(column().grow().pad(40.0, 0.0).justify(JustifyContent::Center), |ui| {
            ui.put(picture(&wordmark).width(500.0).height(190.0));
            ui.nest(column().width(330.0).gap(2.0).with(|node| node.margin.top = px(14)), |ui| {
                ui.prefer(ITEMS[*last_choice].0);
                for (index, (name, screen, _)) in ITEMS.into_iter().enumerate() {
                    if !ui.menu_item(name).pressed {
                        continue;
                    }
                    *last_choice = index;
                    match (screen, name) {
                        (Some(screen), _) => route.open(screen),
                        (None, "Host") => {
                            let server =
                                skulk_host::Settings { autostart: false, ..skulk_host::Settings::hosting(&game.data) };
                            enter(OwnServer::host(server), &game, &settings, route, &mut commands);
                        }
                        (None, _) => _ = commands.write_message(AppExit::Success),
                    }
                }
            });
            let about = ITEMS.iter().find(|(name, ..)| ui.focused() == Some(name)).map_or("", |item| item.2);
            ui.nest(row().height(44.0).pad(16.0, 0.0), |ui| ui.put(body(about).colour(CHALK)));
        });
    });
}
