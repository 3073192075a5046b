//! All that is drawn in the world, and the camera.
//!
//! The rest of the client fills a [`Stage`] and writes [`Happened`] and [`Cut`], before [`Drawing`]. What to draw is
//! decided in `skulk_scene`; this module puts its four layers on the GPU. A software renderer is bound by fill rate,
//! so only the ground covers the screen, and it is opaque.
//!
//! Bevy's own space is in physical pixels, with its origin at the fog mask's top left corner. Every shader can then
//! find its place in the fog mask with no uniform that changes from frame to frame.

mod camera;
mod ground;
mod labels;
mod layers;
mod materials;
mod mesh;
mod scene_writer;
mod stage;
mod style;

use std::sync::Arc;

use bevy::prelude::*;
pub use camera::WorldCamera;
pub use scene_writer::{SceneWriter, ears, next_thief};
pub use skulk_scene::Own;
use skulk_scene::{Moment, Options, Scene};
pub use stage::{Cut, Focus, Happened, Stage};
pub use style::{Fonts, palette};

/// The systems in `Update` that draw the [`Stage`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Drawing;

/// Add it after `DefaultPlugins`. It spawns the one camera, which draws the interface too.
pub fn plugin(app: &mut App) {
    let frame = (open, blend, camera::follow, compose, layers::fit, layers::upload, ground::tile, labels::write);
    app.add_plugins(materials::plugin)
        .init_resource::<Fonts>()
        .init_resource::<WorldCamera>()
        .insert_resource(ClearColor(palette::BLUEPRINT))
        .add_message::<Happened>()
        .add_message::<Cut>()
        .configure_sets(Update, Drawing.run_if(resource_exists::<Stage>))
        .add_systems(Startup, (camera::spawn, labels::prime))
        .add_systems(Update, frame.chain().in_set(Drawing))
        .add_systems(
            Update,
            close.after(Drawing).run_if(resource_exists::<Show>.and_then(not(resource_exists::<Stage>))),
        );
}

/// What the world keeps from frame to frame, for as long as there is a [`Stage`].
#[derive(Resource)]
struct Show {
    scene: Scene,
    moment: Moment,
    rig: camera::Rig,
}

/// Marks what goes when the stage does.
#[derive(Component, Default)]
struct Scenery;

/// Starts afresh for a new stage, or a new floor plan.
fn open(mut commands: Commands, stage: Res<Stage>, show: Option<Res<Show>>) {
    let map = &stage.known().map;
    if stage.is_added() || show.is_none_or(|show| !Arc::ptr_eq(show.scene.map().plan(), map.plan())) {
        commands.run_system_cached(close);
        commands.insert_resource(Show { scene: Scene::new(map), moment: default(), rig: default() });
    }
}

fn close(mut commands: Commands, scenery: Query<Entity, With<Scenery>>) {
    scenery.iter().for_each(|entity| commands.entity(entity).despawn());
    commands.remove_resource::<Show>();
    commands.remove_resource::<layers::Layers>();
}

fn blend(stage: Res<Stage>, mut show: ResMut<Show>, mut cuts: MessageReader<Cut>, mut news: MessageReader<Happened>) {
    let Show { scene, moment, rig } = &mut *show;
    *moment = Moment::between(&stage.before, &stage.after, stage.share).with_own(stage.own);
    if cuts.read().count() > 0 {
        scene.cut();
        rig.cut();
    }
    for Happened { tick, event } in news.read() {
        scene.happen(*tick, event);
        rig.feel(event, moment.own);
    }
}

fn compose(stage: Res<Stage>, world_camera: Res<WorldCamera>, time: Res<Time<Real>>, mut show: ResMut<Show>) {
    let Stage { omniscient, debug, throw, selected, .. } = *stage;
    let options = Options { omniscient, debug, throw, selected, names: Some(&stage.names), use_key: &stage.use_key };
    let Show { scene, moment, .. } = &mut *show;
    scene.draw(stage.known(), moment, &world_camera.viewport, &options, time.delta_secs());
}
