//! Above the tools: the hint of the room that the player is in, or at first, the main keys.

use std::sync::Arc;

use bevy::prelude::*;
use skulk_shared::{FloorPlan, Rooms};

use super::arrival::Arrival;
use crate::controls::{Action, Controls};
use crate::ui::*;
use crate::world::Stage;
use crate::world::palette::{GOLD, PAPER};

#[derive(Default)]
pub(super) struct Guide {
    plan: Option<Arc<FloorPlan>>,
    /// Only a level with hints needs them.
    rooms: Option<Rooms>,
    /// It stays up in a doorway, which is in no room.
    hint: Option<usize>,
}

pub(super) fn draw(
    mut ui: ResMut<Ui>,
    stage: If<Res<Stage>>,
    arrival: Res<Arrival>,
    controls: Controls,
    mut guide: Local<Guide>,
) {
    let plan = stage.known().map.plan();
    if !guide.plan.as_ref().is_some_and(|known| Arc::ptr_eq(known, plan)) {
        *guide =
            Guide { plan: Some(plan.clone()), rooms: (!plan.hints.is_empty()).then(|| Rooms::of(plan)), hint: None };
    }
    let Some(at) = stage.own_thief().filter(|_| !stage.map).map(|thief| thief.motion.at) else { return };
    if let Some(rooms) = &guide.rooms
        && let Some(room) = rooms.at(at.tile())
    {
        let here = plan.hints.iter().enumerate().filter(|(_, hint)| rooms.at(hint.at) == Some(room));
        guide.hint = here.min_by_key(|(_, hint)| hint.at.centre().distance(at)).map(|(index, _)| index);
    }

    let above_the_tools = column().pinned(UiRect { bottom: px(68), ..UiRect::ZERO });
    ui.nest(above_the_tools.align(AlignItems::Center).justify(JustifyContent::End), |ui| {
        if let Some(hint) = guide.hint {
            ui.nest(plate(GOLD).pad(16.0, 10.0).with(|node| node.max_width = percent(46)), |ui| {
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
