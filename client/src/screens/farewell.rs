//! Leaving a room. A host is asked first, since the room closes with them.

use bevy::prelude::*;
use skulk_protocol::Role;

use super::routing::leave_room;
use super::sheet::{Pages, dialogue};
use crate::common::{Route, Screen};
use crate::session::Session;

pub fn leave(session: &Session, route: &mut Route, commands: &mut Commands) {
    let people = session.members().iter().filter(|member| member.role != Role::Bot);
    if session.remote().is_none() && people.count() > 1 {
        route.open(Screen::Farewell)
    } else {
        leave_room(route, commands)
    }
}

pub fn draw(mut pages: Pages, mut commands: Commands) {
    pages.paper(Screen::Farewell, |ui, route| {
        dialogue(ui, "Close the room?", "It runs on this machine, so when you leave, everyone does.", |ui| {
            if ui.button("Stay") || ui.back() {
                route.back();
            }
            if ui.button("Close the room") {
                leave_room(route, &mut commands);
            }
        });
    });
}
