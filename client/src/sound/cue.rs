//! Every sound effect: how it is made, how loud it is, and its caption.

use skulk_shared::Sound;
use strum::{EnumIter, IntoEnumIterator};

use super::synth::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter)]
pub enum Cue {
    /// A noise of the rules.
    #[strum(disabled)]
    Noise(Sound),
    Bay,
    Puzzled,
    Growl,
    Whirr,
    Hum,
    Challenge,
    Whimper,
    Grumble,
    Chatter,
    Sigh,
    Tinker,
    Grunt,
    Swing,
    Hurt,
    Fall,
    Collapse,
    Switch,
    Lock,
    Locker,
    Rustle,
    Key,
    Loot,
    Ping,
    Score,
    Bell,
    Warning,
    Won,
    Lost,
    Focus,
    Press,
}

impl Cue {
    pub fn all() -> impl Iterator<Item = Self> {
        Sound::iter().map(Self::Noise).chain(Self::iter())
    }

    #[rustfmt::skip]
    pub fn clip(self) -> Clip {
        let (peak, clip) = match self {
            Self::Noise(Sound::Footstep) => (0.16, thump(150.0, 70.0, 0.07).with(0.0, 0.5, knock(1400.0, 0.05))),
            Self::Noise(Sound::Patrol)   => (0.24, thump(110.0, 55.0, 0.12).with(0.05, 0.3, knock(700.0, 0.06))),
            Self::Noise(Sound::Door)     => (0.40, knock(2200.0, 0.03).with(0.03, 0.3, voice(EH, 60.0, 90.0, 0.16)).with(0.15, 0.9, thump(130.0, 65.0, 0.18))),
            Self::Noise(Sound::Coin)     => (0.35, chime(2350.0, 0.3).with(0.13, 0.6, chime(2420.0, 0.25)).with(0.21, 0.4, chime(2380.0, 0.4))),
            Self::Noise(Sound::Smoke)    => (0.40, thump(200.0, 60.0, 0.15).with(0.02, 0.6, whoosh(5000.0, 1500.0, 1.1))),
            Self::Noise(Sound::Shot)     => (0.60, knock(1800.0, 0.09).with(0.0, 0.9, thump(420.0, 70.0, 0.16)).with(0.01, 0.3, bass(190.0, 0.15))),
            Self::Noise(Sound::Impact)   => (0.35, knock(1100.0, 0.08).with(0.0, 0.7, thump(240.0, 120.0, 0.07))),
            Self::Noise(Sound::Rubble)   => (0.60, scatter(12, 0.6, |size| knock(300.0 + 1200.0 * size, 0.14)).with(0.0, 2.0, thump(110.0, 40.0, 0.4))),
            Self::Noise(Sound::Glass)    => (0.55, scatter(16, 0.5, |size| chime(2200.0 + 3200.0 * size, 0.22)).with(0.0, 3.0, knock(5000.0, 0.25))),
            Self::Noise(Sound::Howl)     => (0.70, voice(EH, 210.0, 300.0, 0.16).with(0.13, 1.0, voice(AH, 320.0, 220.0, 0.55))),
            Self::Bay                    => (0.65, voice(AH, 420.0, 260.0, 0.13).with(0.2, 1.0, voice(OO, 380.0, 520.0, 0.7))),
            Self::Puzzled                => (0.45, voice(UH, 115.0, 200.0, 0.3)),
            Self::Growl                  => (0.45, voice(UH, 48.0, 62.0, 0.6)),
            Self::Whirr                  => (0.45, brass(70.0, 0.5).with(0.0, 0.5, whoosh(400.0, 1800.0, 0.5)).with(0.45, 0.5, chime(160.0, 0.2))),
            Self::Hum                    => (0.40, voice(OO, 150.0, 120.0, 0.25).with(0.25, 1.0, voice(OO, 120.0, 175.0, 0.35))),
            Self::Challenge              => (0.55, voice(AH, 230.0, 150.0, 0.2)),
            Self::Whimper                => (0.45, voice(EH, 380.0, 560.0, 0.14).with(0.15, 0.8, voice(AH, 520.0, 330.0, 0.35))),
            Self::Grumble                => (0.30, voice(OO, 125.0, 115.0, 0.14).with(0.17, 1.0, voice(UH, 120.0, 85.0, 0.3))),
            Self::Chatter                => (0.22, voice(EH, 150.0, 170.0, 0.12).with(0.15, 0.9, voice(AH, 140.0, 125.0, 0.13)).with(0.32, 0.8, voice(OO, 160.0, 120.0, 0.2))),
            Self::Sigh                   => (0.18, whoosh(1300.0, 600.0, 0.6).with(0.05, 0.5, voice(AH, 150.0, 95.0, 0.5))),
            Self::Tinker                 => (0.20, scatter(4, 0.5, |size| chime(900.0 + 700.0 * size, 0.08))),
            Self::Grunt                  => (0.45, voice(UH, 130.0, 165.0, 0.18)),
            Self::Swing                  => (0.40, whoosh(500.0, 2200.0, 0.16)),
            Self::Hurt                   => (0.65, thump(170.0, 50.0, 0.2).with(0.0, 0.6, knock(900.0, 0.08)).with(0.04, 0.5, voice(UH, 220.0, 140.0, 0.2))),
            Self::Fall                   => (0.55, thump(190.0, 70.0, 0.1).with(0.18, 1.0, thump(100.0, 40.0, 0.35)).with(0.18, 0.3, knock(500.0, 0.2))),
            Self::Collapse               => (0.75, scatter(18, 1.3, |size| chime(120.0 + 500.0 * size, 0.4)).with(0.0, 4.0, thump(90.0, 30.0, 1.2))),
            Self::Switch                 => (0.25, knock(3000.0, 0.02).with(0.04, 0.7, knock(1900.0, 0.03))),
            Self::Lock                   => (0.35, scatter(4, 0.15, |size| knock(2500.0 + 2000.0 * size, 0.02)).with(0.2, 1.0, chime(700.0, 0.12))),
            Self::Locker                 => (0.32, chime(190.0, 0.25).with(0.0, 0.6, knock(900.0, 0.1))),
            Self::Rustle                 => (0.20, whoosh(1500.0, 3500.0, 0.14).with(0.12, 0.7, whoosh(3000.0, 1200.0, 0.2))),
            Self::Key                    => (0.30, scatter(5, 0.2, |size| chime(3000.0 + 1500.0 * size, 0.15))),
            Self::Loot                   => (0.45, phrase(vibraphone, &[81, 86, 89, 93], 0.06, 0.7)),
            Self::Ping                   => (0.35, phrase(vibraphone, &[88, 93], 0.09, 0.4)),
            Self::Score                  => (0.42, phrase(vibraphone, &[74, 81, 86], 0.09, 0.8)),
            Self::Bell                   => (0.50, phrase(chime, &[76, 72], 0.4, 1.5)),
            Self::Warning                => (0.65, phrase(brass, &[50, 56, 61], 0.0, 0.9)),
            Self::Won                    => (0.55, phrase(vibraphone, &[62, 66, 69, 71, 76, 78], 0.11, 2.2).with(0.0, 1.5, bass(pitch(38), 1.6))),
            Self::Lost                   => (0.55, phrase(brass, &[57, 56, 55], 0.28, 0.35).with(0.84, 0.8, phrase(brass, &[38, 50, 53], 0.0, 1.4))),
            Self::Focus                  => (0.07, vibraphone(pitch(86), 0.07)),
            Self::Press                  => (0.16, phrase(vibraphone, &[74, 81], 0.04, 0.18)),
        };
        clip.peaking_at(peak)
    }

    /// Only a sound that tells the player something has one.
    pub fn caption(self) -> Option<&'static str> {
        Some(match self {
            Self::Noise(Sound::Patrol) => "Footsteps",
            Self::Noise(Sound::Door) => "A door",
            Self::Noise(Sound::Coin) => "A coin lands",
            Self::Noise(Sound::Smoke) => "Smoke hisses",
            Self::Noise(Sound::Shot) => "A bolt gun",
            Self::Noise(Sound::Rubble) => "Rubble falls",
            Self::Noise(Sound::Glass) => "Glass breaks",
            Self::Noise(Sound::Howl) => "A cry of alarm",
            Self::Bay => "A hound bays",
            Self::Puzzled => "A puzzled guard",
            Self::Growl => "A hound growls",
            Self::Whirr => "A construct whirs",
            Self::Hum => "The inspector hums",
            Self::Challenge => "A shout",
            Self::Whimper => "A frightened yelp",
            Self::Fall => "Someone falls",
            Self::Collapse => "A construct collapses",
            Self::Bell => "The inspector's bell",
            _ => return None,
        })
    }
}
