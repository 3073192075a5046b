//! The camera, on a stepped clock.

use skulk_scene::Own;
use skulk_shared::{Angle, FloorPlan, Grid, Known, NpcId, Terrain, ThiefView, View};

use super::*;

const WINDOW: UVec2 = UVec2::new(1280, 720);
const RATES: [u16; 3] = [30, 60, 144];
const SPEED: f32 = 5.0;

fn stage(side: i32) -> Stage {
    Stage::new(&Known::new(FloorPlan::new(Grid::filled(side, side, Terrain::Floor)).into()))
}

fn thief_at(at: Vec2) -> Moment {
    let own = Own { id: ThiefId(0), at, aim: Angle::EAST, gait: None };
    Moment::of(&View { thieves: vec![ThiefView::default()], ..default() }).with_own(Some(own))
}

/// The thief and the camera in each frame of three seconds. The thief runs east for two, far from the origin.
fn run(rate: u16) -> Vec<(Vec2, WorldCamera)> {
    let stage = stage(1024);
    let mut rig = Rig::default();
    let step = f32::from(rate).recip();
    let frame = |index: u16| {
        let at = Vec2::new(900.0 + SPEED * (f32::from(index) * step).min(2.0), 900.0);
        (at, rig.advance(&stage, &thief_at(at), WINDOW, 1.0, step))
    };
    (0..=3 * rate).map(frame).collect()
}

#[test]
fn the_camera_takes_the_same_path_at_every_frame_rate() {
    let sixths =
        |rate: u16| run(rate).into_iter().step_by(usize::from(rate / 6)).map(|(_, world_camera)| world_camera.centre);
    for rate in RATES {
        assert!(sixths(rate).zip(sixths(60)).all(|(a, b)| a.distance(b) < 0.005), "{rate} frames a second");
    }
}

#[test]
fn the_camera_never_jerks_or_overshoots() {
    for rate in RATES {
        let frames = run(rate);
        let speeds: Vec<_> =
            frames.windows(2).map(|pair| (pair[1].1.centre.x - pair[0].1.centre.x) * f32::from(rate)).collect();
        assert!(speeds.iter().all(|speed| (0.0..SPEED * 1.01).contains(speed)), "{rate} frames a second");
        let gentlest = SPEED / LAG / f32::from(rate) * 1.1;
        assert!(speeds.windows(2).all(|pair| (pair[1] - pair[0]).abs() < gentlest), "{rate} frames a second");
    }
}

#[test]
fn a_thief_at_a_steady_speed_holds_still_on_screen_while_the_ground_moves_by_whole_pixels() {
    for rate in RATES {
        let frames = &run(rate)[usize::from(rate * 3 / 2)..usize::from(rate * 2)];
        let on_screen = |(at, world_camera): &(Vec2, WorldCamera)| world_camera.projector()(*at) - world_camera.eye();
        assert!(frames.iter().all(|frame| on_screen(frame).distance(on_screen(&frames[0])) < 0.1));
        assert!(
            frames
                .iter()
                .all(|(_, world_camera)| (world_camera.anchor(Vec2::splat(900.0)) - world_camera.eye()).fract()
                    == Vec2::ZERO)
        );
    }
}

#[test]
fn a_blow_shakes_the_picture_but_not_the_aim_unless_that_is_switched_off() {
    let mut stage = stage(100);
    let moment = thief_at(Vec2::splat(50.0));
    for shake in [true, false] {
        stage.shake = shake;
        let mut rig = Rig::default();
        let calm = rig.advance(&stage, &moment, WINDOW, 1.0, 0.01);
        rig.feel(&Event::Caught { thief: ThiefId(0), npc: NpcId(0) }, moment.own);
        let hit = rig.advance(&stage, &moment, WINDOW, 1.0, 0.01);
        assert_eq!((hit.centre, hit.viewport != calm.viewport), (calm.centre, shake));
        assert_eq!(rig.advance(&stage, &moment, WINDOW, 1.0, SETTLE).viewport, calm.viewport);
    }
}

#[test]
fn the_map_shows_all_of_a_level_or_the_part_round_the_thief() {
    let thief = Vec2::new(60.0, 3.0);
    let corner = Vec2::new(0.0, 64.0);
    for (side, whole) in [(64, true), (1024, false)] {
        let mut stage = stage(side);
        stage.map = true;
        let viewport = Rig::default().advance(&stage, &thief_at(thief), WINDOW, 1.0, 0.01).viewport;
        assert!(viewport.shows(thief, 0.0) && viewport.shows(corner, 0.0));
        assert_eq!(viewport.shows(Vec2::splat(side as f32), 0.0), whole);
    }
}

#[test]
fn the_cursor_finds_the_same_place_on_a_dense_screen() {
    let world_camera = |density: u32| {
        Rig::default().advance(&stage(100), &thief_at(Vec2::splat(50.0)), WINDOW * density, density as f32, 0.0)
    };
    let cursor = Vec2::new(1000.0, 90.0);
    assert_eq!(world_camera(1).to_world(cursor), world_camera(2).to_world(cursor));
    assert!(world_camera(2).to_window(world_camera(2).to_world(cursor)).distance(cursor) < 0.01);
}
