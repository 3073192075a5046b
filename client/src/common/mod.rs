//! The small things that every layer shares.

mod feed;
mod frame;
mod game;
mod notices;
mod route;
pub mod words;

use bevy::prelude::App;

pub use self::feed::Feed;
pub use self::frame::Frame;
pub use self::game::Game;
pub use self::notices::Notices;
pub use self::route::{Route, Screen, on};

pub fn plugin(app: &mut App) {
    app.insert_resource(Route::to(Screen::Title)).init_resource::<Notices>();
}
