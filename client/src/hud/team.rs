//! Top right: the clock, the ping time, and how each teammate fares.

use bevy::prelude::*;
use skulk_net::Link;
use skulk_shared::Posture;

use super::MARGIN;
use crate::common::words::clock;
use crate::session::Session;
use crate::ui::*;
use crate::world::Stage;
use crate::world::palette::{self, AMBER, CHALK, DANGER};

/// A longer round trip, in milliseconds, is shown as a warning.
const SLOW_PING: u128 = 150;

pub(super) fn draw(mut ui: ResMut<Ui>, stage: If<Res<Stage>>, session: If<Res<Session>>, art: Res<Art>) {
    let corner = UiRect { right: MARGIN, top: MARGIN, ..UiRect::AUTO };
    ui.nest(column().pinned(corner).gap(3.0).align(AlignItems::End), |ui| {
        ui.nest(plate(Color::NONE).gap(12.0), |ui| {
            if !session.is_solo() && *session.client.link() == Link::Online {
                let ping = session.client.ping().as_millis();
                ui.put(note(format!("{ping} ms")).colour(if ping > SLOW_PING { AMBER } else { CHALK }));
            }
            ui.put(strong(clock(stage.before.tick.elapsed()), 16.0));
        });
        for thief in stage.before.thieves.iter().filter(|thief| stage.own.is_none_or(|own| own.id != thief.id)) {
            let here = session.members().iter().any(|member| member.thief == Some(thief.id) && member.connected);
            ui.nest(plate(palette::thief(thief.id)).pad(8.0, 2.0).gap(8.0).width(190.0), |ui| {
                let name = stage.names.get(&thief.id).map_or("", String::as_str);
                ui.nest(row().grow().clipped(), |ui| ui.put(strong(name, 14.0).one_line()));
                match thief.motion.posture {
                    _ if !here => ui.put(label("Away", 11.0)),
                    Posture::Down => ui.put(label("Down", 11.0).colour(DANGER)),
                    Posture::Hidden => ui.put(label("Hidden", 11.0)),
                    _ => super::tools::hearts(ui, &art, thief.health, stage.known().map.tuning().health, 13.0),
                }
            });
        }
    });
}
