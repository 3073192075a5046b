//! Top middle: the level's briefing, and why the player cannot play just now.

use bevy::prelude::*;
use skulk_net::Link;
use skulk_protocol::Phase;
use skulk_shared::Posture;

use super::arrival::Arrival;
use crate::controls::Controls;
use crate::session::Session;
use crate::ui::*;
use crate::world::Stage;
use crate::world::palette::{AMBER, DANGER, GOLD, PAPER};

pub(super) fn draw(
    mut ui: ResMut<Ui>,
    stage: If<Res<Stage>>,
    session: If<Res<Session>>,
    arrival: Res<Arrival>,
    controls: Controls,
) {
    let plan = stage.known().map.plan();
    let down = stage.own_thief().is_some_and(|thief| thief.motion.posture == Posture::Down) && session.finish.is_none();
    let nobody_stands = plan.tuning.retries > 0 && stage.before.thieves.iter().all(|thief| thief.health == 0);
    let mut show = |colour, heading: &str, words: &str| banner(&mut ui, colour, heading, words, &controls);
    match session.lobby().map(|lobby| lobby.phase) {
        _ if stage.map || *session.client.link() == Link::Reconnecting => {}
        Some(Phase::Paused { countdown: Some(seconds) }) => show(AMBER, "Back in play", &format!("In {seconds}…")),
        Some(Phase::Paused { .. }) if !session.is_solo() => show(AMBER, "Paused", "Waiting for the team to come back."),
        _ if down && nobody_stands => show(DANGER, "Caught", "When the hunt dies down, you start this room again."),
        _ if down => show(DANGER, "You are down", "A teammate can get you back on your feet."),
        _ if !arrival.has_set_off() && !plan.briefing.is_empty() => show(GOLD, &plan.name, &plan.briefing),
        _ => {}
    }
}

/// Over every screen, since nothing in a room answers until the line is back.
pub(super) fn dropped_line(mut ui: ResMut<Ui>, session: If<Res<Session>>, controls: Controls) {
    if *session.client.link() == Link::Reconnecting {
        let words = "Dialling again. If the server is there, you get your place back.";
        banner(&mut ui, AMBER, "The line has dropped", words, &controls);
    }
}

fn banner(ui: &mut Ui, colour: Color, heading: &str, words: &str, controls: &Controls) {
    ui.nest(column().inset(16.0).align(AlignItems::Center), |ui| {
        ui.nest(panel().edged(UiRect::top(px(2)), colour).pad(20.0, 10.0).gap(3.0).no_wider_than(560.0), |ui| {
            ui.put(title(heading, 22.0).colour(colour));
            ui.prose(words, 15.0, PAPER, controls);
        });
    });
}
