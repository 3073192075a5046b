//! The level's briefing as a match opens, the hint of the room that the player is in, and the state of the link.

use bevy::prelude::*;
use skulk_net::{Link, Phase};
use skulk_shared::{Posture, Rooms, Tick, Ticks};

use crate::controls::{Action, Controls};
use crate::session::Session;
use crate::ui::*;
use crate::world::palette::{AMBER, DANGER, GOLD, PAPER};
use crate::world::{Cut, Stage};

/// How long the briefing and the keys stay up.
const OPENING: Ticks = Ticks::seconds(9);

#[derive(Default)]
pub(super) struct Visit {
    /// The first tick of this match that the player saw.
    since: Option<Tick>,
    /// Only a level with hints needs them.
    rooms: Option<Rooms>,
    /// It stays up in a doorway, which is in no room.
    hint: Option<usize>,
}

pub(super) fn draw(
    mut ui: ResMut<Ui>,
    stage: If<Res<Stage>>,
    session: If<Res<Session>>,
    controls: Controls,
    mut cuts: MessageReader<Cut>,
    mut visit: Local<Visit>,
) {
    let (plan, now) = (stage.known().map.plan(), stage.before.tick);
    if cuts.read().count() > 0 || visit.since.is_none() {
        let since = visit.since.filter(|since| *since < now && !stage.is_added()).unwrap_or(now);
        *visit = Visit { since: Some(since), rooms: (!plan.hints.is_empty()).then(|| Rooms::of(plan)), hint: None };
    }
    let opening = visit.since.is_some_and(|since| now - since < OPENING);
    let thief = stage.own.and_then(|own| stage.after.thief(own.id));
    if let Some((rooms, thief)) = visit.rooms.as_ref().zip(thief)
        && let Some(room) = rooms.at(thief.motion.at.tile())
    {
        let here = plan.hints.iter().enumerate().filter(|(_, hint)| rooms.at(hint.at) == Some(room));
        visit.hint = here.min_by_key(|(_, hint)| hint.at.centre().distance(thief.motion.at)).map(|(index, _)| index);
    }

    if stage.map {
        return;
    }
    ui.nest(column().inset(16.0).align(AlignItems::Center), |ui| {
        let card = |ui: &mut Ui, colour, heading: &str, words: &str| card(ui, colour, heading, words, &controls);
        let down = thief.is_some_and(|thief| thief.motion.posture == Posture::Down) && session.finish.is_none();
        match (session.client.link(), session.lobby().map(|lobby| lobby.phase)) {
            (Link::Reconnecting, _) => {}

            (_, Some(Phase::Paused { countdown: Some(seconds) })) => {
                card(ui, AMBER, "Back in play", &format!("In {seconds}…"))
            }
            (_, Some(Phase::Paused { .. })) if !session.is_solo() => {
                card(ui, AMBER, "Paused", "Waiting for the team to come back.")
            }
            _ if down => card(ui, DANGER, "You are down", "A teammate can get you back on your feet."),
            _ if opening && !plan.briefing.is_empty() => card(ui, GOLD, &plan.name, &plan.briefing),
            _ => {}
        }
    });

    ui.nest(
        column()
            .pinned(UiRect { bottom: px(68), ..UiRect::ZERO })
            .align(AlignItems::Center)
            .justify(JustifyContent::End),
        |ui| {
            if let Some(hint) = visit.hint.and_then(|index| plan.hints.get(index)) {
                ui.nest(plate(GOLD).pad(16.0, 10.0).with(|node| node.max_width = percent(46)), |ui| {
                    ui.prose(&hint.text, 17.0, PAPER, &controls)
                });
            } else if opening && thief.is_some() {
                ui.nest(plate(Color::NONE).gap(16.0), |ui| {
                    ui.key_hint(&controls.movement_legend(), "Move");
                    for action in [Action::Sneak, Action::Run, Action::Use, Action::Map] {
                        ui.key_hint(&controls.legend(action), action.title());
                    }
                });
            }
        },
    );
}

/// Over every screen, since nothing in a room answers until the line is back.
pub(super) fn dropped_line(mut ui: ResMut<Ui>, session: If<Res<Session>>, controls: Controls) {
    if *session.client.link() == Link::Reconnecting {
        ui.nest(column().inset(16.0).align(AlignItems::Center), |ui| {
            card(
                ui,
                AMBER,
                "The line has dropped",
                "Dialling again. If the server is there, you get your place back.",
                &controls,
            );
        });
    }
}

fn card(ui: &mut Ui, colour: Color, heading: &str, words: &str, controls: &Controls) {
    ui.nest(panel().edged(UiRect::top(px(2)), colour).pad(20.0, 10.0).gap(3.0).no_wider_than(430.0), |ui| {
        ui.put(title(heading, 22.0).colour(colour));
        ui.prose(words, 15.0, PAPER, controls);
    });
}
