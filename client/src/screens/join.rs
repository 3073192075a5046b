//! Joining a server: by an invite, by an address and a code, or from the list of recent ones.

use bevy::clipboard::Clipboard;
use bevy::prelude::*;
use skulk_protocol::{Invite, JoinCode};

use super::options::name_field;
use super::sheet::{Pages, bay};
use crate::common::words::sentence;
use crate::common::{Game, Screen};
use crate::session::Session;
use crate::settings::Settings;
use crate::ui::*;
use crate::world::palette::{AMBER, GOLD, PAPER};

const ADDRESS: &str = "Invite or address";
const LONGEST_INVITE: usize = 1000;

#[derive(Default)]
pub struct Form {
    address: String,
    code: String,
    spectate: bool,
    complaint: String,
}

impl Form {
    fn invite(&self) -> anyhow::Result<Invite> {
        anyhow::ensure!(
            !self.address.trim().is_empty(),
            "paste the invite that your host gave you, or type an address"
        );
        let invite: Invite = self.address.parse()?;
        let code = Some(self.code.trim()).filter(|code| !code.is_empty()).map(str::parse).transpose()?;
        Ok(Invite { code: code.or(invite.code), ..invite })
    }
}

pub fn draw(
    mut pages: Pages,
    mut game: ResMut<Game>,
    mut settings: ResMut<Settings>,
    mut clipboard: ResMut<Clipboard>,
    mut commands: Commands,
    mut form: Local<Form>,
) {
    let mut chosen = None;
    pages.menu(Screen::Join, "Join a crew", |ui, _| {
        ui.nest(bay().grow(), |ui| {
            ui.heading(ADDRESS);
            let mut go = ui.nest(row().gap(8.0), |ui| {
                let entered = ui.nest(column().grow(), |ui| {
                    ui.field(ADDRESS, &mut form.address, LONGEST_INVITE, "skulk://…  or  host:port")
                });
                if ui.button_as("Paste", "Paste", ROW_HEIGHT) {
                    match clipboard.fetch_text().poll_result() {
                        Some(Ok(text)) => form.address = text.trim().chars().take(LONGEST_INVITE).collect(),
                        _ => form.complaint = "There is no text to paste.".to_owned(),
                    }
                }
                entered
            });
            ui.put(row().height(6.0));
            ui.heading("Join code");
            go |= ui.field("Join code", &mut form.code, JoinCode::LIMIT, "Not needed with an invite");
            ui.put(row().height(6.0));
            go |= name_field(ui, &mut game, &mut settings);
            ui.put(row().height(4.0));
            ui.switch("Only watch", &mut form.spectate);
            ui.nest(row().grow(), |ui| ui.put(body(&form.complaint).size(15.0).colour(AMBER)));
            if ui.button_as("Join", "Join", ROW_HEIGHT) || go {
                let invite = form.invite();
                form.complaint = invite.as_ref().err().map(sentence).unwrap_or_default();
                chosen = invite.ok();
            }
        });
        ui.nest(bay().width(380.0), |ui| {
            ui.heading("Recent servers");
            if settings.recent_servers.is_empty() {
                ui.put(note("None yet. Each server that you join is kept here, with its code."));
            }
            for invite in settings.recent_servers.iter().filter_map(|invite| invite.parse::<Invite>().ok()) {
                let it = ui.line(&format!("{}/{}", invite.address(), invite.room), ControlKind::Button, |ui, it| {
                    ui.put(body(invite.address()).one_line().colour(if it.focused { GOLD } else { PAPER }));
                    ui.put(spring());
                    ui.put(note(invite.room.as_str()).one_line());
                });
                chosen = it.pressed.then_some(invite).or(chosen.take());
            }
            ui.put(spring());
            ui.heading("No invite?");
            ui.put(note("One of you chooses Host in the main menu, and sends theirs to the others."));
        });
    });
    if let Some(invite) = chosen {
        commands.insert_resource(Session::join(invite, form.spectate, &game, &settings));
    }
}
