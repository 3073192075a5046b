//! Keeps the mixer playing on the system's default sound device, as devices come and go.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy::prelude::{Resource, warn};
use rodio::cpal::traits::{DeviceTrait, HostTrait};
use rodio::cpal::{Device, Error, ErrorKind};
use rodio::{ChannelCount, DeviceSinkBuilder, MixerDeviceSink, SampleRate, Source};

use super::{Mixer, RATE};

/// How often the device is looked at. One that took no samples in this time is taken for unplugged.
const CHECK_PERIOD: Duration = Duration::from_secs(2);
const ERROR_PAUSE: Duration = Duration::from_millis(200);
/// Samples that are mixed at a time. The number is even, so that left and right never swap.
const BATCH: usize = 256;

/// The device's end of the mixer. Until [`Self::start`], the game is silent.
#[derive(Resource, Clone)]
pub struct Output {
    mixer: Arc<Mutex<Mixer>>,
    /// A device has taken samples since the last check.
    pulled: Arc<AtomicBool>,
    /// The stream has reported an error since it was opened.
    failed: Arc<AtomicBool>,
}

/// An open stream, and which device was the default when it was opened.
struct Connection<Id, Stream> {
    default_device: Id,
    stream: Stream,
}

struct Sink {
    _playing: MixerDeviceSink,
    is_default: bool,
}

impl Output {
    pub fn new(mixer: Mixer) -> Self {
        Self { mixer: Arc::new(Mutex::new(mixer)), pulled: Arc::default(), failed: Arc::default() }
    }

    /// Opening a device can take a second, so it has a thread of its own.
    pub fn start(self) {
        std::thread::spawn(move || {
            let (mut connection, mut has_warned) = (None::<Connection<_, Sink>>, false);
            loop {
                // ALSA would print its complaints at every try. This collects them, and drops those of the last try.
                #[cfg(target_os = "linux")]
                let _complaints = alsa::Output::local_error_handler();
                // ALSA names a default even when it is unplugged, so one that is not in use counts only if it opens.
                let is_on_default = connection.as_ref().is_some_and(|open| open.stream.is_default);
                let default_device = rodio::cpal::default_host().default_output_device();
                let default_device = default_device.filter(|it| is_on_default || it.default_output_config().is_ok());
                self.check(&mut connection, default_device.and_then(|device| device.id().ok()), open);
                if let Some(fallback) = connection.as_mut().filter(|open| !open.stream.is_default) {
                    fallback.default_device = None;
                }
                if connection.is_none() && !has_warned {
                    warn!("there is no sound device: the game is silent until one is plugged in");
                }
                has_warned = connection.is_none();
                std::thread::sleep(CHECK_PERIOD);
            }
        });
    }

    /// Opens a stream if there is none, if it has stalled or failed, or if another device has become the default.
    fn check<Id: PartialEq, Stream>(
        &self,
        connection: &mut Option<Connection<Id, Stream>>,
        default_device: Id,
        open: impl FnOnce(Samples) -> Option<Stream>,
    ) {
        let is_playing = self.pulled.swap(false, Ordering::Relaxed) && !self.failed.load(Ordering::Relaxed);
        if is_playing && connection.as_ref().is_some_and(|open| open.default_device == default_device) {
            return;
        }
        // Some devices can be opened only once at a time, so the old stream is closed first.
        *connection = None;
        self.failed.store(false, Ordering::Relaxed);
        self.mixer().forget_sounds();
        let samples = Samples { output: self.clone(), batch: [0.0; BATCH], taken: BATCH };
        *connection = open(samples).map(|stream| Connection { default_device, stream });
    }

    fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.mixer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Opens the default device, or else the first other one that works.
fn open(samples: Samples) -> Option<Sink> {
    let failed = samples.output.failed.clone();
    let on_error = move |error: Error| {
        let plays_on = matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied);
        if !plays_on {
            failed.store(true, Ordering::Relaxed);
            // ALSA tries again at once, and would take a whole core until the stream is closed.
            std::thread::sleep(ERROR_PAUSE);
        }
    };
    let open_on = |device| {
        let builder = DeviceSinkBuilder::from_device(device).ok()?;
        builder.with_error_callback(on_error.clone()).open_sink_or_fallback().ok()
    };
    let is_real = |device: &Device| device.description().is_ok_and(|about| about.driver() != Some("null"));
    let host = rodio::cpal::default_host();
    let on_default = host.default_output_device().and_then(open_on);
    let is_default = on_default.is_some();
    let mut sink = on_default.or_else(|| host.output_devices().ok()?.filter(is_real).find_map(open_on))?;
    sink.log_on_drop(false);
    sink.mixer().add(samples);
    Mixer::warm_up();
    Some(Sink { _playing: sink, is_default })
}

/// What one stream plays.
struct Samples {
    output: Output,
    batch: [f32; BATCH],
    taken: usize,
}

impl Iterator for Samples {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.taken == BATCH {
            let mut mixer = self.output.mixer();
            self.batch.fill_with(|| mixer.next().unwrap_or_default());
            self.taken = 0;
            self.output.pulled.store(true, Ordering::Relaxed);
        }
        self.taken += 1;
        Some(self.batch[self.taken - 1])
    }
}

impl Source for Samples {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sound::{Cue, MixerHandle, Tension};

    /// A machine whose devices are names, and whose streams the test plays by hand.
    struct Machine {
        output: Output,
        handle: MixerHandle,
        connection: Option<Connection<Option<&'static str>, ()>>,
        stream: Option<Samples>,
    }

    impl Machine {
        fn new() -> Self {
            Mixer::warm_up();
            let (mixer, handle) = Mixer::with_handle();
            handle.set(1.0, 0.0, Tension::Calm);
            Self { output: Output::new(mixer), handle, connection: None, stream: None }
        }

        /// Gives whether it opened a stream.
        fn check(&mut self, default_device: Option<&'static str>) -> bool {
            let mut opened = false;
            self.output.check(&mut self.connection, default_device, |samples| {
                opened = default_device.is_some();
                self.stream = Some(samples);
                opened.then_some(())
            });
            opened
        }

        fn is_heard(&mut self) -> bool {
            self.stream.as_mut().unwrap().take(RATE as usize).any(|sample| sample.abs() > 0.01)
        }
    }

    #[test]
    fn sound_comes_with_the_first_device_and_what_it_missed_is_not_played() {
        let mut machine = Machine::new();
        assert!(!machine.check(None));
        machine.handle.play(Cue::Won.into());
        assert!(machine.check(Some("speakers")));
        assert!(!machine.is_heard());
        machine.handle.play(Cue::Won.into());
        assert!(machine.is_heard());
    }

    #[test]
    fn a_stream_is_reopened_when_it_stalls_or_the_default_device_changes() {
        let mut machine = Machine::new();
        machine.check(Some("speakers"));
        machine.is_heard();
        assert!(!machine.check(Some("speakers")), "a stream that plays is left alone");
        assert!(machine.check(Some("speakers")), "it took no samples");
        machine.is_heard();
        assert!(machine.check(Some("headphones")));
        machine.handle.play(Cue::Won.into());
        assert!(machine.is_heard());
    }
}
