//! The player's records, as the choice of level shows them.

use skulk_levels::{BUILT_INS, BuiltIn};
use skulk_protocol::Crew;
use skulk_shared::Goal;

use super::preview::goal_name;
use crate::common::words::{capitalised, clock, company};
use crate::settings::{Best, Settings};
use crate::ui::*;
use crate::world::palette::{CHALK, GOLD};

/// Beside a level's name: this crew's best, or else one from before crews were noted, or else the kind of job.
pub fn remark(ui: &mut Ui, level: &BuiltIn, crew: Crew, settings: &Settings) {
    if let Some(best) = settings.records.of(level.name, crew) {
        ui.put(strong(figures(level, best), 14.0).colour(GOLD).one_line());
    } else if let Some(best) = settings.bests_of_unknown_crews.get(level.name) {
        ui.put(label("Old", 10.0).one_line());
        ui.put(note(figures(level, *best)).one_line());
    } else if level.name == BUILT_INS[0].name {
        ui.put(note("Start here").one_line());
    } else {
        ui.put(note(goal_name(level.goal)).one_line());
    }
}

/// One line with every crew's best on a level, this crew's first.
pub fn line(ui: &mut Ui, level: Option<&BuiltIn>, crew: Crew, settings: &Settings) {
    ui.nest(row().height(20.0).gap(22.0).clipped(), |ui| {
        let Some(level) = level else { return };
        let mut put = |whose: &str, best, colour| {
            ui.put(note(format!("{}: {}", capitalised(whose), figures(level, best))).colour(colour).one_line());
        };
        if let Some(best) = settings.records.of(level.name, crew) {
            put(&company(crew), best, GOLD);
        }
        if let Some(best) = settings.bests_of_unknown_crews.get(level.name) {
            put("old, crew unknown", *best, CHALK);
        }
        for (other, best) in settings.records.on(level.name).filter(|(other, _)| *other != crew) {
            put(&company(other), best, CHALK);
        }
    });
}

fn figures(level: &BuiltIn, best: Best) -> String {
    match best.rank.zip(best.ticks) {
        Some((rank, time)) if level.goal != Goal::Evade => format!("{rank} · {}", clock(time)),
        _ => format!("Best {}", best.score),
    }
}
