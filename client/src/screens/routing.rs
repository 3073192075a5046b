//! The changes of screen that no button makes. In a room, the room's phase decides the one at the bottom.

use bevy::prelude::*;
use skulk_net::Link;
use skulk_protocol::Phase;

use super::trouble::Trouble;
use super::viewer::Viewer;
use crate::common::{Route, Screen};
use crate::session::Session;
use crate::settings::Settings;
use crate::world::Stage;

/// Seconds to take in how a match ended, and to let go of the keys, before the results cover it.
const CURTAIN: f32 = 1.5;

/// For the title screen.
pub(super) fn leave_room(route: &mut Route, commands: &mut Commands) {
    route.clear();
    commands.remove_resource::<Session>();
}

pub(super) fn follow_session(
    session: If<Res<Session>>,
    mut route: ResMut<Route>,
    mut settings: ResMut<Settings>,
    mut commands: Commands,
) {
    let remote = session.remote();
    if let Link::Failed(error) = session.client.link() {
        let heading = if session.lobby().is_some() { "Disconnected" } else { "Could not join" };
        leave_room(&mut route, &mut commands);
        if remote.is_some() {
            route.open(Screen::Join);
        }
        return Trouble::new(heading, error, remote.cloned()).show(&mut route, &mut commands);
    }
    let in_match = session.client.picture().is_some();
    let home = match session.lobby().map(|lobby| lobby.phase) {
        Some(Phase::Lobby) => Screen::Lobby,
        Some(Phase::Playing | Phase::Paused { .. }) if in_match => Screen::Play,
        Some(Phase::Results { .. }) => match &session.finish {
            Some(finish) if finish.seconds_ago < CURTAIN && route.passes_through(Screen::Play) => Screen::Play,
            _ => Screen::Results,
        },
        _ => Screen::Connecting,
    };
    if route.home() != Some(home) {
        // A host's first need is the invite.
        let arriving = route.home().is_none_or(|screen| screen == Screen::Connecting);
        let new_host = arriving && home == Screen::Lobby && remote.is_none() && !session.is_solo();
        route.clear();
        route.open(home);
        if new_host {
            route.open(Screen::Invite);
        }
        if let Some(join) = remote
            && session.lobby().is_some()
        {
            settings.remember_server(&join.invite);
        }
    }
}

pub(super) fn turn(mut route: ResMut<Route>, mut mouse: ResMut<ButtonInput<MouseButton>>, mut commands: Commands) {
    let Some(top) = route.turn() else { return };
    // The click that closed a menu must not fire a bolt.
    mouse.reset_all();
    if top != Screen::Viewer {
        commands.remove_resource::<Viewer>();
    }
}

/// Empties the stage when there is nothing to show on it.
pub(super) fn clear_stage(session: Option<Res<Session>>, viewer: Option<Res<Viewer>>, mut commands: Commands) {
    if viewer.is_none() && session.is_none_or(|session| session.client.picture().is_none()) {
        commands.remove_resource::<Stage>();
    }
}
