//! Which screen is up, and which ones lie under it.

use bevy::prelude::*;
use strum::IntoStaticStr;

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

    /// The screen that [`Self::back`] would end at, before the title.
    pub fn home(&self) -> Option<Screen> {
        self.stack.first().copied()
    }

    /// Goes all the way back, to the title screen.
    pub fn clear(&mut self) {
        self.stack.clear();
    }

    /// Begins a frame. Gives the screen that it shows, if the last frame showed another.
    pub fn turn(&mut self) -> Option<Screen> {
        let top = self.stack.last().copied().unwrap_or(Screen::Title);
        (std::mem::replace(&mut self.shown, top) != top).then_some(top)
    }
}

pub fn on(screen: Screen) -> impl Fn(Res<Route>) -> bool + Clone {
    move |route| route.shows(screen)
}
