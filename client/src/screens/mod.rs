//! The screens, one to a file, and the way between them.

mod bests;
mod chat;
mod connecting;
mod crew;
mod farewell;
mod invite;
mod join;
mod keys;
mod levels;
mod lobby;
mod options;
mod pause;
mod play;
mod preview;
mod replays;
mod results;
mod routing;
mod sheet;
mod title;
mod title_background;
mod trouble;
pub mod viewer;

use bevy::prelude::*;

use crate::common::{Frame, Screen, on};
use crate::world::Stage;

pub fn plugin(app: &mut App) {
    app.add_plugins(viewer::plugin).init_resource::<preview::Previews>();
    app.add_systems(Update, title_background::stage.in_set(Frame::Stage).run_if(on(Screen::Title)));
    app.add_systems(
        Update,
        routing::clear_stage.in_set(Frame::Stage).run_if(resource_exists::<Stage>).run_if(not(on(Screen::Title))),
    );
    app.add_systems(Update, (routing::follow_session, routing::turn).chain().in_set(Frame::Route)).add_systems(
        Update,
        (
            title::draw.run_if(on(Screen::Title)),
            levels::draw.run_if(on(Screen::Levels)),
            join::draw.run_if(on(Screen::Join)),
            replays::draw.run_if(on(Screen::Replays)),
            options::draw.run_if(on(Screen::Settings)),
            keys::draw.run_if(on(Screen::Keys)),
            connecting::draw.run_if(on(Screen::Connecting)),
            trouble::draw.run_if(on(Screen::Trouble)),
            farewell::draw.run_if(on(Screen::Farewell)),
            lobby::draw.run_if(on(Screen::Lobby)),
            invite::draw.run_if(on(Screen::Invite)),
            play::draw.run_if(on(Screen::Play)),
            chat::draw.run_if(on(Screen::Chat)),
            pause::draw.run_if(on(Screen::Pause)),
            results::draw.run_if(on(Screen::Results)),
        )
            .in_set(Frame::Page),
    );
}
