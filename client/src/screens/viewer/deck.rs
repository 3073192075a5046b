//! The viewer's controls: a timeline marked with incidents, and a row of buttons.

use bevy::prelude::*;
use skulk_replay::{Clock, Ending, IncidentKind};
use skulk_shared::{TICKS_PER_SECOND, Tick};

use super::{SPEEDS, Viewer};
use crate::common::words::sentence;
use crate::common::{Route, Screen};
use crate::controls::Controls;
use crate::ui::*;
use crate::world::next_thief;
use crate::world::palette::{AMBER, CHALK, DANGER, EVIDENCE, GOLD, PAPER};

/// How far left and right move the timeline, in ticks.
const SKIP: f64 = 5.0 * TICKS_PER_SECOND as f64;
/// How long before an incident the viewer stops to show it, in ticks.
const RUN_UP: f64 = 2.0 * TICKS_PER_SECOND as f64;
/// Marks nearer than this share of the timeline would cover each other.
const MARK_SPACING: f64 = 1.0 / 300.0;
const BUTTON: f32 = 30.0;

/// Each kind has a shape as well as a colour.
pub(super) fn mark(kind: IncidentKind) -> Element {
    match kind {
        IncidentKind::Alarm => strong("▼", 15.0).colour(AMBER),
        IncidentKind::Capture => strong("✖", 15.0).colour(DANGER),
        IncidentKind::Bust => strong("◆", 15.0).colour(EVIDENCE),
        IncidentKind::Body => strong("●", 15.0).colour(PAPER),
        IncidentKind::Evidence => strong("○", 15.0).colour(EVIDENCE),
        IncidentKind::Warning => strong("◇", 15.0).colour(EVIDENCE),
    }
}

pub(super) fn draw(mut ui: ResMut<Ui>, mut viewer: If<ResMut<Viewer>>, mut route: ResMut<Route>, controls: Controls) {
    ui.page(Screen::Viewer.into(), column().justify(JustifyContent::End).pad(16.0, 16.0), |ui| {
        ui.keep_hotkeys();
        ui.nest(panel().pad(16.0, 8.0).gap(4.0), |ui| {
            timeline(ui, &mut viewer);
            ui.nest(row().gap(5.0), |ui| {
                buttons(ui, &mut viewer, &controls);
                if ui.button_as("Close", "Close", BUTTON) || ui.back() {
                    route.back();
                }
            });
            let ending = viewer.player.summary().ending;
            let keys = controls.device().pick(
                "Space pause   ← → skip   , . step   [ ] incidents   − + speed   WASD pan   Wheel zoom   Click anyone to follow",
                "A pause   ← → skip   LB RB incidents   Right stick pan   LT RT zoom   X next guard   Y team or world",
            );
            let remark = if ending == Ending::Closed { note(keys) } else { note(sentence(ending)).colour(AMBER) };
            ui.put(remark.size(12.0).one_line());
        });
    });
}

fn timeline(ui: &mut Ui, viewer: &mut Viewer) {
    let it = ui.poll("Timeline");
    match it.grip {
        Some(share) => viewer.jump_to(f64::from(share) * viewer.length()),
        None if it.pressed => viewer.play_or_pause(),
        None => viewer.jump_to(viewer.now + f64::from(it.step) * SKIP),
    }
    let length = viewer.length().max(1.0);
    let at = |tick: f64, top: f32| {
        let place = UiRect { left: percent(100.0 * tick / length), top: px(top), ..UiRect::AUTO };
        row().pinned(place).width(0.0).centred()
    };
    ui.nest(row().gap(14.0), |ui| {
        ui.put(strong(Clock(Tick(viewer.now as u32)).to_string(), 16.0).one_line().width(72.0));
        ui.nest(row().grow().height(36.0).control("Timeline", ControlKind::Dial), |ui| {
            let colour = if it.focused { GOLD } else { PAPER };
            ui.nest(row().grow().height(4.0).fill(CHALK.with_alpha(0.2)), |ui| {
                ui.put(row().height(4.0).fill(colour).with(|node| node.width = percent(100.0 * viewer.now / length)));
            });
            let mut last = None;
            for incident in viewer.player.summary().story.incidents() {
                let tick = f64::from(incident.tick.0);
                let slot = Some(((tick / length / MARK_SPACING) as u32, incident.kind));
                if std::mem::replace(&mut last, slot) != slot {
                    let top = if incident.kind == IncidentKind::Alarm { -3.0 } else { 20.0 };
                    ui.nest(at(tick, top), |ui| ui.put(mark(incident.kind).one_line()));
                }
            }
            ui.nest(at(viewer.now, 11.0), |ui| ui.put(row().square(14.0).rounded(7.0).fill(colour)));
        });
        ui.put(note(Clock(viewer.player.summary().length).to_string()).one_line());
    });
}

fn buttons(ui: &mut Ui, viewer: &mut Viewer, controls: &Controls) {
    use GamepadButton as Pad;
    use KeyCode::*;

    let press =
        |ui: &mut Ui, name, words: &str, key, pad| ui.button_as(name, words, BUTTON) | controls.hotkey(key, pad);
    let incidents = viewer.player.summary().story.incidents();
    let stops = || incidents.iter().map(|incident| (f64::from(incident.tick.0) - RUN_UP).max(0.0));
    let earlier = stops().rfind(|stop| *stop < viewer.now - RUN_UP / 2.0).unwrap_or(0.0);
    let later = stops().find(|stop| *stop > viewer.now).unwrap_or(viewer.length());

    if press(ui, "Previous incident", "◀◀", BracketLeft, Some(Pad::LeftTrigger)) {
        viewer.jump_to(earlier);
    }
    if press(ui, "Step back", "◀|", Comma, None) {
        viewer.step(-1.0);
    }
    if press(ui, "Play or pause", if viewer.playing { "❚❚" } else { "▶ " }, KeyK, None) {
        viewer.play_or_pause();
    }
    if press(ui, "Step", "|▶", Period, None) {
        viewer.step(1.0);
    }
    if press(ui, "Next incident", "▶▶", BracketRight, Some(Pad::RightTrigger)) {
        viewer.jump_to(later);
    }
    ui.put(row().width(10.0));
    if press(ui, "Slower", "−", Minus, None) {
        viewer.speed = viewer.speed.saturating_sub(1);
    }
    ui.nest(row().width(56.0).centred(), |ui| ui.put(strong(format!("{}×", SPEEDS[viewer.speed]), 15.0).one_line()));
    if press(ui, "Faster", "+", Equal, None) {
        viewer.speed = (viewer.speed + 1).min(SPEEDS.len() - 1);
    }
    ui.put(spring());
    if press(ui, "Next thief", "Next thief", KeyT, None) {
        viewer.follow(next_thief(viewer.player.views().0, viewer.focus));
    }
    if press(ui, "Next guard", "Next guard", KeyG, Some(Pad::West)) {
        viewer.next_npc();
    }
    viewer.whole_world ^=
        press(ui, "View", if viewer.whole_world { "Whole world" } else { "Team's view" }, KeyV, Some(Pad::North));
    viewer.debug ^= ui.button_as("Ranges", if viewer.debug { "✓ Ranges" } else { "Ranges" }, BUTTON);
}
