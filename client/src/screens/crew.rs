//! Who is in the room, with a way to mute each of them, and for the leader to kick them.

use bevy::prelude::*;
use skulk_protocol::{Phase, Request, Role};

use crate::session::Session;
use crate::ui::*;
use crate::world::palette::{self, AMBER, CHALK, GOLD, SAFE};

/// Shows `size` members at a time.
pub fn list(ui: &mut Ui, session: &mut Session, size: usize, page: &mut i32) {
    let Some(lobby) = session.lobby().cloned() else { return };
    let me = session.client.me().map(|me| me.id);
    let leads = session.leads();
    ui.heading(&format!("Crew · {}", lobby.members.len()));
    let size = if lobby.members.len() > size { size - 1 } else { size };
    ui.paged(&lobby.members, size, page, |ui, member| {
        let colour = member.thief.map_or(CHALK.with_alpha(0.3), palette::thief);
        ui.nest(plate(colour).height(34.0).pad(10.0, 0.0).gap(8.0), |ui| {
            ui.nest(row().grow().gap(8.0).clipped(), |ui| {
                ui.put(strong(member.name.as_str(), 16.0).one_line());
                if lobby.leader == Some(member.id) {
                    ui.put(label("Leader", 10.0).colour(GOLD));
                }
            });
            match member.role {
                Role::Bot => ui.put(label("Bot", 10.0)),
                _ if !member.connected => ui.put(label("Away", 10.0).colour(AMBER)),
                Role::Spectator => ui.put(label("Watching", 10.0)),
                Role::Player if member.ready && lobby.phase != Phase::Playing => {
                    ui.put(label("✓ Ready", 10.0).colour(SAFE))
                }
                Role::Player => {}
            }
            if member.role == Role::Bot || Some(member.id) == me {
                return;
            }
            let muted = session.muted.contains(&member.name);
            if ui.button_as(&format!("Mute {}", member.name), if muted { "Unmute" } else { "Mute" }, 24.0) {
                session.mute(&member.name, !muted);
            }
            if leads && ui.button_as(&format!("Kick {}", member.name), "Kick", 24.0) {
                session.ask(Request::Kick(member.id));
            }
        });
    });
}

/// The button with which a player says that they are ready for the next match, or takes it back.
pub fn ready_button(ui: &mut Ui, session: &Session) {
    if let Some(me) = session.client.me().filter(|me| me.role == Role::Player)
        && ui.button_as("Ready", if me.ready { "✓ Ready" } else { "Ready" }, 40.0)
    {
        session.ask(Request::Ready(!me.ready));
    }
}
