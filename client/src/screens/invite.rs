//! The invite to copy, and for a host, what to set on their router.

use bevy::clipboard::Clipboard;
use bevy::prelude::*;
use skulk_protocol::Invite;

use super::sheet::{Pages, bay};
use crate::common::words::sentence;
use crate::common::{Notices, Screen};
use crate::session::Session;
use crate::ui::*;
use crate::world::palette::{AMBER, CHALK, GOLD, ICE, INK};

/// Of a host name.
const LONGEST_ADDRESS: usize = 260;

pub fn draw(
    mut pages: Pages,
    session: If<Res<Session>>,
    mut clipboard: ResMut<Clipboard>,
    mut notices: ResMut<Notices>,
    mut public_address: Local<String>,
) {
    let Some(invite) = session.invite() else { return pages.route.back() };
    let mut offer = |ui: &mut Ui, button: &str, invite: &Invite| {
        let slip = column().fill(INK).outline(CHALK.with_alpha(0.2)).pad(12.0, 10.0);
        ui.nest(slip, |ui| ui.put(note(invite.to_string()).colour(ICE)));
        if ui.button(button) {
            match clipboard.set_text(invite.to_string()) {
                Ok(()) => notices.post("The invite is copied"),
                Err(error) => notices.post(format!("Cannot copy the invite: {error}")),
            }
        }
    };
    let back = if pages.route.passes_through(Screen::Lobby) { "Lobby" } else { "Back" };
    let left = pages.sheet(Screen::Invite, "Invite your friends", back, |ui, _| {
        let card = || bay().grow().gap(8.0);
        ui.nest(card(), |ui| {
            ui.heading(if session.remote().is_none() { "On your own network" } else { "To this room" });
            ui.put(body(
                "Send them this. They choose Join, and paste it. It holds the join code, so send it to friends only.").size(15.0));
            offer(ui, "Copy the invite", &invite);
            diagram(
                ui,
                &[
                    ("A friend", "Join"),
                    (if session.remote().is_none() { "This machine" } else { "The server" }, &invite.address()),
                ],
            );
        });
        if session.remote().is_some() {
            return;
        }
        ui.nest(card(), |ui| {
            ui.heading("Over the Internet");
            step(
                ui,
                "1",
                &format!("On your router, forward UDP port {} to this machine, {}.", invite.port, invite.host),
            );
            step(ui, "2", "Type your public address here. The router's status page shows it.");
            ui.field("Public address", &mut public_address, LONGEST_ADDRESS, "203.0.113.7  or  a host name");
            match Invite::at(public_address.trim(), invite.port) {
                _ if public_address.trim().is_empty() => {}
                Ok(Invite { host, port, .. }) => {
                    offer(ui, "Copy this invite", &Invite { host, port, ..invite.clone() })
                }
                Err(error) => ui.put(note(sentence(error)).colour(AMBER)),
            }
            diagram(
                ui,
                &[
                    ("A friend", "Join"),
                    ("Your router", &format!("UDP {}", invite.port)),
                    ("This machine", &invite.host),
                ],
            );
        });
    });
    if left {
        pages.route.back();
    }
}

/// The way that a friend's packets take, at the foot of a card.
fn diagram(ui: &mut Ui, stops: &[(&str, &str)]) {
    ui.put(spring());
    ui.nest(row().pad(0.0, 6.0), |ui| {
        for (index, (name, detail)) in stops.iter().enumerate() {
            if index > 0 {
                ui.put(row().grow().height(1.0).fill(CHALK));
                ui.put(strong("▶", 12.0).colour(CHALK));
            }
            ui.nest(column().centred().pad(10.0, 8.0).outline(CHALK).rounded(3.0), |ui| {
                ui.put(label(name, 10.0));
                ui.put(note(*detail).one_line().colour(ICE));
            });
        }
    });
}

fn step(ui: &mut Ui, number: &str, words: &str) {
    ui.nest(row().gap(12.0), |ui| {
        ui.nest(row().square(26.0).rounded(13.0).outline(GOLD).centred(), |ui| {
            ui.put(strong(number, 14.0).colour(GOLD))
        });
        ui.put(body(words).size(15.0).grow());
    });
}
