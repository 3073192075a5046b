//! Beside a replay: the objective, the story of the latest incident, and what the selected NPC is doing and why.

use bevy::prelude::*;
use skulk_replay::{Clock, Incident, Names};
use skulk_shared::{NpcView, Profile, Tick, Ticks};

use super::Viewer;
use super::deck::mark;
use crate::hud::objective;
use crate::ui::*;
use crate::world::palette::{self, CHALK, PAPER};

/// How long before its first event and after its last a story is shown.
const MARGIN: Ticks = Ticks::seconds(4);

pub(super) fn draw(mut ui: ResMut<Ui>, viewer: If<Res<Viewer>>, art: Res<Art>) {
    let summary = viewer.player.summary();
    let view = viewer.player.views().0;
    let now = viewer.player.tick();
    objective(&mut ui, &art, &summary.header.plan, view);
    let corner = UiRect { right: px(16), top: px(16), ..UiRect::AUTO };
    ui.nest(column().pinned(corner).width(340.0).gap(6.0), |ui| {
        if let Some((npc, profile)) = viewer.selected.and_then(|id| view.npc(id).zip(summary.npcs.get(&id))) {
            dossier(ui, npc, profile);
        }
        let current = |incident: &&Incident| {
            let end = incident.events.last().map_or(incident.tick, |(tick, _)| *tick);
            (incident.tick - MARGIN..=end + MARGIN).contains(&now)
        };
        let distance = |incident: &&Incident| incident.tick.0.abs_diff(now.0);
        if let Some(incident) = summary.story.incidents().iter().filter(current).min_by_key(distance) {
            ui.nest(panel().pad(14.0, 10.0).gap(4.0), |ui| tell(ui, incident, &summary.names, Some(now), 4));
        }
    });
}

fn dossier(ui: &mut Ui, npc: &NpcView, profile: &Profile) {
    let colour = palette::state(npc.state);
    ui.nest(panel().pad(14.0, 10.0).gap(4.0).edged(UiRect::left(px(3)), colour), |ui| {
        ui.nest(row().gap(10.0).clipped(), |ui| {
            ui.put(title(&profile.name, 20.0).one_line());
            ui.put(label(&format!("{} · No. {}", profile.kind, npc.id), 10.0));
        });
        ui.put(label(&npc.state.to_string(), 15.0).colour(colour));
        ui.put(note(format!("because it {}", npc.why.phrase())).colour(PAPER));
        ui.nest(row().gap(10.0), |ui| {
            ui.put(note("Suspicion"));
            ui.bars((npc.meter.to_f32() * 10.0).ceil() as i32, 10);
        });
    });
}

/// At most `most` lines of an incident's story: how it began, then those round `now`, or with none, what followed.
pub fn tell(ui: &mut Ui, incident: &Incident, names: &Names, now: Option<Tick>, most: usize) {
    ui.nest(row().gap(8.0).with(|node| node.min_height = px(28)), |ui| {
        ui.put(mark(incident.kind));
        ui.put(strong(incident.title(names), 16.0).grow());
    });
    let lines = incident.lines(names);
    let reached = lines.partition_point(|(tick, _)| *tick <= now.unwrap_or_default());
    let skipped = (reached + 1).min(lines.len()).saturating_sub(most);
    for (tick, line) in lines.iter().take(1).chain(lines.iter().skip(1 + skipped)).take(most).cloned() {
        let opacity = if now.is_some_and(|now| now < tick) { 0.3 } else { 1.0 };
        ui.nest(row().gap(8.0).align(AlignItems::Start), |ui| {
            ui.put(note(Clock(tick).to_string()).colour(CHALK).faded(opacity).one_line().width(52.0));
            ui.put(note(line).colour(PAPER).faded(opacity).grow());
        });
    }
}
