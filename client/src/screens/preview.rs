//! Floor plans, drawn small.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use skulk_shared::{FloorPlan, Goal};

use crate::controls::Controls;
use crate::hud::clock;
use crate::settings::Best;
use crate::ui::*;
use crate::world::palette::{CHALK, GOLD};

/// The most pixels across and down.
const SIZE: [u32; 2] = [1100, 700];

#[derive(Clone)]
pub struct Preview {
    pub plan: Arc<FloorPlan>,
    pub picture: Handle<Image>,
}

/// The last one asked for, by name.
#[derive(Resource, Default)]
pub struct Previews(Option<(String, Option<Preview>)>);

#[derive(SystemParam)]
pub struct Draughtsman<'w> {
    last: ResMut<'w, Previews>,
    images: ResMut<'w, Assets<Image>>,
}

impl Draughtsman<'_> {
    /// There is none of a level that only a server has.
    pub fn level(&mut self, name: &str) -> Option<Preview> {
        self.plan(name, || Some(skulk_levels::named(name)?.ok()?.plan))
    }

    pub fn plan(&mut self, name: &str, plan: impl FnOnce() -> Option<Arc<FloorPlan>>) -> Option<Preview> {
        self.last.0.take_if(|(last, _)| last != name);
        let mut draw = |plan: Arc<FloorPlan>| {
            let drawn = skulk_scene::picture::plan(&plan, SIZE);
            Preview { plan, picture: self.images.add(image(drawn.width(), drawn.height(), drawn.rgba().to_vec())) }
        };
        self.last.0.get_or_insert_with(|| (name.to_owned(), plan().map(&mut draw))).1.clone()
    }
}

pub fn goal_name(goal: Goal) -> &'static str {
    match goal {
        Goal::Evade => "Evasion",
        Goal::Heist => "Heist",
        Goal::Coverup => "Cover-up",
        Goal::Siege => "Siege",
    }
}

/// The plan, with its name and a line of words under it.
pub fn card(ui: &mut Ui, name: &str, preview: Option<&Preview>, words: impl FnOnce(&mut Ui)) {
    ui.nest(panel().grow(), |ui| {
        ui.nest(row().grow().centred().clipped(), |ui| match preview {
            Some(preview) => ui.put(picture(&preview.picture).inset(10.0)),
            None => ui.put(note("You get the plan when the match starts.")),
        });
        ui.put(rule());
        ui.nest(column().pad(18.0, 12.0).gap(4.0).height(118.0).clipped(), |ui| {
            ui.nest(row().gap(14.0), |ui| {
                ui.put(title(preview.map_or(name, |preview| &preview.plan.name), 26.0).one_line());
                ui.put(spring());
                if let Some(Preview { plan, .. }) = preview {
                    let size = format!("{} × {} m", plan.terrain.width(), plan.terrain.height());
                    ui.put(note(size).one_line());
                    ui.put(label(goal_name(plan.goal), 12.0).colour(GOLD));
                }
            });
            words(ui);
        });
    });
}

pub fn briefing(ui: &mut Ui, preview: Option<&Preview>, controls: &Controls) {
    if let Some(preview) = preview {
        ui.put(body(controls.spell_out(&preview.plan.briefing)).size(15.0).colour(CHALK));
    }
}

/// A best result, in a few characters.
pub fn boast(goal: Goal, best: &Best) -> String {
    match (goal, best.rank.zip(best.ticks)) {
        (Goal::Evade, _) => format!("Best {}", best.score),
        (_, Some((rank, time))) => format!("{rank} · {}", clock(time)),
        (_, None) => String::new(),
    }
}
