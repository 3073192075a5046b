//! The few voices that every sound and all the music are made from.

use fundsp::prelude32::*;

/// Samples a second.
pub const RATE: u32 = 44_100;

/// Mono samples.
#[derive(Clone, Debug, Default)]
pub struct Clip(pub Vec<f32>);

impl Clip {
    /// The first `seconds` of a generator, faded so that it ends without a click.
    fn of(seconds: f32, mut generator: impl AudioUnit) -> Self {
        let mut wave = Wave::render(RATE.into(), seconds.into(), &mut generator);
        wave.fade_out(f64::from(seconds) / 5.0);
        wave.normalize();
        Self(wave.remove_channel(0))
    }

    /// Mixes in `other`, from `start` seconds on.
    pub fn add(&mut self, start: f32, gain: f32, other: &Self) {
        let start = (start * RATE as f32) as usize;
        self.0.resize(Ord::max(self.0.len(), start + other.0.len()), 0.0);
        self.0[start..].iter_mut().zip(&other.0).for_each(|(sum, sample)| *sum += gain * sample);
    }

    pub fn with(mut self, start: f32, gain: f32, other: Self) -> Self {
        self.add(start, gain, &other);
        self
    }

    /// Scaled so that its loudest sample is `peak`.
    pub fn peaking_at(mut self, peak: f32) -> Self {
        let loudest = self.0.iter().fold(f32::EPSILON, |loudest, sample| f32::max(loudest, sample.abs()));
        self.0.iter_mut().for_each(|sample| *sample *= peak / loudest);
        self
    }
}

pub fn pitch(midi_note: u8) -> f32 {
    midi_hz(f32::from(midi_note))
}

/// A sharp start that dies away over `seconds`.
fn struck(seconds: f32) -> An<impl AudioNode<Inputs = U0, Outputs = U1>> {
    envelope(move |t| clamp01(t * 500.0) * exp(-5.0 * t / seconds))
}

/// A rise and fall over `seconds`.
fn swell(seconds: f32) -> An<impl AudioNode<Inputs = U0, Outputs = U1>> {
    envelope(move |t| sqrt(f32::max(sin_hz(0.5 / seconds, t), 0.0)))
}

/// A frequency that slides over `seconds`.
fn glide(from: f32, to: f32, seconds: f32) -> An<impl AudioNode<Inputs = U0, Outputs = U1>> {
    envelope(move |t| xerp(from, to, clamp01(t / seconds)))
}

/// A drum, or a body: a falling sine.
pub fn thump(from: f32, to: f32, seconds: f32) -> Clip {
    Clip::of(seconds, (glide(from, to, seconds / 2.0) >> sine()) * struck(seconds))
}

/// A burst of noise round one frequency.
pub fn knock(centre: f32, seconds: f32) -> Clip {
    Clip::of(seconds, (noise() >> bandpass_hz(centre, 1.2)) * struck(seconds))
}

/// Moving air.
pub fn whoosh(from: f32, to: f32, seconds: f32) -> Clip {
    Clip::of(seconds, ((noise() | glide(from, to, seconds)) >> bandpass_q(1.5)) * swell(seconds))
}

/// Struck metal or glass, whose overtones are no multiples of its note.
pub fn chime(hz: f32, seconds: f32) -> Clip {
    let overtones = (sine_hz(hz * 2.76) * 0.5 + sine_hz(f32::min(hz * 5.4, 16_000.0)) * 0.2) * struck(seconds / 2.0);
    Clip::of(seconds, sine_hz(hz) * struck(seconds) + overtones)
}

pub fn vibraphone(hz: f32, seconds: f32) -> Clip {
    let bar = sine_hz(hz) * struck(seconds * 1.3) + sine_hz(hz * 4.0) * struck(seconds / 4.0) * 0.2;
    Clip::of(seconds, bar * envelope(|t| 0.8 + 0.2 * cos_hz(4.5, t)))
}

/// A plucked double bass.
pub fn bass(hz: f32, seconds: f32) -> Clip {
    let string = (saw_hz(hz) | glide(hz * 9.0, hz * 2.5, 0.2)) >> lowpass_q(0.8);
    Clip::of(seconds, (string + sine_hz(hz) * 0.5) * struck(seconds * 1.8))
}

/// A stab of muted horns.
pub fn brass(hz: f32, seconds: f32) -> Clip {
    let horns = (saw_hz(hz) + saw_hz(hz * 1.006)) | glide(hz * 7.0, hz * 2.0, seconds);
    Clip::of(seconds, (horns >> lowpass_q(1.2)) * struck(seconds * 2.0))
}

/// Strings that tremble on one note.
pub fn tremolo(hz: f32, seconds: f32) -> Clip {
    let strings = (saw_hz(hz) + saw_hz(hz * 1.004)) >> lowpass_hz(hz * 2.5, 0.7);
    Clip::of(seconds, strings * swell(seconds) * envelope(|t| 0.7 + 0.3 * sin_hz(9.0, t)))
}

/// The two resonances of the mouth that make a vowel.
#[derive(Clone, Copy)]
pub struct Vowel(f32, f32);

pub const AH: Vowel = Vowel(750.0, 1200.0);
pub const EH: Vowel = Vowel(550.0, 1850.0);
pub const UH: Vowel = Vowel(520.0, 1150.0);
pub const OO: Vowel = Vowel(330.0, 850.0);

/// A wordless voice whose pitch slides.
pub fn voice(Vowel(low, high): Vowel, from: f32, to: f32, seconds: f32) -> Clip {
    let throat = (glide(from, to, seconds) * envelope(|t| 1.0 + 0.015 * sin_hz(7.0, t))) >> saw();
    let mouth = bandpass_hz(low, 5.0) & (bandpass_hz(high, 7.0) * 0.5);
    Clip::of(seconds, ((throat + noise() * 0.1) >> mouth) * swell(seconds))
}

/// `notes` on one instrument, `gap` seconds apart.
pub fn phrase(instrument: fn(f32, f32) -> Clip, notes: &[u8], gap: f32, seconds: f32) -> Clip {
    let notes = notes.iter().enumerate().map(|(place, note)| (place as f32 * gap, instrument(pitch(*note), seconds)));
    notes.fold(Clip::default(), |phrase, (start, note)| phrase.with(start, 1.0, note))
}

/// `count` pieces falling at uneven times within `seconds`. Each is made from a number between 0 and 1.
pub fn scatter(count: u64, seconds: f32, piece: impl Fn(f32) -> Clip) -> Clip {
    (0..count).fold(Clip::default(), |heap, index| {
        let lateness = squared(rnd1(index) as f32);
        heap.with(lateness * seconds, 1.0 - 0.8 * lateness, piece(rnd2(index) as f32))
    })
}
