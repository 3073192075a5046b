//! The one endless stream of stereo samples that the sound device plays.
//!
//! Sounds reach it through a short queue. With no device nothing drains the queue, and further sounds are dropped.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, OnceLock};

use bevy::prelude::Resource;
use fundsp::prelude32::{An, Limiter, Shared, U2, limiter_stereo};
use strum::IntoEnumIterator;

use super::listener::Heard;
use super::synth::{Clip, RATE};
use super::{Cue, Tension};

/// Sounds that play at once. One more takes the place of the oldest.
const VOICES: usize = 32;
/// Frames between two looks at the queue.
const BLOCK: usize = 128;
/// How far the music's gains move in one frame: all the way in a second.
const FADE: f32 = 1.0 / RATE as f32;
/// Room for what the limiter lets through.
const CEILING: f32 = 0.85;

/// Every clip. It takes a moment to synthesise.
struct Bank {
    cues: HashMap<Cue, Clip>,
    stems: Vec<Clip>,
}

static BANK: OnceLock<Bank> = OnceLock::new();

/// The game's end of the mixer.
#[derive(Resource)]
pub struct MixerHandle {
    queue: SyncSender<Heard>,
    levels: Arc<Levels>,
}

#[derive(Default)]
struct Levels {
    effects: Shared,
    stems: [Shared; 3],
}

impl MixerHandle {
    pub fn play(&self, heard: Heard) {
        _ = self.queue.try_send(heard);
    }

    /// Volumes go from 0 to 1.
    pub fn set(&self, effects: f32, music: f32, tension: Tension) {
        self.levels.effects.set(effects);
        self.levels.stems.iter().zip(tension.blend()).for_each(|(stem, share)| stem.set(music * share));
    }
}

struct Voice {
    clip: &'static [f32],
    /// In samples.
    played: f32,
    speed: f32,
    gains: [f32; 2],
}

impl Voice {
    fn next(&mut self) -> Option<f32> {
        let at = self.played as usize;
        let &[before, after] = self.clip.get(at..)?.first_chunk()?;
        let sample = before + (after - before) * self.played.fract();
        self.played += self.speed;
        Some(sample)
    }
}

/// Yields left and right samples in turn.
pub struct Mixer {
    queue: Receiver<Heard>,
    levels: Arc<Levels>,
    voices: Vec<Voice>,
    stem_gains: [f32; 3],
    frame: usize,
    limiter: An<Limiter<U2>>,
    right: Option<f32>,
}

impl Mixer {
    pub fn with_handle() -> (Self, MixerHandle) {
        let (sender, queue) = sync_channel(2 * VOICES);
        let levels = Arc::<Levels>::default();
        let handle = MixerHandle { queue: sender, levels: levels.clone() };
        let voices = Vec::with_capacity(VOICES);
        let limiter = limiter_stereo(0.005, 0.2);
        (Self { queue, levels, voices, stem_gains: [0.0; 3], frame: 0, limiter, right: None }, handle)
    }

    /// Synthesises every clip. Mixers are silent until this has been done once.
    pub fn warm_up() {
        BANK.get_or_init(|| Bank {
            cues: Cue::all().map(|cue| (cue, cue.clip())).collect(),
            stems: Tension::iter().map(Tension::stem).collect(),
        });
    }

    /// Drops the sounds that are playing or waiting, which are stale after a time with no device.
    pub(super) fn forget_sounds(&mut self) {
        self.queue.try_iter().for_each(drop);
        self.voices.clear();
    }

    fn mix(&mut self, bank: &'static Bank) -> [f32; 2] {
        if self.frame.is_multiple_of(BLOCK) {
            for heard in self.queue.try_iter() {
                if self.voices.len() == VOICES {
                    self.voices.remove(0);
                }
                let clip = &bank.cues[&heard.cue].0;
                self.voices.push(Voice { clip, played: 0.0, speed: heard.pitch, gains: heard.gains() });
            }
        }

        let mut music = 0.0;
        for ((stem, gain), level) in bank.stems.iter().zip(&mut self.stem_gains).zip(&self.levels.stems) {
            *gain += (level.value() - *gain).clamp(-FADE, FADE);
            music += *gain * stem.0[self.frame % stem.0.len()];
        }
        self.frame += 1;

        let mut sum = [music; 2];
        let effects = self.levels.effects.value();
        self.voices.retain_mut(|voice| {
            let Some(sample) = voice.next() else { return false };
            sum.iter_mut().zip(voice.gains).for_each(|(side, gain)| *side += sample * gain * effects);
            true
        });
        let (left, right) = self.limiter.filter_stereo(sum[0], sum[1]);
        [left * CEILING, right * CEILING]
    }
}

impl Iterator for Mixer {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        self.right.take().or_else(|| {
            let [left, right] = BANK.get().map_or([0.0; 2], |bank| self.mix(bank));
            self.right = Some(right);
            Some(left)
        })
    }
}
