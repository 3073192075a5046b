//! On the way into a room: starting a server, and waiting for one.

use bevy::prelude::*;
use skulk_host::StartError;

use super::farewell;
use super::sheet::Pages;
use super::trouble::Trouble;
use crate::common::{Game, Route, Screen};
use crate::platform::OwnServer;
use crate::session::Session;
use crate::settings::Settings;
use crate::ui::*;
use crate::world::palette::CHALK;

/// Joins a server that has just been started inside the process, or says why it has not.
pub fn enter(
    started: Result<OwnServer, StartError>,
    game: &Game,
    settings: &Settings,
    route: &mut Route,
    commands: &mut Commands,
) {
    match started {
        Ok(server) => commands.insert_resource(Session::on(server, game, settings)),
        Err(error) => Trouble::new("Could not start", error, None).show(route, commands),
    }
}

pub fn draw(mut pages: Pages, session: If<Res<Session>>, time: Res<Time<Real>>, mut commands: Commands) {
    let (heading, detail) = match session.remote() {
        Some(join) if session.lobby().is_none() => ("Knocking", join.invite.address()),
        _ => ("Unrolling the plans", String::new()),
    };
    pages.paper(Screen::Connecting, |ui, route| {
        ui.nest(column().grow().centred().gap(18.0), |ui| {
            ui.put(title(heading, 36.0));
            ui.put(body(detail).colour(CHALK));
            ui.bars((time.elapsed_secs() * 10.0) as i32 % 17, 16);
            if ui.button("Cancel") || ui.back() {
                farewell::leave(&session, route, &mut commands);
            }
        });
    });
}
