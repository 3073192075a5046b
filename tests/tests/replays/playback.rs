//! The picture shows the match that was played, wherever one seeks to.

use std::io::Cursor;

use skulk_replay::{PICTURE_PERIOD, Player};
use skulk_shared::{Angle, Fraction, Known, Metres, Motion, NpcView, Rng, Seed, ThiefView, Tick, View};
use skulk_tools::rerun::ExactMoments;

use crate::{read, record};

#[test]
fn the_picture_is_the_sim_but_for_rounding() {
    let close = |a: (skulk_shared::Point, Angle), b: (_, _)| {
        a.0.within(Metres::new(0.006), b.0) && a.1.gap(b.1) <= Angle::new(0.71)
    };
    let about = |a: Fraction, b: Fraction| a.0.abs_diff(b.0) < Fraction::ONE.0 / 32 && (a.0 == 0) == (b.0 == 0);

    for path in skulk_tests::replay_files() {
        let replay = std::fs::read(path).unwrap();
        let mut exact = ExactMoments::new(read(&replay), PICTURE_PERIOD);
        for (stored, truth) in read(&replay).zip(&mut exact) {
            assert_eq!((&stored.changes, stored.view.is_some()), (&truth.changes, truth.view.is_some()));
            let Some((mut stored, truth)) = stored.view.zip(truth.view) else { continue };
            for (it, real) in stored.npcs.iter_mut().zip(&truth.npcs) {
                assert!(close((it.at, it.facing), (real.at, real.facing)), "{it:?}, {real:?}");
                assert!(close((it.at, it.head), (real.at, real.head)) && about(it.meter, real.meter));
                *it = NpcView { at: real.at, facing: real.facing, head: real.head, meter: real.meter, ..*it };
            }
            for (it, real) in stored.thieves.iter_mut().zip(&truth.thieves) {
                assert!(close((it.motion.at, it.facing), (real.motion.at, real.facing)), "{it:?}, {real:?}");
                assert!(about(it.motion.fatigue, real.motion.fatigue));
                let progress = it.progress.zip(real.progress).filter(|(a, b)| about(*a, *b)).map(|(_, real)| real);
                let motion = Motion { at: real.motion.at, fatigue: real.motion.fatigue, ..it.motion };
                *it = ThiefView { motion, facing: real.facing, progress, ..*it };
            }
            for (it, real) in stored.missiles.iter_mut().zip(&truth.missiles) {
                assert!(close((it.at, it.heading), (real.at, real.heading)), "{it:?}, {real:?}");
                it.at = real.at;
                it.heading = real.heading;
            }
            assert_eq!(stored, truth);
        }
        assert!(exact.is_exact());
    }
}

#[test]
fn seeking_gives_what_playing_through_gives() {
    // Long enough for three keys.
    let replay = record(3, 250);
    let mut known = Known::new(read(&replay).header().plan.clone());
    let mut samples: Vec<(View, Vec<_>)> = Vec::new();
    for moment in read(&replay) {
        moment.changes.iter().for_each(|change| known.apply(change));
        samples.extend(moment.view.map(|view| (view, known.whole())));
    }

    let mut player = Player::new(Cursor::new(replay)).unwrap();
    let mut rng = Rng::new(Seed(1), "seek", 0);
    let anywhere: Vec<_> = (0..40).map(|_| rng.range(0..=15_000) as u32).collect();
    for tick in [0, 15_000, 7200, 7199, 7201, 7206, 14_400, 1].into_iter().chain(anywhere) {
        player.seek(Tick(tick));
        let index = (tick / PICTURE_PERIOD.0) as usize;
        let ((view, changes), (next, _)) = (&samples[index], &samples[(index + 1).min(samples.len() - 1)]);
        assert_eq!(player.views(), (view, next), "tick {tick}");
        assert_eq!(player.known().whole(), *changes, "tick {tick}");
    }
}

#[test]
fn playing_forwards_gives_each_event_and_change_once() {
    let replay = record(3, 125);
    let mut player = Player::new(Cursor::new(replay.clone())).unwrap();
    assert_eq!(player.take_changes(), None);
    let events: Vec<_> = (0..=1100).flat_map(|frame| player.seek(Tick(frame * 7))).collect();

    let moments: Vec<_> = read(&replay).skip(1).collect();
    let recorded = moments.iter().flat_map(|moment| moment.events.iter().map(|event| (moment.tick, event.clone())));
    assert_eq!(events, Vec::from_iter(recorded));
    assert_eq!(player.take_changes(), Some(moments.into_iter().flat_map(|moment| moment.changes).collect()));
    assert_eq!((player.seek(Tick(60)), player.take_changes()), (Vec::new(), None));
}
