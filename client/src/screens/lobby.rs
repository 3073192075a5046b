//! The room before a match: the level, the crew and their chat.

use bevy::prelude::*;
use skulk_protocol::{Request, Role};
use skulk_shared::limits;

use super::preview::{self, PreviewCache};
use super::sheet::Pages;
use super::{chat, crew, farewell};
use crate::common::Screen;
use crate::controls::Controls;
use crate::session::Session;
use crate::ui::*;

pub fn draw(
    mut pages: Pages,
    mut session: If<ResMut<Session>>,
    mut preview_cache: PreviewCache,
    controls: Controls,
    mut commands: Commands,
    (mut draft, mut page): (Local<String>, Local<i32>),
) {
    let Some(lobby) = session.lobby().cloned() else { return };
    let count = |role| lobby.members.iter().filter(|member| member.role == role).count() as i32;
    let left = pages.sheet(Screen::Lobby, &format!("Room “{}”", lobby.room), "Leave", |ui, route| {
        ui.nest(column().grow().gap(12.0), |ui| {
            let preview = preview_cache.level(&lobby.level, Some(&session));
            preview::card(ui, &lobby.level, preview.as_ref(), |ui| {
                preview::briefing(ui, &lobby.level, preview.as_ref(), &controls)
            });
            ui.nest(row().gap(8.0), |ui| {
                if session.leads() && ui.button("Start") {
                    session.ask(Request::Start);
                }
                crew::ready_button(ui, &session);
                if session.leads() && ui.button("Change level") {
                    route.open(Screen::Levels);
                }
                if session.invite().is_some() && ui.button("Invite") {
                    route.open(Screen::Invite);
                }
                if !session.leads() {
                    ui.put(note("It starts when all are ready, or when the leader says."));
                }
            });
        });
        ui.nest(column().width(400.0).gap(4.0), |ui| {
            ui.nest(column().gap(4.0), |ui| {
                crew::list(ui, &mut session, 6, &mut page);
                let before = count(Role::Bot);
                let seats = limits::THIEVES as i32 - count(Role::Player);
                let mut bots = before;
                if session.leads() {
                    ui.dial("Bots", &mut bots, 0..=seats.max(before), |ui| ui.put(strong(before.to_string(), 17.0)));
                }
                if bots != before {
                    session.ask(Request::Bots(bots as u8));
                }
            });
            ui.nest(column().grow().clipped().justify(JustifyContent::End), |ui| {
                chat::lines(ui, &session, f32::INFINITY)
            });
            chat::field(ui, &session, &mut draft);
        });
    });
    if left {
        farewell::leave(&session, &mut pages.route, &mut commands);
    }
}
