//! Bevy's text fields ask whether Ctrl is down at the end of a frame. On a slow one, a quick Ctrl+V is over by then
//! and would type a "v", so a modifier that came up in this frame is held until the fields have had their keys.

use bevy::input::InputSystems;
use bevy::input::keyboard::Key;
use bevy::input_focus::InputFocusSystems;
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Lingering>()
        .add_systems(PreUpdate, linger.after(InputSystems).before(InputFocusSystems::Dispatch))
        .add_systems(Update, let_go);
}

#[derive(Resource, Default)]
struct Lingering(Vec<Key>);

fn linger(mut keys: ResMut<ButtonInput<Key>>, mut lingering: ResMut<Lingering>) {
    for key in [Key::Control, Key::Super] {
        if keys.just_released(key.clone()) && !keys.pressed(key.clone()) {
            keys.press(key.clone());
            lingering.0.push(key);
        }
    }
}

fn let_go(mut keys: ResMut<ButtonInput<Key>>, mut lingering: ResMut<Lingering>) {
    lingering.0.drain(..).for_each(|key| keys.reset(key));
}
