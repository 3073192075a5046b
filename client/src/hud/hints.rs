//! Above the tools: the hint of the room that the player is in, or at first, the main keys.

use std::sync::Arc;

use bevy::prelude::*;
use skulk_shared::{FloorPlan, Posture, Rooms};

use super::MARGIN;
use super::arrival::Arrival;
use crate::controls::Controls;
use crate::settings::Action;
use crate::ui::*;
use crate::world::palette::{GOLD, PAPER};
use crate::world::{Stage, WorldCamera};

/// The most of the window's width that a hint takes.
const WIDTH: f32 = 0.46;
/// The height of the tools, and of a long hint with room for a figure beside it.
const TOOLS: f32 = 68.0;
const HEIGHT: f32 = 120.0;

#[derive(Default)]
pub(super) struct Guide {
    plan: Option<Arc<FloorPlan>>,
    /// Only a level with hints needs them.
    rooms: Option<Rooms>,
    /// It stays up in a doorway, which is in no room.
    hint: Option<usize>,
    aloft: bool,
}

pub(super) fn draw(
    mut ui: ResMut<Ui>,
    stage: If<Res<Stage>>,
    arrival: Res<Arrival>,
    controls: Controls,
    (world_camera, window, scale): (Res<WorldCamera>, Single<&Window>, Res<UiScale>),
    mut guide: Local<Guide>,
) {
    let plan = stage.known().map.plan();
    if !guide.plan.as_ref().is_some_and(|known| Arc::ptr_eq(known, plan)) {
        *guide =
            Guide { plan: Some(plan.clone()), rooms: (!plan.hints.is_empty()).then(|| Rooms::of(plan)), ..default() };
    }
    let standing = stage.own_thief().filter(|thief| thief.motion.posture != Posture::Down && !stage.map);
    let Some(at) = standing.map(|thief| thief.motion.at) else { return };
    if let Some(rooms) = &guide.rooms
        && let Some(room) = rooms.at(at.tile())
    {
        let here = plan.hints.iter().enumerate().filter(|(_, hint)| rooms.at(hint.at) == Some(room));
        guide.hint = here.min_by_key(|(_, hint)| hint.at.centre().distance(at)).map(|(index, _)| index);
    }

    let aloft =
        guide.hint.is_some() && arrival.has_set_off() && is_aloft(guide.aloft, &stage, &world_camera, &window, &scale);
    guide.aloft = aloft;
    let strip = column().pinned(UiRect { top: MARGIN, bottom: px(TOOLS), ..UiRect::ZERO }).align(AlignItems::Center);
    ui.nest(strip.justify(if aloft { JustifyContent::Start } else { JustifyContent::End }), |ui| {
        if let Some(hint) = guide.hint {
            ui.nest(plate(GOLD).pad(16.0, 10.0).with(|node| node.max_width = percent(100.0 * WIDTH)), |ui| {
                ui.prose(&plan.hints[hint].text, 17.0, PAPER, &controls)
            });
        } else if !arrival.is_settled() {
            ui.nest(plate(Color::NONE).gap(16.0), |ui| {
                ui.key_hint(&controls.movement_legend(), "Move");
                for action in [Action::Sneak, Action::Run, Action::Use, Action::Map] {
                    ui.key_hint(&controls.legend(action), action.title());
                }
            });
        }
    });
}

/// A hint moves to the other edge of the window when it would hide someone, and would hide nobody there.
fn is_aloft(was: bool, stage: &Stage, world_camera: &WorldCamera, window: &Window, scale: &UiScale) -> bool {
    let hides_someone = |aloft| {
        super::actors(stage, world_camera).any(|at| {
            let depth = if aloft { at.y / scale.0 } else { (window.height() - at.y) / scale.0 - TOOLS };
            (0.0..HEIGHT).contains(&depth) && (at.x / window.width() - 0.5).abs() < WIDTH / 2.0 + 0.02
        })
    };
    was ^ (hides_someone(was) && !hides_someone(!was))
}
