//! The menu that Esc opens over a match. Only a solo game stands still under it.

use bevy::prelude::*;
use skulk_levels::Unseeded;
use skulk_protocol::Request;

use super::sheet::Pages;
use super::{crew, farewell};
use crate::common::Screen;
use crate::controls::Controls;
use crate::session::Session;
use crate::settings::Action;
use crate::ui::*;
use crate::world::Stage;
use crate::world::palette::{CHALK, GOLD};

pub fn draw(
    mut pages: Pages,
    mut session: If<ResMut<Session>>,
    stage: If<Res<Stage>>,
    controls: Controls,
    mut commands: Commands,
    mut page: Local<i32>,
) {
    let plan = stage.known().map.plan();
    pages.shade(Screen::Pause, |ui, route| {
        ui.nest(panel().with(|node| node.flex_direction = FlexDirection::Row).pad(28.0, 24.0).gap(36.0), |ui| {
            ui.nest(column().width(300.0).gap(2.0), |ui| {
                ui.nest(column().pad(16.0, 0.0).height(70.0), |ui| {
                    ui.put(title(if session.is_solo() { "Paused" } else { "Menu" }, 36.0));
                    ui.put(note(if session.is_solo() { "The guards will wait." } else { "The match goes on." }));
                });
                if ui.menu_item("Resume").pressed || ui.back() {
                    route.back();
                }
                let is_random = session.lobby().is_some_and(|lobby| Unseeded::parse(&lobby.level).is_some());
                if session.leads() && ui.menu_item(if is_random { "New building" } else { "Restart" }).pressed {
                    session.ask(Request::Start);
                    route.back();
                }
                if session.invite().is_some() && ui.menu_item("Invite").pressed {
                    route.open(Screen::Invite);
                }
                if ui.menu_item("Settings").pressed {
                    route.open(Screen::Settings);
                }
                if session.leads() && !session.is_solo() && ui.menu_item("All to the lobby").pressed {
                    session.ask(Request::ToLobby);
                }
                if ui.menu_item("Leave").pressed {
                    farewell::leave(&session, route, &mut commands);
                }
            });
            ui.nest(column().width(420.0).gap(6.0), |ui| {
                ui.put(title(&plan.name, 22.0).colour(GOLD));
                ui.prose(&plan.briefing, 15.0, CHALK, &controls);
                ui.heading("Controls");
                let last = if session.is_solo() { Action::Debug } else { Action::Chat };
                ui.key_list(Action::OF_A_THIEF.into_iter().chain([last]), &controls);
                if !session.is_solo() {
                    crew::list(ui, &mut session, 4, &mut page);
                }
            });
        });
    });
}
