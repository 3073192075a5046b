//! The choice of level: for a solo game, or for the room that the player leads.

use std::sync::Arc;

use bevy::prelude::*;
use skulk_levels::{BuiltIn, RANDOM};
use skulk_protocol::{Crew, Request};
use skulk_shared::limits;

use super::bests;
use super::connecting::enter;
use super::preview::{self, PreviewCache};
use super::sheet::Pages;
use crate::common::{Game, Screen};
use crate::controls::Controls;
use crate::platform::OwnServer;
use crate::session::Session;
use crate::settings::Settings;
use crate::ui::*;
use crate::world::palette::{GOLD, PAPER};

const GENERATED: &str = "Random building";
const PAGE: usize = 8;

#[derive(Default)]
pub struct Choice {
    /// The level that last had the focus.
    level: String,
    /// Read from the disk as the screen opens.
    on_hand: Arc<[String]>,
    /// Of the random building. At 0 it is the secret one.
    number: u16,
    bots: i32,
    page: i32,
}

/// A name as a list shows it.
pub fn caption(level: &str) -> String {
    if level == RANDOM || level.starts_with("random:") {
        GENERATED.to_owned()
    } else {
        crate::common::words::capitalised(&skulk_shared::printable(level))
    }
}

pub fn draw(
    mut pages: Pages,
    mut preview_cache: PreviewCache,
    session: Option<Res<Session>>,
    (game, settings, controls): (Res<Game>, Res<Settings>, Controls),
    mut commands: Commands,
    mut choice: Local<Choice>,
) {
    let Choice { level, on_hand, number, bots, page } = &mut *choice;
    if pages.is_opening(Screen::Levels) {
        *on_hand = skulk_host::Catalogue::of(&game.data).names();
    }
    let levels = session.as_ref().and_then(|session| session.lobby()).map_or(&on_hand[..], |lobby| &lobby.levels);
    let crew = session.as_ref().map_or(Crew { people: 1, bots: *bots as u16 }, |session| session.crew());

    pages.menu(Screen::Levels, "Choose a job", |ui, route| {
        if !level.is_empty() {
            ui.prefer(&caption(level));
        }
        let mut chosen = false;
        let mut offer = |ui: &mut Ui, name: &str, role, remark: &dyn Fn(&mut Ui)| {
            let it = ui.line(&caption(name), role, |ui, it| {
                ui.put(strong(caption(name), 17.0).one_line().colour(if it.focused { GOLD } else { PAPER }));
                ui.put(spring());
                remark(ui);
            });
            if it.focused {
                name.clone_into(level);
            }
            chosen |= it.pressed;
            it
        };
        ui.nest(column().width(330.0).gap(4.0), |ui| {
            ui.paged(levels, PAGE, page, |ui, name| {
                offer(ui, name, ControlKind::Button, &|ui| match BuiltIn::find(name) {
                    Some(level) => bests::remark(ui, level, crew, &settings),
                    None => ui.put(note("Custom").one_line()),
                });
            });
            let (name, position) = match *number {
                0 => (RANDOM.to_owned(), "◂ Secret ▸".to_owned()),
                number => (format!("random:{number}"), format!("◂ No. {number} ▸")),
            };
            let random = offer(ui, &name, ControlKind::Dial, &|ui| ui.put(note(&position).one_line()));
            *number = number.wrapping_add_signed(random.step as i16);
            ui.put(spring());
            if session.is_none() {
                let count = bots.to_string();
                ui.dial("Bots", bots, 0..=limits::THIEVES as i32 - 1, |ui| ui.put(strong(count, 17.0)));
            }
        });
        ui.nest(column().grow().gap(6.0).clipped(), |ui| {
            let preview = preview_cache.level(level, session.as_deref());
            preview::card(ui, level, preview.as_ref(), |ui| preview::briefing(ui, level, preview.as_ref(), &controls));
            bests::line(ui, BuiltIn::find(level), crew, &settings);
        });

        match session.as_ref() {
            _ if !chosen => {}
            Some(session) => {
                session.ask(Request::Level(level.clone()));
                route.back();
            }
            None => {
                let server = skulk_host::Settings {
                    level: level.clone(),
                    bots: *bots as u8,
                    ..skulk_host::Settings::hosting(&game.data)
                };
                enter(OwnServer::solo(&server), &game, &settings, route, &mut commands);
            }
        }
    });
}
