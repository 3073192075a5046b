//! Chat: the last few lines, and a field to add one.

use bevy::prelude::*;
use skulk_protocol::{ChatLine, Request};

use crate::common::{Route, Screen};
use crate::session::Session;
use crate::ui::*;
use crate::world::palette::{self, CHALK, INK, PAPER};

/// Where chat sits during a match.
pub fn corner() -> Element {
    let corner = UiRect { left: px(16), bottom: px(16), ..UiRect::AUTO };
    column().pinned(corner).gap(4.0).with(|node| node.width = percent(25))
}

/// The lines said in the last `seconds`.
pub fn lines(ui: &mut Ui, session: &Session, seconds: f32) {
    ui.nest(column().gap(2.0).align(AlignItems::Start), |ui| {
        for ((from, text), opacity) in session.chat.fresh(seconds) {
            let speaker = session.members().iter().find(|member| Some(&member.name) == from.as_ref());
            let thief = speaker.and_then(|member| member.thief);
            let line = row().wrapping().fill(INK.with_alpha(0.97)).pad(8.0, 2.0).faded(opacity);
            ui.nest(line.with(|node| (node.column_gap, node.max_width) = (px(7), percent(100))), |ui| {
                if let Some(name) = from {
                    ui.put(strong(name.as_str(), 14.0).colour(thief.map_or(CHALK, palette::thief)).faded(opacity));
                }
                let colour = if from.is_some() { PAPER } else { CHALK };
                ui.put(note(text.as_str()).colour(colour).faded(opacity).with(|node| node.max_width = percent(100)));
            });
        }
    });
}

/// Gives whether Enter was pressed in it.
pub fn field(ui: &mut Ui, session: &Session, draft: &mut String) -> bool {
    let entered = ui.field("Chat", draft, ChatLine::LIMIT, "Say something");
    if entered && let Ok(line) = std::mem::take(draft).parse() {
        session.ask(Request::Chat(line));
    }
    entered
}

pub fn draw(mut ui: ResMut<Ui>, mut route: ResMut<Route>, session: If<Res<Session>>, mut draft: Local<String>) {
    ui.page(Screen::Chat.into(), column(), |ui| {
        ui.nest(corner(), |ui| {
            lines(ui, &session, f32::INFINITY);
            if field(ui, &session, &mut draft) || ui.back() {
                draft.clear();
                route.back();
            }
        });
    });
}
