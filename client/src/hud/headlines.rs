//! A few large words for each turn of fortune.

use bevy::prelude::*;
use skulk_shared::{Event, Interaction};

use crate::common::{Feed, Route, Screen};
use crate::ui::*;
use crate::world::palette::{AMBER, DANGER, GOLD, SAFE};
use crate::world::{Happened, Stage};

const SECONDS: f32 = 2.5;

pub(super) fn draw(
    mut ui: ResMut<Ui>,
    mut events: MessageReader<Happened>,
    stage: Option<Res<Stage>>,
    route: Res<Route>,
    time: Res<Time<Real>>,
    mut headlines: Local<Feed<(String, Color), 2>>,
) {
    headlines.age(&time);
    let Some(stage) = stage.filter(|_| route.watches_match()) else { return *headlines = default() };
    events.read().filter_map(|happened| headline(&happened.event, &stage)).for_each(|line| headlines.push(line));
    let top = if route.shows(Screen::Viewer) { 24.0 } else { 140.0 };
    ui.nest(column().inset(top).gap(4.0).align(AlignItems::Center), |ui| {
        for ((words, colour), opacity) in headlines.fresh(SECONDS) {
            ui.nest(plate(Color::NONE).pad(18.0, 5.0).faded(opacity), |ui| {
                ui.put(title(words, 24.0).colour(*colour).faded(opacity));
            });
        }
    });
}

fn headline(event: &Event, stage: &Stage) -> Option<(String, Color)> {
    let status = stage.after.status;
    let (words, colour) = match event {
        Event::LostGoal { .. } => ("Shaken off", SAFE),
        Event::Used { deed: Interaction::TakeLoot, .. } if status.done == status.total => {
            ("That is the lot. Get out!", GOLD)
        }
        Event::Retried { thief } if stage.own.is_some_and(|own| own.id == *thief) => ("Try again", SAFE),
        Event::InspectorCalled {} => ("They have called an inspector", AMBER),
        Event::InspectionStarted {} => ("The inspector is here", AMBER),
        Event::InspectionEnded {} => ("The inspection is over", SAFE),
        Event::EvidenceSpotted { .. } => ("Evidence spotted", DANGER),
        Event::ConstructDefeated { .. } => ("Construct destroyed", GOLD),
        Event::Caught { thief, .. } if stage.own.is_none_or(|own| own.id != *thief) => {
            return Some((format!("{} is down", stage.names.get(thief)?), DANGER));
        }
        _ => return None,
    };
    Some((words.to_owned(), colour))
}
