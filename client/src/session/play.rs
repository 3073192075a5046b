//! The player's hands go to the server, and the match comes back to the stage.

use bevy::prelude::*;
use skulk_protocol::{Phase, Request};
use skulk_scene::place;

use super::Session;
use crate::common::{Route, Screen};
use crate::controls::Controls;
use crate::settings::Action;
use crate::world::{Own, SceneWriter, WorldCamera, next_thief};

pub(super) fn steer(
    session: If<ResMut<Session>>,
    controls: Controls,
    route: Res<Route>,
    window: Single<&Window>,
    world_camera: Res<WorldCamera>,
    time: Res<Time<Real>>,
) {
    let Session { client, steering, .. } = session.into_inner().into_inner();
    let picture = client.picture().filter(|_| route.shows(Screen::Play));
    let input = match picture.and_then(|picture| Some((picture.own?, picture.known.map.tuning()))) {
        Some((own, tuning)) => {
            let cursor = window.cursor_position().map(|cursor| world_camera.to_world(cursor) - place(own.motion.at));
            steering.input(&controls, cursor, tuning)
        }
        None => steering.idle(),
    };
    client.update(time.last_update().unwrap_or(time.startup()), input);
}

/// A solo game's pause and debug view, and whom a spectator follows.
pub(super) fn switch(mut session: If<ResMut<Session>>, controls: Controls, route: Res<Route>) {
    let in_match = session.lobby().is_some_and(|lobby| matches!(lobby.phase, Phase::Playing | Phase::Paused { .. }));
    let pause = session.is_solo() && route.passes_through(Screen::Pause);
    if std::mem::replace(&mut session.paused, pause) != pause && in_match {
        session.ask(Request::Pause(pause));
    }
    if let Some(tick) = session.client.latest_view().map(|view| view.tick) {
        let is_peeking = session.debug;
        session.peek.follow(tick, is_peeking);
    }
    if !route.shows(Screen::Play) {
        return;
    }
    if session.is_solo() && in_match && controls.began(Action::Debug) {
        session.debug ^= true;
        session.ask(Request::LiftFog(session.debug));
    }
    if let Some(view) = session.client.latest_view().filter(|_| controls.began(Action::Use)) {
        session.focus = next_thief(view, session.focus);
    }
}

pub(super) fn stage(
    mut session: If<ResMut<Session>>,
    mut scene_writer: SceneWriter,
    controls: Controls,
    route: Res<Route>,
) {
    let anew = std::mem::take(&mut session.began);
    let Some((picture, lobby)) = session.client.picture().zip(session.lobby()) else { return };
    let held = |action| route.shows(Screen::Play) && controls.held(action);
    scene_writer.show(picture.known, [picture.from, picture.to], anew, |stage| {
        stage.share = picture.share;
        stage.own =
            picture.own.map(|own| Own { id: own.thief, at: place(own.motion.at), aim: own.facing, gait: own.gait });
        stage.omniscient = session.debug;
        stage.debug = session.debug;
        stage.map = held(Action::Map);
        stage.focus = session.focus;
        stage.use_key = controls.legend(Action::Use);
        let throw = session.steering.aim.clamp_length_max(picture.known.map.tuning().throw_range.to_f32());
        stage.throw = stage.own.filter(|_| held(Action::Coin) || held(Action::Smoke)).map(|own| own.at + throw);
        // Whoever has left keeps their name for as long as their thief is on the map.
        stage.names.extend(lobby.members.iter().filter_map(|member| Some((member.thief?, member.name.to_string()))));
    });
}
