//! Bottom middle: the player's health and what they have left to use.

use bevy::prelude::*;
use skulk_shared::Goal;

use super::MARGIN;
use crate::controls::{Controls, Device};
use crate::session::Session;
use crate::settings::Action;
use crate::ui::*;
use crate::world::palette::{CHALK, DANGER, GOLD, ICE, PAPER};
use crate::world::{Stage, WorldCamera};

/// More health than this is shown as a number.
const MOST_HEARTS: u8 = 5;
/// How far from the thief a gamepad's sight is drawn, in metres.
const SIGHT: f32 = 3.0;

pub(super) fn draw(
    mut ui: ResMut<Ui>,
    stage: If<Res<Stage>>,
    session: If<Res<Session>>,
    art: Res<Art>,
    controls: Controls,
    world_camera: Res<WorldCamera>,
    scale: Res<UiScale>,
) {
    let plan = stage.known().map.plan();
    let edge = UiRect { left: px(0), right: px(0), bottom: MARGIN, top: auto() };
    let Some((own, thief)) = stage.own.zip(stage.own_thief()) else {
        return ui.nest(row().pinned(edge).centred(), |ui| {
            ui.nest(plate(Color::NONE).gap(18.0), |ui| {
                ui.put(label("Spectating", 12.0));
                ui.key_hint(&controls.legend(Action::Use), "Next thief");
            });
        });
    };

    ui.nest(row().pinned(edge).centred().gap(4.0), |ui| {
        let slot = || plate(Color::NONE).height(42.0).gap(7.0);
        ui.nest(slot(), |ui| hearts(ui, &art, thief.health, plan.tuning.health, 22.0));
        let tools = [
            (Icon::Coin, GOLD, thief.coins, plan.tuning.coins > 0, Some(Action::Coin)),
            (Icon::Smoke, ICE, thief.smoke_bombs, plan.tuning.smoke_bombs > 0, Some(Action::Smoke)),
            (Icon::Bolt, PAPER, thief.bolts, plan.tuning.bolts > 0, Some(Action::Shoot)),
            (Icon::Key, GOLD, thief.keys, thief.keys > 0, None),
        ];
        for (icon, colour, count, _, action) in tools.into_iter().filter(|tool| tool.3) {
            let opacity = if count > 0 { 1.0 } else { 0.3 };
            let endless = icon == Icon::Bolt && plan.goal == Goal::Siege;
            ui.nest(slot(), |ui| {
                ui.put(art.icon(icon).colour(colour).faded(opacity));
                ui.put(strong(if endless { "∞".to_owned() } else { count.to_string() }, 20.0).faded(opacity));
                if let Some(action) = action {
                    ui.put(label(&controls.legend(action), 10.0).with(|node| node.margin.left = px(4)));
                }
            });
        }
    });

    if controls.device() == Device::Gamepad && controls.stick(Gamepad::right_stick).is_some() {
        let at = world_camera.to_window(own.at + session.steering.aim.normalize_or_zero() * SIGHT) / scale.0 - 12.0;
        ui.put(art.icon(Icon::Crosshair).square(24.0).pinned(UiRect { left: px(at.x), top: px(at.y), ..UiRect::AUTO }));
    }
}

pub(super) fn hearts(ui: &mut Ui, art: &Art, health: u8, full: u8, size: f32) {
    let heart = |whole| art.icon(Icon::Heart).square(size).colour(if whole { DANGER } else { CHALK.with_alpha(0.15) });
    ui.nest(row().gap(size / 7.0), |ui| {
        if full > MOST_HEARTS {
            ui.put(heart(health > 0));
            ui.put(strong(health.to_string(), size * 0.9));
        } else {
            (0..full).for_each(|index| ui.put(heart(index < health)));
        }
    });
}
