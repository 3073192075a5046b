//! Floor plans, drawn small.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use skulk_host::Catalogue;
use skulk_levels::Unseeded;
use skulk_shared::{FloorPlan, Goal};

use super::levels::caption;
use crate::common::Game;
use crate::controls::Controls;
use crate::session::Session;
use crate::ui::*;
use crate::world::palette::{CHALK, GOLD};

/// The most pixels across and down, before the interface is scaled.
const SIZE: [f32; 2] = [740.0, 380.0];
/// Fine lines fade when a plan is drawn small, so its picture is brightened.
const EXPOSURE: Color = Color::linear_rgb(2.0, 2.0, 2.0);

#[derive(Clone)]
pub struct Preview {
    pub plan: Arc<FloorPlan>,
    pub picture: Handle<Image>,
}

/// The last one asked for, by name.
#[derive(Resource, Default)]
pub struct Previews(Option<(String, Option<Preview>)>);

#[derive(SystemParam)]
pub struct PreviewCache<'w> {
    last: ResMut<'w, Previews>,
    images: ResMut<'w, Assets<Image>>,
    scale: Res<'w, UiScale>,
    game: Res<'w, Game>,
}

impl PreviewCache<'_> {
    /// There is none of the secret level, nor of a remote server's own: a file of that name here may be quite another.
    pub fn level(&mut self, name: &str, session: Option<&Session>) -> Option<Preview> {
        if is_secret(name) {
            return None;
        }
        if session.is_some_and(|session| session.remote().is_some()) {
            return self.plan(&format!("remote/{name}"), || Some(skulk_levels::named(name)?.ok()?.plan));
        }
        let data = self.game.data.clone();
        self.plan(name, || Some(Catalogue::of(&data).load(name)?.ok()?.plan))
    }

    pub fn plan(&mut self, name: &str, plan: impl FnOnce() -> Option<Arc<FloorPlan>>) -> Option<Preview> {
        self.last.0.take_if(|(last, _)| last != name);
        let mut draw = |plan: Arc<FloorPlan>| {
            let drawn = skulk_scene::picture::plan(&plan, SIZE.map(|side| (side * self.scale.0) as u32));
            Preview { plan, picture: self.images.add(image(drawn.width(), drawn.height(), drawn.rgba().to_vec())) }
        };
        self.last.0.get_or_insert_with(|| (name.to_owned(), plan().map(&mut draw))).1.clone()
    }
}

/// Whether it is a generated level whose seed the server draws and keeps.
fn is_secret(level: &str) -> bool {
    Unseeded::parse(level).is_some()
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
            Some(preview) => ui.put(picture(&preview.picture).inset(12.0).colour(EXPOSURE)),
            None => ui.put(note("You get the plan when the match starts.")),
        });
        ui.put(rule());
        ui.nest(column().pad(18.0, 12.0).gap(4.0).height(118.0).clipped(), |ui| {
            ui.nest(row().gap(14.0), |ui| {
                ui.put(
                    title(preview.map_or_else(|| caption(name), |preview| preview.plan.name.clone()), 26.0).one_line(),
                );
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

pub fn briefing(ui: &mut Ui, name: &str, preview: Option<&Preview>, controls: &Controls) {
    if let Some(preview) = preview {
        ui.prose(&preview.plan.briefing, 15.0, CHALK, controls);
    } else if is_secret(name) {
        let words = "A new building for each match. The server keeps its number secret until the match ends.";
        ui.prose(words, 15.0, CHALK, controls);
    }
}
