//! The music: three loops in D minor that play in step, and are faded in and out with the tension.

use skulk_shared::{State, View};
use strum::EnumIter;

use super::synth::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, EnumIter)]
pub enum Tension {
    #[default]
    Calm,
    Uneasy,
    Hunted,
}

/// In seconds: 100 beats a minute.
const BEAT: f32 = 0.6;
const BAR: f32 = 4.0 * BEAT;

/// Each bar's walking bass line and its chord, as MIDI notes.
const BARS: [([u8; 4], [u8; 3]); 8] = [
    ([38, 41, 45, 44], [65, 69, 76]),
    ([45, 41, 40, 38], [65, 71, 74]),
    ([43, 46, 50, 49], [65, 70, 74]),
    ([50, 45, 41, 37], [64, 69, 77]),
    ([34, 38, 41, 44], [65, 68, 74]),
    ([33, 37, 40, 43], [67, 73, 77]),
    ([38, 45, 41, 38], [65, 69, 76]),
    ([40, 46, 45, 37], [67, 70, 73]),
];

impl Tension {
    /// The mood of the most alarmed NPC that the team senses.
    pub fn of(view: &View) -> Self {
        let moods = view.npcs.iter().map(|npc| match npc.state {
            State::Howl | State::Alert | State::Chase | State::Attack => Self::Hunted,
            state if state.is_calm() => Self::Calm,
            _ => Self::Uneasy,
        });
        moods.max().unwrap_or_default()
    }

    /// How loud the loop for each tension is at this one.
    pub fn blend(self) -> [f32; 3] {
        match self {
            Self::Calm => [1.0, 0.0, 0.0],
            Self::Uneasy => [0.6, 1.0, 0.0],
            Self::Hunted => [0.0, 0.6, 1.0],
        }
    }

    /// This tension's loop. All are of one length.
    pub fn stem(self) -> Clip {
        let mut stem = Clip::default();
        for (index, (line, chord)) in BARS.into_iter().enumerate() {
            stem.add(index as f32 * BAR, 1.0, &self.bar(line, chord));
        }
        // What rings on past the end is heard at the start of the next round.
        let length = (BARS.len() as f32 * BAR * RATE as f32) as usize;
        stem.0.resize(stem.0.len().max(length), 0.0);
        let tail = Clip(stem.0.split_off(length));
        stem.with(0.0, 1.0, tail).peaking_at(if self == Self::Hunted { 0.42 } else { 0.3 })
    }

    fn bar(self, line: [u8; 4], chord: [u8; 3]) -> Clip {
        let mut bar = Clip::default();
        let mut play = |beats: &[f32], gain, clip| beats.iter().for_each(|beat| bar.add(beat * BEAT, gain, &clip));
        match self {
            Self::Calm => {
                play(&[0.0], 1.0, phrase(bass, &line, BEAT, BEAT));
                play(&[1.67], 0.16, phrase(vibraphone, &chord, 0.03, BAR));
                play(&[1.0, 3.0], 0.1, knock(4500.0, 0.09));
            }
            Self::Uneasy => {
                play(&[0.0, 0.4, 2.0, 2.4], 1.0, thump(85.0, 45.0, 0.25));
                play(&[0.0], 0.22, phrase(tremolo, &[chord[2], chord[2] - 1], 0.0, BAR));
                play(&[0.0, 1.0, 1.67, 2.0, 3.0, 3.67], 0.16, knock(8000.0, 0.06));
            }
            Self::Hunted => {
                let riff = [0, 0, 12, 0, 0, 10, 0, 7].map(|step| line[0] + step);
                play(&[0.0, 2.0], 0.8, phrase(bass, &riff, BEAT / 4.0, BEAT / 3.0));
                play(&[0.0, 1.0, 1.75, 2.0, 3.0], 0.9, thump(140.0, 48.0, 0.2));
                play(&[0.5, 1.5, 2.5, 3.5, 3.75], 0.5, knock(2400.0, 0.14));
                play(&[0.0, 0.75, 2.5], 0.3, phrase(brass, &chord.map(|note| note - 12), 0.0, 0.3));
            }
        }
        bar
    }
}
