//! The camera: it glides after the thief, pulls back to the map, and shakes.

use bevy::camera::ScalingMode;
use bevy::core_pipeline::tonemapping::DebandDither;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use skulk_scene::{Moment, Viewport, extent};
use skulk_shared::{Event, Sound, ThiefId};

use super::{Focus, Show, Stage};

/// The height of the picture, in metres.
const HEIGHT: f32 = 16.0;
/// The most that the map shows from top to bottom. On a larger level it follows the thief.
const MAP_HEIGHT: f32 = 110.0;
const ZOOM_STEP: f32 = 1.3;
/// How far the camera leads the thief's aim, and how far it looks past the level's edge, in metres.
const LEAD: f32 = 0.9;
const OVERHANG: f32 = 3.5;
/// How far the camera trails a steady mover, in seconds.
const LAG: f32 = 0.16;
/// The largest shake, in metres, and how long it takes to die away, in seconds.
const SHAKE: f32 = 0.3;
const SETTLE: f32 = 0.5;

/// Where the camera looks. Window places are in logical pixels from the top left, as the cursor's are.
#[derive(Resource, Clone, Copy, Debug)]
pub struct WorldCamera {
    /// The place in the middle of the window, in metres.
    pub centre: Vec2,
    pub pixels_per_metre: f32,
    window: Vec2,
    /// The same, shaken, and in physical pixels.
    pub(super) viewport: Viewport,
}

impl Default for WorldCamera {
    fn default() -> Self {
        Self::new(Viewport { centre: Vec2::ZERO, size: UVec2::new(1280, 720), scale: 45, sign_size: 1.0 }, 1.0)
    }
}

impl WorldCamera {
    fn new(viewport: Viewport, density: f32) -> Self {
        let pixels_per_metre = viewport.scale as f32 / density;
        let window = viewport.size.as_vec2() / density;
        Self { centre: viewport.centre, pixels_per_metre, window, viewport }
    }

    pub fn to_world(&self, in_window: Vec2) -> Vec2 {
        self.centre + (in_window - self.window / 2.0) / self.pixels_per_metre
    }

    pub fn to_window(&self, place: Vec2) -> Vec2 {
        (place - self.centre) * self.pixels_per_metre + self.window / 2.0
    }

    /// Physical pixels to a logical one.
    pub(super) fn density(&self) -> f32 {
        self.viewport.scale as f32 / self.pixels_per_metre
    }

    /// Where a place of the ground is in Bevy's space.
    pub(super) fn anchor(&self, place: Vec2) -> Vec2 {
        let fog_mask = IVec2::from_array(self.viewport.tiles().min.into()).as_vec2();
        (place - fog_mask) * self.viewport.scale as f32 * Vec2::new(1.0, -1.0)
    }

    /// Where the camera is in Bevy's space. It moves by whole pixels, which keeps the ground sharp.
    fn eye(&self) -> Vec2 {
        self.anchor(self.viewport.top_left()).round() + self.viewport.size.as_vec2() * Vec2::new(0.5, -0.5)
    }

    /// Takes places of things that move to Bevy's space. They are spared the camera's rounding, so they glide.
    pub(super) fn projector(&self) -> impl Fn(Vec2) -> Vec2 + use<> {
        let centre = self.viewport.centre;
        let eye = self.eye();
        let scale = self.viewport.scale as f32;
        move |place| eye + (place - centre) * Vec2::new(scale, -scale)
    }
}

#[derive(Default)]
pub(super) struct Rig {
    /// The camera's place and its target's, in the last frame.
    last: Option<(Vec2, Vec2)>,
    scale: u32,
    /// From 0 to 1.
    tremor: f32,
}

impl Rig {
    pub fn cut(&mut self) {
        *self = Self::default();
    }

    pub fn feel(&mut self, event: &Event, own: Option<ThiefId>) {
        let jolt = match *event {
            Event::ThiefHit { thief, .. } | Event::Caught { thief, .. } if Some(thief) == own => 0.9,
            Event::ConstructDefeated { .. } | Event::Busted { .. } => 1.0,
            Event::TileDestroyed { npc: None, .. } => 0.5,
            Event::NpcDowned { thief, .. } if Some(thief) == own => 0.45,
            Event::Noise { sound: Sound::Shot, thief, .. } if thief.is_some() && thief == own => 0.3,
            _ => 0.0,
        };
        self.tremor = self.tremor.max(jolt);
    }

    /// The camera for the next frame, which comes `step` seconds after the last.
    fn advance(&mut self, stage: &Stage, moment: &Moment, size: UVec2, density: f32, step: f32) -> WorldCamera {
        let level = extent(stage.known().map.plan());
        let usual = size.y as f32 / HEIGHT;
        let scale = if stage.map {
            (size.as_vec2() / (level + 4.0)).min_element().clamp(size.y as f32 / MAP_HEIGHT, usual)
        } else {
            usual * ZOOM_STEP.powi(stage.zoom.clamp(*Stage::ZOOMS.start(), *Stage::ZOOMS.end()))
        };
        let scale = (scale as u32).max(1);
        if std::mem::replace(&mut self.scale, scale) != scale {
            self.last = None;
        }

        let unseen = level - size.as_vec2() / scale as f32;
        let overhang = if stage.map && unseen.max_element() <= 0.0 { 0.0 } else { OVERHANG * usual / scale as f32 };
        let slack = (unseen / 2.0 + overhang).max(Vec2::ZERO);
        let is_free = moment.own.is_none() && !stage.map;
        let target = subject(stage, moment)
            .map(|at| if is_free { at } else { at.clamp(level / 2.0 - slack, level / 2.0 + slack) });
        let centre = target.map_or(self.last.map_or(level / 2.0, |(at, _)| at), |target| self.glide(target, step));

        let sign_size = (usual / scale as f32 * if stage.map { 0.8 } else { 1.0 }).max(0.8);
        let mut world_camera = WorldCamera::new(Viewport { centre, size, scale, sign_size }, density);
        self.tremor = (self.tremor - step / SETTLE).max(0.0);
        if stage.shake && !stage.map {
            let wobble = Vec2::new((self.tremor * 37.0).sin(), (self.tremor * 29.0).cos());
            world_camera.viewport.centre += wobble * self.tremor.powi(2) * SHAKE;
        }
        world_camera
    }

    /// The exact path of a follower whose target moved evenly during the step, so it is the same at any frame rate.
    fn glide(&mut self, target: Vec2, step: f32) -> Vec2 {
        let at = match self.last {
            Some((at, _)) if step == 0.0 => at,
            Some((at, was)) if was.distance(target) < HEIGHT => {
                let trail = (target - was) / step * LAG;
                target - trail + (at - was + trail) * (-step / LAG).exp()
            }
            _ => target,
        };
        self.last = Some((at, target));
        at
    }
}

fn subject(stage: &Stage, moment: &Moment) -> Option<Vec2> {
    match (moment.own_thief(), stage.focus) {
        (Some(own), _) => Some(own.at + Vec2::from_angle(own.facing) * LEAD),
        (_, Focus::Team) => moment.leader().map(|thief| thief.at),
        (_, Focus::Thief(id)) => moment.thief(id).map(|thief| thief.at),
        (_, Focus::Npc(id)) => moment.npc(id).map(|npc| npc.at),
        (_, Focus::Place(place)) => Some(place),
    }
}

pub(super) fn spawn(mut commands: Commands) {
    commands.spawn((Camera2d, Msaa::Off, DebandDither::Disabled));
}

pub(super) fn follow(
    stage: Res<Stage>,
    time: Res<Time<Real>>,
    mut show: ResMut<Show>,
    mut world_camera: ResMut<WorldCamera>,
    window: Single<&Window, With<PrimaryWindow>>,
    camera: Single<(&mut Transform, &mut Projection), With<Camera2d>>,
) {
    let size = window.physical_size().max(UVec2::ONE);
    let Show { moment, rig, .. } = &mut *show;
    *world_camera = rig.advance(&stage, moment, size, window.scale_factor(), time.delta_secs());

    let (mut transform, mut projection) = camera.into_inner();
    transform.translation = world_camera.eye().extend(0.0);
    let scaling_mode = ScalingMode::Fixed { width: size.x as f32, height: size.y as f32 };
    *projection = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() }.into();
}

#[cfg(test)]
mod tests;
