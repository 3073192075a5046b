//! Sound effects and music, all synthesised. Events become [`Heard`] sounds, which are played and captioned.

mod cue;
mod listener;
mod mixer;
mod music;
mod synth;

use std::sync::Mutex;
use std::time::Duration;

use bevy::audio::{AddAudioSource, ChannelCount, SampleRate, Source};
use bevy::prelude::*;

pub use cue::Cue;
pub use listener::Heard;
pub use mixer::{Desk, Mixer};
pub use music::Tension;
pub use synth::RATE;

use crate::Frame;
use crate::screens::Route;
use crate::settings::Settings;
use crate::staging::ears;
use crate::world::{Happened, Lens, Stage};

pub(crate) fn plugin(app: &mut App) {
    let (mixer, desk) = Mixer::with_desk();
    app.add_message::<Heard>().insert_resource(desk).add_audio_source::<Soundtrack>();
    let soundtrack: Handle<Soundtrack> = app.world_mut().add_asset(Soundtrack(Mutex::new(Some(mixer))));
    app.world_mut().spawn(AudioPlayer(soundtrack));
    app.add_systems(Update, (listen, play).chain().in_set(Frame::Hud));
}

/// The one sound that Bevy plays. With no device it is never started, and nothing is synthesised.
#[derive(Asset, TypePath)]
struct Soundtrack(Mutex<Option<Mixer>>);

impl Decodable for Soundtrack {
    type Decoder = Mixer;

    fn decoder(&self) -> Mixer {
        std::thread::spawn(Mixer::warm_up);
        self.0.lock().ok().and_then(|mut mixer| mixer.take()).expect("the soundtrack is started once")
    }
}

impl Source for Mixer {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        const { ChannelCount::new(2).unwrap() }
    }

    fn sample_rate(&self) -> SampleRate {
        const { SampleRate::new(RATE).unwrap() }
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

fn listen(
    stage: If<Res<Stage>>,
    lens: Res<Lens>,
    mut events: MessageReader<Happened>,
    mut sounds: MessageWriter<Heard>,
) {
    let ears = ears(&stage, &lens);
    let hear = |event| Heard::of(event, &stage.after, ears).or_else(|| Heard::of(event, &stage.before, ears));
    sounds.write_batch(events.read().filter_map(|happened| hear(&happened.event)));
}

fn play(
    desk: Res<Desk>,
    mut sounds: MessageReader<Heard>,
    stage: Option<Res<Stage>>,
    route: Res<Route>,
    settings: Res<Settings>,
) {
    let watched = stage.filter(|_| route.watches_match());
    let tension = watched.map(|stage| Tension::of(&stage.after)).unwrap_or_default();
    // Loudness is heard on a curve, and squaring makes the steps of a volume sound even.
    desk.set(settings.effects_volume.share().powi(2), settings.music_volume.share().powi(2), tension);
    sounds.read().for_each(|heard| desk.play(*heard));
}
