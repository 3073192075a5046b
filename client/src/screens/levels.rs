//! The choice of level: for a solo game, or for the room that the player leads.

use std::sync::Arc;

use bevy::prelude::*;
use skulk_levels::BuiltIn;
use skulk_net::Request;
use skulk_server::host;
use skulk_shared::limits;

use super::Screen;
use super::connecting::start;
use super::preview::{self, Draughtsman};
use super::sheet::Pages;
use crate::Game;
use crate::controls::Controls;
use crate::session::Session;
use crate::settings::Settings;
use crate::ui::*;
use crate::world::palette::{GOLD, PAPER};

const RANDOM: &str = "Random building";
const PAGE: usize = 8;

#[derive(Default)]
pub struct Choice {
    /// The level that last had the focus.
    level: String,
    /// Read from the disk as the screen opens.
    on_hand: Arc<[String]>,
    seed: u16,
    bots: i32,
    page: i32,
}

/// A level of the generator's that the player has not seen.
pub fn random_level() -> String {
    format!("random:{}", u16::from_le_bytes(skulk_net::random()))
}

/// A name as a list shows it.
pub fn caption(level: &str) -> String {
    if level.starts_with("random:") {
        RANDOM.to_owned()
    } else {
        crate::words::capitalised(&skulk_shared::printable(level))
    }
}

pub fn draw(
    mut pages: Pages,
    mut draughtsman: Draughtsman,
    session: Option<Res<Session>>,
    (game, settings, controls): (Res<Game>, Res<Settings>, Controls),
    mut commands: Commands,
    mut choice: Local<Choice>,
) {
    let Choice { level, on_hand, seed, bots, page } = &mut *choice;
    if pages.is_opening(Screen::Levels) {
        *on_hand = host::Catalogue::of(&game.data).names();
    }
    let levels = session.as_ref().and_then(|session| session.lobby()).map_or(&on_hand[..], |lobby| &lobby.levels);
    if level.is_empty() {
        *seed = u16::from_le_bytes(skulk_net::random());
    }

    pages.menu(Screen::Levels, "Choose a job", |ui, route| {
        if !level.is_empty() {
            ui.prefer(&caption(level));
        }
        let mut chosen = false;
        let mut offer = |ui: &mut Ui, name: &str, role, remark: Element| {
            let it = ui.line(&caption(name), role, |ui, it| {
                ui.put(strong(caption(name), 17.0).one_line().colour(if it.focused { GOLD } else { PAPER }));
                ui.put(spring());
                ui.put(remark.one_line());
            });
            if it.focused {
                name.clone_into(level);
            }
            chosen |= it.pressed;
            it
        };
        ui.nest(column().width(330.0).gap(4.0), |ui| {
            ui.paged(levels, PAGE, page, |ui, name| {
                let remark = BuiltIn::find(name).map(|level| preview::remark(level, settings.best.get(name)));
                offer(ui, name, Role::Button, remark.unwrap_or(note("Custom")));
            });
            let random = offer(ui, &format!("random:{seed}"), Role::Dial, note(format!("◂ No. {seed} ▸")));
            *seed = seed.wrapping_add_signed(random.step as i16);
            ui.put(spring());
            if session.is_none() {
                let count = bots.to_string();
                ui.dial("Bots", bots, 0..=limits::THIEVES as i32 - 1, |ui| ui.put(strong(count, 17.0)));
            }
        });
        let preview = draughtsman.level(level, session.as_deref());
        preview::card(ui, level, preview.as_ref(), |ui| preview::briefing(ui, preview.as_ref(), &controls));

        match session.as_ref() {
            _ if !chosen => {}
            Some(session) => {
                session.ask(Request::Level(level.clone()));
                route.back();
            }
            None => {
                let server =
                    host::Settings { level: level.clone(), bots: *bots as u8, ..host::Settings::solo(&game.data) };
                start(server, &game, &settings, route, &mut commands);
                *seed = seed.wrapping_add(1);
            }
        }
    });
}
