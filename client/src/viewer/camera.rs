//! Looking round a replay: panning, zooming, and picking whom to follow.

use bevy::input::mouse::AccumulatedMouseScroll;
use bevy::prelude::*;
use skulk_scene::{extent, place};

use super::Viewer;
use crate::controls::{Action, Controls};
use crate::ui::Ui;
use crate::world::{Focus, Lens, Stage};

/// In pixels a second.
const PAN_SPEED: f32 = 900.0;
/// How near to someone a click must be, in pixels.
const PICK_RADIUS: f32 = 36.0;
const PAN_KEYS: [(KeyCode, Vec2); 4] =
    [(KeyCode::KeyW, Vec2::NEG_Y), (KeyCode::KeyA, Vec2::NEG_X), (KeyCode::KeyS, Vec2::Y), (KeyCode::KeyD, Vec2::X)];

pub(super) fn steer(
    mut viewer: If<ResMut<Viewer>>,
    controls: Controls,
    (keys, mouse, wheel): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>, Res<AccumulatedMouseScroll>),
    window: Single<&Window>,
    (lens, ui, time): (Res<Lens>, Res<Ui>, Res<Time>),
) {
    let by_keys =
        PAN_KEYS.iter().filter(|(key, _)| keys.pressed(*key)).map(|(_, way)| way).sum::<Vec2>().try_normalize();
    if let Some(way) = controls.stick(Gamepad::right_stick).or(by_keys) {
        let from = if let Focus::Place(at) = viewer.focus { at } else { lens.centre };
        let to = from + way * PAN_SPEED * time.delta_secs() / lens.pixels_per_metre;
        viewer.focus = Focus::Place(to.clamp(Vec2::ZERO, extent(viewer.player.known().map.plan())));
    }

    let closer = wheel.delta.y > 0.0 || controls.hotkey(KeyCode::PageUp, Some(GamepadButton::RightTrigger2));
    let farther = wheel.delta.y < 0.0 || controls.hotkey(KeyCode::PageDown, Some(GamepadButton::LeftTrigger2));
    viewer.zoom =
        (viewer.zoom + i32::from(closer) - i32::from(farther)).clamp(*Stage::ZOOMS.start(), *Stage::ZOOMS.end());
    viewer.debug ^= controls.began(Action::Debug);

    let click = window.cursor_position().filter(|at| mouse.just_pressed(MouseButton::Left) && !ui.is_over_control(*at));
    if let Some(click) = click {
        let view = viewer.player.views().0;
        let npcs = view.npcs.iter().map(|npc| (npc.at, Focus::Npc(npc.id)));
        let everyone = npcs.chain(view.thieves.iter().map(|thief| (thief.motion.at, Focus::Thief(thief.id))));
        let near = everyone.map(|(at, who)| (lens.to_window(place(at)).distance(click), who));
        match near.filter(|(distance, _)| *distance < PICK_RADIUS).min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, who)) => viewer.follow(who),
            None => viewer.selected = None,
        }
    }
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
