//! The shaders draw what the scene's own renderer draws, so the tests of that one hold for the window too.

use std::sync::mpsc::channel;

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use skulk::world::{self, Focus, Stage, WorldCamera};
use skulk_scene::picture::Picture;
use skulk_scene::{Moment, Options, Scene, Viewport};
use skulk_shared::{Fraction, Known, State, View};

use crate::headless::windowless;

/// How many pixels may differ: the two smooth edges and blend glows each in its own way.
const MOST: usize = 10_000;
const SIZE: UVec2 = UVec2::new(1280, 720);

/// Light, dark, shadows and fog, with cones across them all.
const LEVEL: &str = r#"
map = '''
######################
#....................#
#.......*...#........#
#..........##........#
#....................#
#.....P..............#
#...~~........%%..*..#
#...~~..............X#
######################
'''

[rules]
ambient_light = 0.15

[[npc]]
kind = "guard"
at = [4, 3]
facing = 0

[[npc]]
kind = "coward"
at = [12, 5]
facing = 20
"#;

fn in_the_window(known: &Known, view: &View) -> (Vec<u8>, Viewport) {
    let mut app = windowless(default(), world::plugin);
    let mut stage = Stage::new(known);
    stage.before = view.clone();
    stage.after = view.clone();
    // On a corner of the pixels, which the two would round each in its own way.
    stage.focus = Focus::Place(Vec2::new(11.0, 4.0));
    app.insert_resource(stage).update();

    let world = app.world_mut();
    let target = world.add_asset(Image::new_target_texture(SIZE.x, SIZE.y, TextureFormat::Rgba8UnormSrgb, None));
    let camera = world.query_filtered::<Entity, With<Camera>>().single(world).unwrap();
    world.entity_mut(camera).insert(RenderTarget::from(target.clone()));
    (0..10).for_each(|_| app.update());

    let (sender, receiver) = channel();
    let send = move |shot: On<ScreenshotCaptured>| sender.send(shot.image.data.clone().unwrap()).unwrap();
    app.world_mut().spawn(Screenshot::image(target)).observe(send);
    let pixels = (0..1000).find_map(|_| {
        app.update();
        receiver.try_recv().ok()
    });
    let world_camera = app.world().resource::<WorldCamera>();
    let viewport = Viewport {
        centre: world_camera.centre,
        size: SIZE,
        scale: world_camera.pixels_per_metre as u32,
        sign_size: 1.0,
    };
    (pixels.expect("the screenshot comes"), viewport)
}

fn in_a_file(known: &Known, view: &View, viewport: &Viewport) -> Picture {
    let mut scene = Scene::new(&known.map);
    scene.draw(known, &Moment::of(view), viewport, &Options::default(), 0.0);
    Picture::of(&scene, viewport)
}

/// The pixels that plainly differ.
fn differences(a: &[u8], b: &[u8]) -> usize {
    a.chunks(4).zip(b.chunks(4)).filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 12)).count()
}

#[test]
fn the_window_and_picture_files_agree() {
    let (known, mut view) = skulk_scene::opening(&skulk_levels::parse("shaders", LEVEL).unwrap());
    (view.npcs[1].state, view.npcs[1].meter) = (State::Suspicious, Fraction::new(0.6));
    let (window, viewport) = in_the_window(&known, &view);
    let from_the_window = |view: &View| differences(&window, in_a_file(&known, view, &viewport).rgba());

    let honest = from_the_window(&view);
    view.npcs[1].meter = Fraction::new(0.7);
    let misread = from_the_window(&view);
    assert!(honest < MOST && misread > MOST, "{honest} pixels differ, and {misread} with a meter misread");
}
