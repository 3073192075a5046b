//! Sound effects and music, all synthesised. Events become [`Heard`] sounds, which are played and captioned.

mod cue;
mod listener;
mod mixer;
mod music;
mod output;
mod synth;

use bevy::prelude::*;
pub use cue::Cue;
pub use listener::Heard;
pub use mixer::{Mixer, MixerHandle};
pub use music::Tension;
pub(crate) use output::Output;
pub use synth::RATE;

use crate::common::{Frame, Route};
use crate::settings::Settings;
use crate::world::{Happened, Stage, WorldCamera, ears};

pub(crate) fn plugin(app: &mut App) {
    let (mixer, handle) = Mixer::with_handle();
    app.add_message::<Heard>().insert_resource(handle).insert_resource(Output::new(mixer));
    app.add_systems(Update, (listen, play).chain().in_set(Frame::Hud));
}

fn listen(
    stage: If<Res<Stage>>,
    world_camera: Res<WorldCamera>,
    mut events: MessageReader<Happened>,
    mut sounds: MessageWriter<Heard>,
) {
    let ears = ears(&stage, &world_camera);
    let hear = |event| Heard::of(event, &stage.after, ears).or_else(|| Heard::of(event, &stage.before, ears));
    sounds.write_batch(events.read().filter_map(|happened| hear(&happened.event)));
}

fn play(
    handle: Res<MixerHandle>,
    mut sounds: MessageReader<Heard>,
    stage: Option<Res<Stage>>,
    route: Res<Route>,
    settings: Res<Settings>,
) {
    let watched = stage.filter(|_| route.watches_match());
    let tension = watched.map(|stage| Tension::of(&stage.after)).unwrap_or_default();
    // Loudness is heard on a curve, and squaring makes the steps of a volume sound even.
    handle.set(settings.effects_volume.share().powi(2), settings.music_volume.share().powi(2), tension);
    sounds.read().for_each(|heard| handle.play(*heard));
}
