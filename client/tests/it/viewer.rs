//! Zooming in a replay.

use bevy::input::gestures::PinchGesture;
use bevy::input::mouse::{MouseScrollUnit, MouseWheel};
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use skulk::world::Stage;

use crate::fixtures::data_folder;
use crate::headless::Headless;
use crate::player::Player;

impl Headless {
    fn zoom(&self) -> i32 {
        self.app.world().resource::<Stage>().zoom
    }

    /// One message in each frame.
    fn scroll(&mut self, unit: MouseScrollUnit, y: f32, frames: usize) {
        for _ in 0..frames {
            self.send(MouseWheel { unit, x: 0.0, y, window: self.window, phase: TouchPhase::Moved });
        }
    }
}

#[test]
fn a_trackpad_zooms_by_how_far_the_fingers_go() {
    let data = data_folder();
    std::fs::create_dir(data.path().join("replays")).unwrap();
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/samples/0.1/replays/rooms.skulk");
    std::fs::copy(sample, data.path().join("replays/rooms.skulk")).unwrap();
    let mut game = Headless::open(data.path());
    game.click("Replays");
    game.press(KeyCode::Enter);
    game.wait_for_screen("viewer");

    game.scroll(MouseScrollUnit::Pixel, -5.0, 20);
    assert_eq!(game.zoom(), -1);
    game.scroll(MouseScrollUnit::Line, -0.1, 10);
    assert_eq!(game.zoom(), -2);
    game.scroll(MouseScrollUnit::Line, 1.0, 1);
    assert_eq!(game.zoom(), -1);
    (0..10).for_each(|_| game.send(PinchGesture(0.05)));
    assert_eq!(game.zoom(), 1);
}
