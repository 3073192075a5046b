//! Full screen, and its shortcut on each system.

use bevy::input::InputSystems;
use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use bevy::window::WindowMode;

use crate::platform::Platform;
use crate::settings::Settings;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Platform>()
        .add_systems(PreUpdate, shortcut.after(InputSystems))
        // The first frame gives the window its size, which must not be applied to a full screen.
        .add_systems(Update, set_mode.run_if(not(run_once)));
}

/// F11 everywhere. A Mac shows its desktop on F11, so there it is also the system's usual Ctrl-Cmd-F.
fn shortcut(
    platform: Res<Platform>,
    mut presses: MessageReader<KeyboardInput>,
    mut keys: ResMut<ButtonInput<KeyCode>>,
    mut settings: ResMut<Settings>,
) {
    use KeyCode::*;

    let is_down = |either: [KeyCode; 2]| keys.any_pressed(either) || keys.any_just_released(either);
    let in_chord =
        *platform == Platform::Mac && is_down([ControlLeft, ControlRight]) && is_down([SuperLeft, SuperRight]);
    for press in presses.read().filter(|press| press.state.is_pressed()) {
        let ends_chord = in_chord && press.key_code == KeyF;
        if ends_chord {
            // The key must not throw smoke as well.
            keys.reset(KeyF);
        }
        if !press.repeat && (ends_chord || press.key_code == F11) {
            settings.full_screen ^= true;
        }
    }
}

fn set_mode(mut window: Single<&mut Window>, settings: Res<Settings>) {
    let borderless = WindowMode::BorderlessFullscreen(MonitorSelection::Current);
    let mode = if settings.full_screen { borderless } else { WindowMode::Windowed };
    if window.mode != mode {
        window.mode = mode;
    }
}

#[cfg(test)]
mod tests {
    use KeyCode::*;
    use bevy::input::keyboard::{Key, NativeKey};
    use bevy::input::{ButtonState, InputPlugin};

    use super::*;

    /// Whether the screen is full after these keys went down, and whether the game sees F as held.
    fn after(platform: Platform, keys: &[KeyCode]) -> (bool, bool) {
        let mut app = App::new();
        app.insert_resource(platform).init_resource::<Settings>().add_plugins((InputPlugin, plugin));
        for &key_code in keys {
            app.world_mut().write_message(KeyboardInput {
                key_code,
                logical_key: Key::Unidentified(NativeKey::Unidentified),
                state: ButtonState::Pressed,
                text: None,
                repeat: false,
                window: Entity::PLACEHOLDER,
            });
            app.update();
        }
        (app.world().resource::<Settings>().full_screen, app.world().resource::<ButtonInput<KeyCode>>().pressed(KeyF))
    }

    #[test]
    fn a_mac_has_a_shortcut_that_reaches_the_game_and_throws_no_smoke() {
        assert_eq!(after(Platform::Mac, &[ControlLeft, SuperLeft, KeyF]), (true, false));
        assert_eq!(after(Platform::Mac, &[ControlLeft, KeyF]), (false, true));
        assert_eq!(after(Platform::Pc, &[ControlLeft, SuperLeft, KeyF]), (false, true));
        assert_eq!(after(Platform::Pc, &[F11]), (true, false));
    }
}
