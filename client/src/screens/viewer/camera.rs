//! Looking round a replay: panning, zooming, and picking whom to follow.

use bevy::input::gestures::PinchGesture;
use bevy::input::mouse::{MouseScrollPixelsPerLine, MouseScrollUnit, MouseWheel};
use bevy::prelude::*;
use skulk_scene::{extent, place};

use super::Viewer;
use crate::controls::Controls;
use crate::settings::Action;
use crate::ui::Ui;
use crate::world::{Focus, Stage, WorldCamera};

/// In pixels a second.
const PAN_SPEED: f32 = 900.0;
/// How near to someone a click must be, in pixels.
const PICK_RADIUS: f32 = 36.0;
/// Steps of zoom for a pinch that doubles the gap between the fingers.
const PINCH_STEPS: f32 = 4.0;
const PAN_KEYS: [(KeyCode, Vec2); 4] =
    [(KeyCode::KeyW, Vec2::NEG_Y), (KeyCode::KeyA, Vec2::NEG_X), (KeyCode::KeyS, Vec2::Y), (KeyCode::KeyD, Vec2::X)];

pub(super) fn steer(
    mut viewer: If<ResMut<Viewer>>,
    controls: Controls,
    (keys, mouse): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    window: Single<&Window>,
    (world_camera, ui, time): (Res<WorldCamera>, Res<Ui>, Res<Time>),
) {
    let by_keys =
        PAN_KEYS.iter().filter(|(key, _)| keys.pressed(*key)).map(|(_, way)| way).sum::<Vec2>().try_normalize();
    if let Some(way) = controls.stick(Gamepad::right_stick).or(by_keys) {
        let from = if let Focus::Place(at) = viewer.focus { at } else { world_camera.centre };
        let to = from + way * PAN_SPEED * time.delta_secs() / world_camera.pixels_per_metre;
        viewer.focus = Focus::Place(to.clamp(Vec2::ZERO, extent(viewer.player.known().map.plan())));
    }

    viewer.debug ^= controls.began(Action::Debug);

    let click = window.cursor_position().filter(|at| mouse.just_pressed(MouseButton::Left) && !ui.is_over_control(*at));
    if let Some(click) = click {
        let view = viewer.player.views().0;
        let npcs = view.npcs.iter().map(|npc| (npc.at, Focus::Npc(npc.id)));
        let everyone = npcs.chain(view.thieves.iter().map(|thief| (thief.motion.at, Focus::Thief(thief.id))));
        let near = everyone.map(|(at, who)| (world_camera.to_window(place(at)).distance(click), who));
        match near.filter(|(distance, _)| *distance < PICK_RADIUS).min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, who)) => viewer.follow(who),
            None => viewer.selected = None,
        }
    }
}

/// A wheel's notch is one step. A trackpad sends many small moves, which add up.
pub(super) fn zoom(
    mut viewer: If<ResMut<Viewer>>,
    controls: Controls,
    mut scrolls: MessageReader<MouseWheel>,
    mut pinches: MessageReader<PinchGesture>,
    pixels_per_line: Res<MouseScrollPixelsPerLine>,
    window: Single<&Window>,
) {
    let notches = |scroll: &MouseWheel| match scroll.unit {
        MouseScrollUnit::Line => scroll.y,
        MouseScrollUnit::Pixel => scroll.y / window.scale_factor() / *pixels_per_line,
    };
    // Where X11 sends the wheel as buttons, each notch is reported twice.
    let scrolled = scrolls.read().map(notches).sum::<f32>().clamp(-1.0, 1.0);
    let pinched: f32 = pinches.read().map(|pinch| pinch.0 * PINCH_STEPS).sum();
    let closer = controls.hotkey(KeyCode::PageUp, Some(GamepadButton::RightTrigger2));
    let farther = controls.hotkey(KeyCode::PageDown, Some(GamepadButton::LeftTrigger2));
    let zoom = viewer.zoom + scrolled + pinched + f32::from(closer) - f32::from(farther);
    viewer.zoom = zoom.clamp(*Stage::ZOOMS.start() as f32, *Stage::ZOOMS.end() as f32);
}

impl Viewer {
    pub(super) fn follow(&mut self, who: Focus) {
        self.focus = who;
        self.selected = if let Focus::Npc(id) = who { Some(id) } else { None };
    }

    /// Follows the NPC after the selected one.
    pub(super) fn next_npc(&mut self) {
        let ids = || self.player.views().0.npcs.iter().map(|npc| npc.id);
        if let Some(id) = ids().find(|id| Some(*id) > self.selected).or(ids().next()) {
            self.follow(Focus::Npc(id));
        }
    }
}
