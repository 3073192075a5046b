//! A match with no menu over it.

use bevy::prelude::*;

use super::chat;
use crate::common::{Route, Screen};
use crate::controls::Controls;
use crate::session::Session;
use crate::settings::Action;
use crate::ui::*;

/// Seconds for which a line of chat stays up during play.
const CHAT_SECONDS: f32 = 12.0;

pub fn draw(mut ui: ResMut<Ui>, mut route: ResMut<Route>, session: If<Res<Session>>, controls: Controls) {
    ui.page(Screen::Play.into(), column(), |ui| ui.nest(chat::corner(), |ui| chat::lines(ui, &session, CHAT_SECONDS)));
    if controls.hotkey(KeyCode::Escape, Some(GamepadButton::Start)) {
        route.open(Screen::Pause);
    } else if controls.began(Action::Chat) && !session.is_solo() {
        route.open(Screen::Chat);
    }
}
