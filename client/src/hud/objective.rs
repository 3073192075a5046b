//! Top left: what to do, and how far the team has got.

use bevy::prelude::*;
use skulk_shared::{Countdown, FloorPlan, Goal, View};

use super::MARGIN;
use crate::common::words::clock;
use crate::ui::*;
use crate::world::Stage;
use crate::world::palette::{AMBER, CHALK, DANGER, GOLD, SAFE};

pub(super) fn draw(mut ui: ResMut<Ui>, stage: If<Res<Stage>>, art: Res<Art>) {
    objective(&mut ui, &art, stage.known().map.plan(), &stage.before);
}

pub fn objective(ui: &mut Ui, art: &Art, plan: &FloorPlan, view: &View) {
    let status = view.status;
    let progress = format!("{} / {}", status.done, status.total);
    let (task, figure, colour) = match (plan.goal, status.countdown) {
        (Goal::Evade, _) => match plan.tuning.target_score {
            0 => ("Shake off pursuers", Some(status.score.to_string()), GOLD),
            target => ("Shake off pursuers", Some(format!("{} / {target}", status.score)), GOLD),
        },
        (Goal::Heist, _) if status.done < status.total => ("Take all the loot", Some(progress), GOLD),
        (Goal::Heist, _) => ("Everyone to the exit", Some(progress), SAFE),
        (Goal::Coverup, Some(Countdown::InspectionEnds(_))) => ("Outlast the inspection", None, GOLD),
        (Goal::Coverup, _) => ("Hide the evidence", None, GOLD),
        (Goal::Siege, _) => ("Destroy the constructs", Some(progress), GOLD),
    };

    let corner = UiRect { left: MARGIN, top: MARGIN, ..UiRect::AUTO };
    ui.nest(column().pinned(corner).gap(4.0).align(AlignItems::Start), |ui| {
        ui.nest(plate(colour).gap(18.0).no_wider_than(300.0), |ui| {
            ui.nest(column().gap(2.0).clipped(), |ui| {
                ui.put(label(&plan.name, 11.0));
                ui.put(strong(task, 16.0).one_line());
            });
            if let Some(figure) = figure {
                ui.put(strong(figure, 26.0).colour(colour).one_line());
            }
        });
        if let Some(countdown) = status.countdown {
            let (what, tick) = match countdown {
                Countdown::InspectionStarts(tick) => ("Inspector arrives in", tick),
                Countdown::InspectionEnds(tick) => ("Inspection ends in", tick),
            };
            ui.nest(plate(AMBER).gap(10.0), |ui| {
                ui.put(note(what).one_line());
                ui.put(strong(clock(tick - view.tick), 18.0).colour(AMBER));
            });
        }
        if status.warnings > 0 {
            ui.nest(plate(DANGER).gap(6.0), |ui| {
                ui.put(art.icon(Icon::Eye).colour(DANGER));
                ui.put(art.icon(Icon::Eye).colour(if status.warnings > 1 { DANGER } else { CHALK.with_alpha(0.2) }));
                ui.put(note(if status.warnings > 1 { "Busted" } else { "One more find is a bust" }).one_line());
            });
        }
    });
}
