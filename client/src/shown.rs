//! What the window shows, as data. With `RUST_LOG=skulk::shown=debug` it is logged as JSON whenever it changes.

use std::collections::BTreeMap;

use bevy::log::Level;
use bevy::prelude::*;
use bevy::text::EditableText;
use bevy::ui::UiStack;
use serde::{Deserialize, Serialize};
use skulk_scene::place;

use crate::ui::Ui;
use crate::world::{Stage, WorldCamera};

pub fn plugin(app: &mut App) {
    if bevy::log::tracing::enabled!(Level::DEBUG) {
        app.add_systems(First, log);
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    pub screen: String,
    /// Every text of the interface, from the back to the front.
    pub texts: Vec<String>,
    /// The middle of each control, in pixels from the window's top left.
    pub controls: BTreeMap<String, [f32; 2]>,
    pub focus: Option<String>,
    /// The tick of the picture, while the world is drawn.
    pub tick: Option<u32>,
    /// The place at the window's top left, in metres, and the scale.
    pub top_left: [f32; 2],
    pub pixels_per_metre: f32,
    /// Where each thief is drawn, by name, in metres.
    pub thieves: BTreeMap<String, [f32; 2]>,
    /// Where each NPC is, by id.
    pub npcs: BTreeMap<u16, [f32; 2]>,
}

impl Shown {
    /// As of the last frame.
    pub fn of(world: &World) -> Self {
        let ui = world.resource::<Ui>();
        let text = |node: &Entity| {
            let typed = || Some(world.get::<EditableText>(*node)?.value().to_string());
            world.get::<Text>(*node).map(|text| text.0.clone()).or_else(typed)
        };
        let mut shown = Self {
            screen: ui.page_name().to_owned(),
            texts: world.resource::<UiStack>().uinodes.iter().filter_map(text).collect(),
            controls: ui
                .controls()
                .iter()
                .map(|control| (control.name.clone(), control.area.center().into()))
                .collect(),
            focus: ui.focused().map(str::to_owned),
            ..default()
        };
        if let Some(stage) = world.get_resource::<Stage>() {
            let world_camera = world.resource::<WorldCamera>();
            shown.top_left = world_camera.to_world(Vec2::ZERO).into();
            shown.pixels_per_metre = world_camera.pixels_per_metre;
            shown.tick = Some(stage.before.tick.0);
            for thief in &stage.after.thieves {
                let from = place(stage.before.thief(thief.id).unwrap_or(thief).motion.at);
                let own = stage.own.filter(|own| own.id == thief.id);
                let at = own.map_or(from.lerp(place(thief.motion.at), stage.share), |own| own.at);
                shown.thieves.insert(stage.names.get(&thief.id).cloned().unwrap_or_default(), at.into());
            }
            shown.npcs = stage.after.npcs.iter().map(|npc| (npc.id.0, place(npc.at).into())).collect();
        }
        shown
    }

    /// Whether any text holds these words, in either case.
    pub fn says(&self, words: &str) -> bool {
        self.texts.iter().any(|text| text.to_lowercase().contains(&words.to_lowercase()))
    }
}

fn log(world: &World, mut last: Local<Shown>) {
    let shown = Shown::of(world);
    if shown != *last {
        debug!("{}", serde_json::json!(shown));
        *last = shown;
    }
}
