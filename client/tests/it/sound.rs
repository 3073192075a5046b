//! The sound of a match, rendered to samples.

use bevy::math::Vec2;
use skulk::sound::{Cue, Heard, Mixer, RATE, Tension};
use skulk_shared::{Angle, Buttons, Input, Metres, Order, Seed, Sound, TICKS_PER_SECOND, ThiefId};
use skulk_sim::{Fog, Sim};
use strum::IntoEnumIterator;

/// Glass to the west of the thief, and a guard to the east.
const LEVEL: &str = r#"
map = '''
#################
#.=.....P.......#
#.=.............#
#################
'''

[[npc]]
kind = "guard"
at = [15, 1]
facing = 0
route = [[15, 1]]
"#;

/// What the thief hears on each tick, and how tense it is, as they throw a coin east and then shoot west.
fn short_match() -> Vec<(Vec<Heard>, Tension)> {
    let mut sim = Sim::new(skulk_levels::parse("sound", LEVEL).unwrap().into(), Seed(1));
    let mut fog = Fog::team(&sim);
    let thief = ThiefId(0);
    let ticks = (0..8 * TICKS_PER_SECOND).map(|tick| {
        let input = Input { range: Metres::whole(4), ..Input::default() };
        sim.step(&[match tick {
            0 => Order::Join { thief, name: "Ada".into() },
            10 => Order::Play { thief, input: Input { buttons: Buttons::COIN, ..input } },
            90 => Order::Play { thief, input: Input { buttons: Buttons::SHOOT, aim: Angle::HALF, ..input } },
            _ => Order::Play { thief, input },
        }]);
        let events = fog.update(&sim).events.clone();
        let heard = events.iter().filter_map(|event| Heard::of(event, fog.view(), Vec2::new(8.5, 1.5)));
        (heard.collect(), Tension::of(fog.view()))
    });
    ticks.collect()
}

/// Left and right samples in turn, for a tick each.
fn render(ticks: impl IntoIterator<Item = (Vec<Heard>, Tension)>, music: f32) -> Vec<f32> {
    Mixer::warm_up();
    let (mut mixer, handle) = Mixer::with_handle();
    let mut samples = Vec::new();
    for (sounds, tension) in ticks {
        handle.set(1.0, music, tension);
        sounds.into_iter().for_each(|heard| handle.play(heard));
        samples.extend(mixer.by_ref().take(2 * (RATE / TICKS_PER_SECOND) as usize));
    }
    samples
}

fn alone(heard: Heard) -> Vec<f32> {
    render((0..30).map(|tick| (Vec::from_iter((tick == 0).then_some(heard)), Tension::Calm)), 0.0)
}

/// The root mean square of the left and of the right.
fn loudness(samples: &[f32]) -> [f32; 2] {
    [0, 1].map(|side| {
        (samples[side..].iter().step_by(2).map(|sample| sample * sample).sum::<f32>() * 2.0 / samples.len() as f32)
            .sqrt()
    })
}

#[track_caller]
fn assert_no_clipping(samples: &[f32]) {
    assert_eq!(samples.iter().find(|sample| !(-0.99..0.99).contains(*sample)), None);
}

#[test]
fn each_cue_of_a_match_is_on_its_own_side_and_nothing_clips() {
    let ticks = short_match();
    let first = |cue| {
        *ticks
            .iter()
            .flat_map(|(heard, _)| heard)
            .find(|heard| heard.cue == cue)
            .unwrap_or_else(|| panic!("no {cue:?}"))
    };
    for cue in [Cue::Noise(Sound::Coin), Cue::Puzzled, Cue::Noise(Sound::Howl)] {
        let [left, right] = loudness(&alone(first(cue)));
        assert!(right > 1.3 * left, "{cue:?} should be on the right: {left} and {right}");
    }
    for cue in [Cue::Noise(Sound::Impact), Cue::Noise(Sound::Glass)] {
        let [left, right] = loudness(&alone(first(cue)));
        assert!(left > 1.3 * right, "{cue:?} should be on the left: {left} and {right}");
    }
    let [left, right] = loudness(&alone(first(Cue::Noise(Sound::Shot))));
    assert!((left / right - 1.0).abs() < 0.1, "the thief's own shot should be in the middle");

    assert_eq!(ticks[0].1, Tension::Calm);
    assert!(Tension::iter().all(|wanted| ticks.iter().any(|(_, tension)| *tension == wanted)));
    assert_no_clipping(&render(ticks, 1.0));
}

#[test]
fn every_cue_can_be_heard_and_fades_with_distance() {
    for cue in Cue::all() {
        let [near, far] =
            [1.0, 16.0].map(|metres| loudness(&alone(Heard { offset: Vec2::new(0.0, metres), ..cue.into() }))[0]);
        assert!(near > 0.001 && far < near / 2.0, "{cue:?}: {near} near and {far} far");
    }
}

#[test]
fn everything_at_once_does_not_clip() {
    let din = |tick: usize| Cue::all().skip(tick % 7).chain([Cue::Noise(Sound::Shot); 16]).map(Heard::from).collect();
    assert_no_clipping(&render(
        (0..120).map(|tick| (if tick % 20 == 0 { din(tick) } else { Vec::new() }, Tension::Hunted)),
        1.0,
    ));
}

#[test]
fn the_music_follows_the_tension() {
    let [calm, uneasy, hunted] =
        [Tension::Calm, Tension::Uneasy, Tension::Hunted].map(|tension| render(vec![(Vec::new(), tension); 300], 1.0));
    assert!(loudness(&calm)[0] > 0.01);
    for (a, b) in [(&calm, &uneasy), (&uneasy, &hunted)] {
        let difference: Vec<_> = a.iter().zip(b).map(|(a, b)| a - b).collect();
        assert!(loudness(&difference)[0] > 0.01);
    }
}

#[test]
fn with_no_device_sounds_do_not_pile_up() {
    Mixer::warm_up();
    let (mixer, handle) = Mixer::with_handle();
    handle.set(1.0, 0.0, Tension::Calm);
    (0..100_000).for_each(|_| handle.play(Cue::Focus.into()));
    handle.play(Cue::Won.into());
    // Had the last sound been kept, it would still ring after a second.
    assert!(mixer.skip(2 * RATE as usize).take(1000).all(|sample| sample.abs() < 1e-4));
}
