//! What a player sees, frame by frame.

use std::time::Duration;

use skulk_shared::{Angle, Metres, Tuning};
use skulk_tests::LinkConditions;

use crate::harness::{Harness, hall, seconds};

fn settled(frame_rate: u32, conditions: LinkConditions) -> Harness {
    let mut harness = Harness::new(hall(), frame_rate.into());
    harness.seat("Ada", conditions);
    harness.players[0].frame_time = Duration::from_secs(1) / frame_rate;
    harness.run(seconds(4.0));
    harness.players[0].frames.clear();
    harness
}

#[test]
fn a_key_shows_on_the_very_next_frame_and_letting_go_never_steps_back() {
    for frame_rate in [30, 60, 144] {
        let mut harness = settled(frame_rate, LinkConditions::new(200, 0, 0, 0));
        let frame = harness.players[0].frame_time;
        for frames_held in 1..20 {
            harness.run(frame * 40);
            let seen = harness.players[0].frames.len();
            harness.players[0].controls.heading = Some(Angle::EAST);
            harness.run(frame * frames_held);
            harness.players[0].controls.heading = None;
            let frames = &harness.players[0].frames;
            assert!(frames[seen].0.x > frames[seen - 1].0.x, "at {frame_rate} frames a second");
        }
        assert!(harness.players[0].frames.is_sorted_by_key(|(at, _)| at.x), "at {frame_rate} frames a second");
    }
}

#[test]
fn the_own_thief_and_the_picture_move_evenly() {
    for (frame_rate, conditions) in
        [30, 60, 144].into_iter().flat_map(|rate| [(rate, LinkConditions::FAIR), (rate, LinkConditions::FOUL)])
    {
        let mut harness = settled(frame_rate, conditions);
        harness.players[0].controls.heading = Some(Angle::EAST);
        harness.run(seconds(20.0));

        let steps = || harness.players[0].frames.windows(2).skip(2);
        let stride = Tuning::default().walk_speed.to_f32() / frame_rate as f32;
        let ticks = 60.0 / frame_rate as f32;
        let uneven = |share: f32| !(0.7..1.3).contains(&share);
        let stumbles = steps().filter(|pair| uneven((pair[1].0.x - pair[0].0.x).to_f32() / stride)).count();
        let stutters = steps().filter(|pair| uneven((pair[1].1 - pair[0].1) / ticks)).count();
        let allowed = if conditions.loss_percent == 0 { 0 } else { steps().count() / 50 };
        assert!(stumbles.max(stutters) <= allowed, "{stumbles} and {stutters} at {frame_rate} in {conditions:?}");
    }
}

#[test]
fn on_a_good_link_little_is_kept_in_hand_at_either_end() {
    let mut harness = settled(60, LinkConditions::FAIR);
    harness.players[0].controls.heading = Some(Angle::EAST);
    harness.run(seconds(5.0));
    let &(shown_at, shown_tick) = harness.players[0].frames.last().unwrap();
    assert!(harness.game().sim().tick().0 as f32 - shown_tick < 5.0, "the picture is at {shown_tick}");
    assert!(shown_at.within(Metres::new(0.45), harness.place_of(0)), "{shown_at:?} and {:?}", harness.place_of(0));
}
