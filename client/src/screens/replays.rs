//! The replays in the data folder, the latest first.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bevy::prelude::*;
use skulk_replay::{Reader, Summary};
use skulk_shared::{EndReason, Outcome};

use super::preview::{self, PreviewCache};
use super::sheet::Pages;
use super::trouble::Trouble;
use super::viewer::Viewer;
use crate::common::words::{clock, sentence};
use crate::common::{Game, Route, Screen};
use crate::session::open_replay;
use crate::ui::*;
use crate::world::palette::{AMBER, CHALK, GOLD, PAPER};

const PAGE: usize = 8;

#[derive(Default)]
pub struct ReplayList {
    /// With when each was last written.
    files: Vec<(SystemTime, PathBuf)>,
    /// The level of each that has been listed.
    levels: HashMap<PathBuf, String>,
    page: i32,
    /// The one that last had the focus, and what it holds.
    open: Option<(PathBuf, anyhow::Result<Summary>)>,
}

pub fn draw(
    mut pages: Pages,
    mut preview_cache: PreviewCache,
    game: Res<Game>,
    mut commands: Commands,
    mut replays: Local<ReplayList>,
) {
    let ReplayList { files, levels, page, open } = &mut *replays;
    if pages.is_opening(Screen::Replays) {
        *files = list(&game.data.join("replays"));
        *levels = HashMap::new();
        *open = None;
    }
    pages.menu(Screen::Replays, "Replays", |ui, route| {
        if files.is_empty() {
            return ui.nest(column().grow().centred().gap(8.0), |ui| {
                ui.put(title("Nothing on file", 26.0).colour(CHALK));
                ui.put(note("Every match that you finish is kept here."));
            });
        }
        ui.nest(column().width(330.0).gap(4.0), |ui| {
            ui.paged(files, PAGE, page, |ui, (written, path)| {
                let name = skulk_shared::printable(&path.file_stem().unwrap_or_default().to_string_lossy());
                let it = ui.line(&name, ControlKind::Button, |ui, it| {
                    let level = levels.entry(path.clone()).or_insert_with(|| level_of(path).unwrap_or(name.clone()));
                    let name = strong(&*level, 17.0).one_line().colour(if it.focused { GOLD } else { PAPER });
                    ui.nest(row().grow().clipped(), |ui| ui.put(name));
                    ui.put(note(ago(*written)).one_line());
                });
                if it.focused && open.as_ref().is_none_or(|(open, _)| open != path) {
                    *open = Some((path.clone(), open_replay(path).map(|player| player.summary().clone())));
                }
                if it.pressed {
                    watch(path, route, &mut commands);
                }
            });
        });
        match open {
            Some((path, Ok(summary))) => {
                let preview = preview_cache.plan(&path.to_string_lossy(), || Some(summary.header.plan.clone()));
                preview::card(ui, "", preview.as_ref(), |ui| describe(ui, summary, path));
            }
            Some((_, Err(error))) => {
                ui.nest(panel().grow().centred().pad(24.0, 24.0), |ui| ui.put(body(sentence(error)).colour(AMBER)))
            }
            None => {}
        }
    });
}

/// Opens the viewer on a file, or says why not.
pub fn watch(path: &Path, route: &mut Route, commands: &mut Commands) {
    match Viewer::open(path) {
        Ok(viewer) => {
            commands.insert_resource(viewer);
            route.open(Screen::Viewer);
        }
        Err(error) => Trouble::new("Could not open the replay", error, None).show(route, commands),
    }
}

fn describe(ui: &mut Ui, summary: &Summary, path: &Path) {
    let ending = match (summary.result, summary.reason) {
        (Some((Outcome::Won, ..)), _) => "Won in",
        (Some((Outcome::Lost, ..)), _) => "Lost after",
        (_, Some(EndReason::TimedOut)) => "Out of time after",
        (_, Some(EndReason::Stopped)) => "Stopped after",
        (_, Some(EndReason::Abandoned)) => "Abandoned after",
        _ => "Broken off after",
    };
    let crew = skulk_shared::printable(&summary.players.join(", "));
    ui.put(body(format!("{ending} {}  ·  {crew}", clock(summary.length.elapsed()))).one_line());
    ui.put(note(path.display().to_string()).size(12.0).one_line());
}

fn level_of(replay: &Path) -> Option<String> {
    let reader = Reader::new(BufReader::new(File::open(replay).ok()?)).ok()?;
    Some(skulk_shared::printable(&reader.header().plan.name))
}

fn list(folder: &Path) -> Vec<(SystemTime, PathBuf)> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let replays = entries.filter(|entry| entry.path().extension().is_some_and(|end| end == skulk_replay::EXTENSION));
    let mut files: Vec<_> =
        replays.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()))).collect();
    files.sort_by(|a, b| b.cmp(a));
    files
}

fn ago(time: SystemTime) -> String {
    match time.elapsed().unwrap_or_default().as_secs() / 60 {
        0 => "just now".to_owned(),
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} h ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}
