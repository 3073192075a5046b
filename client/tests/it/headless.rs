//! The whole game inside the test, with no window and no renderer. Input goes in as the messages that devices send.

use std::path::Path;
use std::time::Duration;

use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::input::ButtonState;
use bevy::input::gamepad::*;
use bevy::input::keyboard::{Key, KeyboardInput, NativeKey};
use bevy::input::mouse::MouseButtonInput;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::text::TextLayoutInfo;
use bevy::window::WindowFocused;
use skulk::{Game, Shown};

use crate::player::Player;

/// Bevy with no devices, and a plugin, ready for its first frame.
pub fn windowless(renderer: WgpuSettings, plugin: impl Plugin) -> App {
    let plugins = DefaultPlugins
        .set(RenderPlugin { render_creation: renderer.into(), synchronous_pipeline_compilation: true, ..default() })
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<bevy::gilrs::GilrsPlugin>()
        .disable::<bevy::log::LogPlugin>()
        .disable::<PipelinedRenderingPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, plugin));
    app.finish();
    app.cleanup();
    app
}

pub struct Headless {
    pub app: App,
    pub window: Entity,
    gamepad: Entity,
}

impl Headless {
    pub fn open(data: &Path) -> Self {
        let mut game = Self::open_in_the_background(data);
        game.set_focus(true);
        game
    }

    /// The system has said nothing of the focus.
    pub fn open_in_the_background(data: &Path) -> Self {
        let no_renderer = WgpuSettings { backends: None, ..default() };
        let mut app = windowless(no_renderer, Game { data: data.to_owned(), name: None });

        let world = app.world_mut();
        let window = world.query_filtered::<Entity, With<Window>>().single(world).unwrap();
        let gamepad = world.spawn_empty().id();
        let plugged_in = GamepadConnection::Connected { name: "Test pad".into(), vendor_id: None, product_id: None };
        world.write_message(GamepadConnectionEvent::new(gamepad, plugged_in));
        let mut game = Self { app, window, gamepad };
        game.wait_for_screen("title");
        game
    }

    /// Enough frames for an input to be read, acted on and laid out.
    fn settle(&mut self) {
        (0..3).for_each(|_| self.app.update());
    }

    /// Lines that do not fit their box would lie under whatever comes next.
    fn assert_no_text_spills(&mut self) {
        let world = self.app.world_mut();
        for (text, lines, node) in world.query::<(&Text, &TextLayoutInfo, &ComputedNode)>().iter(world) {
            assert!(lines.size.y <= node.size.y + 1.0, "{text:?} takes {}, and has {}", lines.size, node.size);
        }
    }

    pub fn send(&mut self, message: impl Message) {
        self.app.world_mut().write_message(message);
        self.app.update();
    }

    fn key_event(&mut self, key_code: KeyCode, text: Option<&str>, state: ButtonState) {
        let logical_key = text.map_or(Key::Unidentified(NativeKey::Unidentified), |text| Key::Character(text.into()));
        let text = text.map(Into::into);
        let window = self.window;
        self.send(KeyboardInput { key_code, logical_key, state, text, repeat: false, window });
    }

    /// Holds a key down for as long as `during` runs.
    pub fn holding<T>(&mut self, key: KeyCode, during: impl FnOnce(&mut Self) -> T) -> T {
        self.key_event(key, None, ButtonState::Pressed);
        let result = during(self);
        self.key_event(key, None, ButtonState::Released);
        result
    }

    pub fn press(&mut self, key: KeyCode) {
        self.holding(key, |_| ());
        self.settle();
    }

    /// As an input method does: all at once, and by no key in particular.
    pub fn type_text(&mut self, text: &str) {
        self.send(Ime::Commit { window: self.window, value: text.to_owned() });
        self.settle();
    }

    /// Types some text and presses Enter within one frame, as happens on a slow one.
    pub fn type_and_enter(&mut self, text: &str) {
        let key_code = KeyCode::KeyA;
        let logical_key = Key::Character(text.into());
        let state = ButtonState::Pressed;
        let letters =
            KeyboardInput { key_code, logical_key, state, text: Some(text.into()), repeat: false, window: self.window };
        self.app
            .world_mut()
            .write_message_batch([letters.clone(), KeyboardInput { state: ButtonState::Released, ..letters }]);
        self.press(KeyCode::Enter);
    }

    /// Presses the key at one place on a keyboard that types `letter` with it.
    pub fn press_lettered(&mut self, key: KeyCode, letter: &str) {
        self.key_event(key, Some(letter), ButtonState::Pressed);
        self.key_event(key, Some(letter), ButtonState::Released);
        self.settle();
    }

    pub fn press_button(&mut self, button: GamepadButton) {
        for value in [1.0, 0.0] {
            self.send(RawGamepadEvent::Button(RawGamepadButtonChangedEvent::new(self.gamepad, button, value)));
        }
        self.settle();
    }

    pub fn lean(&mut self, axis: GamepadAxis, value: f32) {
        self.send(RawGamepadEvent::Axis(RawGamepadAxisChangedEvent::new(self.gamepad, axis, value)));
    }

    pub fn set_focus(&mut self, focused: bool) {
        self.app.world_mut().get_mut::<Window>(self.window).unwrap().focused = focused;
        self.send(WindowFocused { window: self.window, focused });
    }

    /// From the title screen into a solo match.
    pub fn play(&mut self, level: &str) {
        self.click("Play");
        if !self.wait_for_screen("levels").controls.contains_key(level) {
            self.click("Page");
            self.press(KeyCode::ArrowRight);
        }
        self.click(level);
        self.wait_until("play starts", |shown| shown.screen == "play" && shown.thieves.len() == 1);
    }

    /// From the title screen to a server.
    pub fn join(&mut self, address: &str, name: &str) {
        self.click("Join");
        self.wait_for_screen("join");
        self.type_text(address);
        self.click("Your name");
        self.type_text(name);
        self.press(KeyCode::Enter);
    }
}

impl Player for Headless {
    fn look(&mut self) -> Shown {
        std::thread::sleep(Duration::from_millis(15));
        self.app.update();
        self.assert_no_text_spills();
        Shown::of(self.app.world())
    }

    fn click_at(&mut self, place: [f32; 2]) {
        let window = self.window;
        self.app.world_mut().get_mut::<Window>(window).unwrap().set_cursor_position(Some(place.into()));
        for state in [ButtonState::Pressed, ButtonState::Released] {
            self.send(MouseButtonInput { button: MouseButton::Left, state, window });
        }
        self.settle();
    }
}
