//! The replay viewer: plays the picture track at any speed, from any moment.

mod camera;
mod deck;
mod dossier;

use std::path::Path;

use anyhow::Result;
use bevy::prelude::*;
pub use dossier::tell;
use skulk_replay::Player;
use skulk_shared::{NpcId, TICKS_PER_SECOND, Tick};

use crate::common::{Frame, Screen, on};
use crate::controls::Controls;
use crate::session::open_replay;
use crate::settings::Action;
use crate::world::{Cut, Focus, Happened, SceneWriter};

const SPEEDS: [f64; 7] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const NORMAL_SPEED: usize = 3;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (camera::steer, camera::zoom, advance).chain().in_set(Frame::Advance))
        .add_systems(Update, stage.in_set(Frame::Stage))
        .add_systems(Update, (dossier::draw, deck::draw).chain().in_set(Frame::Page).run_if(on(Screen::Viewer)));
}

#[derive(Resource)]
pub struct Viewer {
    player: Player,
    /// In ticks, with the share of the next.
    now: f64,
    /// `now` was set, and did not get there by playing.
    jumped: bool,
    playing: bool,
    /// Indexes [`SPEEDS`].
    speed: usize,
    whole_world: bool,
    debug: bool,
    focus: Focus,
    /// In the stage's steps, with the share of the next that a trackpad has covered.
    zoom: f32,
    selected: Option<NpcId>,
}

impl Viewer {
    pub fn open(path: &Path) -> Result<Self> {
        let player = open_replay(path)?;
        let (now, jumped, debug, focus, zoom, selected) = default();
        Ok(Self {
            player,
            now,
            jumped,
            playing: true,
            speed: NORMAL_SPEED,
            whole_world: true,
            debug,
            focus,
            zoom,
            selected,
        })
    }

    fn length(&self) -> f64 {
        self.player.summary().length.0.into()
    }

    fn jump_to(&mut self, tick: f64) {
        self.jumped |= tick != self.now;
        self.now = tick.clamp(0.0, self.length());
    }

    /// At the end, playing starts over.
    fn play_or_pause(&mut self) {
        self.playing ^= true;
        if self.playing && self.now >= self.length() {
            self.jump_to(0.0);
        }
    }

    /// Pauses, and moves by one sample of the picture.
    fn step(&mut self, direction: f64) {
        let period = f64::from(skulk_replay::PICTURE_PERIOD.0);
        self.playing = false;
        self.jump_to(((self.now / period).round() + direction) * period);
    }
}

fn advance(
    mut viewer: If<ResMut<Viewer>>,
    time: Res<Time>,
    mut events: MessageWriter<Happened>,
    mut cuts: MessageWriter<Cut>,
) {
    if viewer.playing {
        let ticks = time.delta_secs_f64() * f64::from(TICKS_PER_SECOND) * SPEEDS[viewer.speed];
        viewer.now = (viewer.now + ticks).min(viewer.length());
        viewer.playing = viewer.now < viewer.length();
    }
    let tick = Tick(viewer.now as u32);
    let passed = viewer.player.seek(tick);
    // The stage finds the changes by itself, but the player would keep them until asked.
    let leapt = viewer.player.take_changes().is_none();
    if std::mem::take(&mut viewer.jumped) && leapt {
        cuts.write(Cut);
    }
    events.write_batch(passed.into_iter().map(|(tick, event)| Happened { tick, event }));
}

fn stage(viewer: If<Res<Viewer>>, mut scene_writer: SceneWriter, controls: Controls) {
    let (player, names) = (&viewer.player, &viewer.player.summary().names);
    let (before, after) = player.views();
    scene_writer.show(player.known(), [before, after], false, |stage| {
        let span = f64::from((after.tick - before.tick).0.max(1));
        stage.share = ((viewer.now - f64::from(before.tick.0)) / span).clamp(0.0, 1.0) as f32;
        stage.omniscient = viewer.whole_world;
        stage.debug = viewer.debug;
        stage.map = controls.held(Action::Map);
        stage.focus = viewer.focus;
        stage.zoom = viewer.zoom.round() as i32;
        stage.selected = viewer.selected;
        stage.names = after.thieves.iter().map(|thief| (thief.id, names.thief(thief.id, after.tick))).collect();
    });
}
