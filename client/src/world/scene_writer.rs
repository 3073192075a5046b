//! Puts a live match, a replay or the title's scene on the world's [`Stage`].

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use skulk_shared::{Known, ThiefId, View};

use super::{Cut, Focus, Stage, WorldCamera};
use crate::settings::Settings;

/// The player hears from their thief, or with none, from the middle of the screen.
pub fn ears(stage: &Stage, world_camera: &WorldCamera) -> Vec2 {
    stage.own.map_or(world_camera.centre, |own| own.at)
}

/// The thief after the one that the camera follows, or the first.
pub fn next_thief(view: &View, focus: Focus) -> Focus {
    let followed = if let Focus::Thief(id) = focus { Some(id) } else { view.thieves.first().map(|thief| thief.id) };
    let ids = || view.thieves.iter().map(|thief| thief.id);
    let lost = matches!(focus, Focus::Npc(_) | Focus::Place(_));
    ids().find(|id: &ThiefId| !lost && Some(*id) > followed).or(ids().next()).map_or(Focus::Team, Focus::Thief)
}

#[derive(SystemParam)]
pub struct SceneWriter<'w, 's> {
    commands: Commands<'w, 's>,
    stage: Option<ResMut<'w, Stage>>,
    settings: Res<'w, Settings>,
}

impl SceneWriter<'_, '_> {
    /// Shows a moment between two views. Another floor plan, or `anew`, starts from an empty stage.
    pub fn show(&mut self, known: &Known, views: [&View; 2], anew: bool, direct: impl FnOnce(&mut Stage)) {
        let shake = self.settings.screen_shake;
        let set = |stage: &mut Stage| {
            stage.learn(known);
            stage.before.clone_from(views[0]);
            stage.after.clone_from(views[1]);
            stage.shake = shake;
            direct(stage);
        };
        match &mut self.stage {
            Some(stage) if !anew && Arc::ptr_eq(stage.known().map.plan(), known.map.plan()) => set(stage),
            _ => {
                let mut stage = Stage::new(known);
                set(&mut stage);
                self.commands.insert_resource(stage);
                self.commands.write_message(Cut);
            }
        }
    }
}
