//! Which screen is up, and which ones lie under it. In a room, the room's phase decides the one at the bottom.

use bevy::prelude::*;
use skulk_net::Link;
use skulk_protocol::Phase;
use strum::IntoStaticStr;

use super::trouble::Trouble;
use crate::session::Session;
use crate::settings::Settings;
use crate::viewer::Viewer;

/// Seconds to take in how a match ended, and to let go of the keys, before the results cover it.
const CURTAIN: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Screen {
    Title,
    Levels,
    Join,
    Replays,
    Settings,
    Keys,
    Connecting,
    Trouble,
    Farewell,
    Lobby,
    Invite,
    Play,
    Chat,
    Pause,
    Results,
    Viewer,
}

/// A change takes effect in the next frame, so that each frame draws one screen.
#[derive(Resource)]
pub struct Route {
    stack: Vec<Screen>,
    shown: Screen,
}

impl Route {
    pub fn to(screen: Screen) -> Self {
        Self { stack: vec![screen], shown: screen }
    }

    pub fn shows(&self, screen: Screen) -> bool {
        self.shown == screen
    }

    /// Whether the player's eyes are on the world, and not on a menu.
    pub fn watches_match(&self) -> bool {
        matches!(self.shown, Screen::Play | Screen::Chat | Screen::Viewer)
    }

    pub fn passes_through(&self, screen: Screen) -> bool {
        self.stack.contains(&screen)
    }

    pub fn open(&mut self, screen: Screen) {
        self.stack.push(screen);
    }

    /// Under every stack is the title screen.
    pub fn back(&mut self) {
        self.stack.pop();
    }

    /// Leaves the room, for the title screen.
    pub fn leave(&mut self, commands: &mut Commands) {
        self.stack.clear();
        commands.remove_resource::<Session>();
    }
}

pub(super) fn follow_session(
    session: If<Res<Session>>,
    mut route: ResMut<Route>,
    mut settings: ResMut<Settings>,
    mut commands: Commands,
) {
    let remote = session.server.is_none();
    if let Link::Failed(error) = session.client.link() {
        let heading = if session.lobby().is_some() { "Disconnected" } else { "Could not join" };
        route.leave(&mut commands);
        route.stack.extend(remote.then_some(Screen::Join));
        return Trouble::new(heading, error, remote.then(|| session.join.clone())).show(&mut route, &mut commands);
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
    if route.stack.first() != Some(&home) {
        // A host's first need is the invite.
        let arriving = route.stack.first().is_none_or(|screen| *screen == Screen::Connecting);
        let new_host = arriving && home == Screen::Lobby && !remote && !session.is_solo();
        route.stack = [home].into_iter().chain(new_host.then_some(Screen::Invite)).collect();
        if remote && session.lobby().is_some() {
            settings.remember_server(&session.join.invite);
        }
    }
}

pub(super) fn turn(mut route: ResMut<Route>, mut mouse: ResMut<ButtonInput<MouseButton>>, mut commands: Commands) {
    let top = route.stack.last().copied().unwrap_or(Screen::Title);
    if std::mem::replace(&mut route.shown, top) == top {
        return;
    }
    // The click that closed a menu must not fire a bolt.
    mouse.reset_all();
    if top != Screen::Viewer {
        commands.remove_resource::<Viewer>();
    }
}
