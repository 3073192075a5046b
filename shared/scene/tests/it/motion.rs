//! Actors move smoothly between views, on a stepped clock.

use glam::Vec2;
use skulk_scene::{Moment, Own};
use skulk_shared::{Angle, NpcView, ThiefId, Tick, View};

use crate::{guard, thief};

/// The view after some thirtieths of a second, in which a guard runs east and turns through east.
fn view(index: u32) -> View {
    let npc = NpcView { facing: Angle::degrees(330 + 2 * index as i32), ..guard(0.15 * index as f32, 0.0) };
    View { tick: Tick(2 * index), npcs: vec![npc], thieves: vec![thief(0.0, 0.1 * index as f32)], ..View::default() }
}

#[test]
fn each_frame_moves_and_turns_an_actor_by_the_same_amount() {
    for rate in [30_u8, 60, 144] {
        let frame = |index: u8| {
            let views = f32::from(index) * 30.0 / f32::from(rate);
            Moment::between(&view(views as u32), &view(views as u32 + 1), views.fract())
        };
        for (was, now) in (0..rate).map(|index| (frame(index), frame(index + 1))) {
            let turned = Vec2::from_angle(was.npcs[0].facing).angle_to(Vec2::from_angle(now.npcs[0].facing));
            let steps = [
                now.npcs[0].at.x - was.npcs[0].at.x,
                now.thieves[0].at.y - was.thieves[0].at.y,
                turned.to_degrees(),
                now.time - was.time,
            ];
            for (step, speed) in steps.into_iter().zip([4.5, 3.0, 60.0, 1.0]) {
                assert!((step * f32::from(rate) / speed - 1.0).abs() < 0.01, "{step} at {rate} frames a second");
            }
        }
    }
}

#[test]
fn an_actor_that_was_put_somewhere_does_not_glide_there() {
    let after = View { thieves: vec![thief(40.0, 9.0)], ..view(1) };
    assert_eq!(Moment::between(&view(0), &after, 0.5).thieves[0].at, Vec2::new(40.0, 9.0));
}

#[test]
fn the_own_thief_is_where_it_is_predicted_to_be() {
    let own = Own { id: ThiefId(0), at: Vec2::new(0.0, 0.7), aim: Angle::EAST, gait: None };
    assert_eq!(Moment::between(&view(0), &view(1), 0.5).with_own(Some(own)).own_thief().unwrap().at, own.at);
}
