//! A match, frame by frame.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::UVec2;
use skulk_shared::{Event, Known, ThiefId, Tick, View};

use super::{Picture, composite, viewport, whole};
use crate::plane::extent;
use crate::raster::Canvas;
use crate::{Frame, Ground, Moment, Options, Scene, Sheet, Viewport};

/// A level that would get fewer pixels to a metre than this is shown in part, round the team.
const COARSEST: u32 = 10;
const CLOSE_UP: u32 = 20;

pub struct Film {
    pub names: BTreeMap<ThiefId, String>,
    scene: Scene,
    viewport: Viewport,
    /// Both are kept until the camera moves or a tile changes.
    sheet: Option<Sheet>,
    backdrop: Option<Arc<Canvas>>,
}

/// One frame, still to be turned into pixels. That is the slow part, and any thread can do it.
pub struct Still {
    backdrop: Arc<Canvas>,
    frame: Frame,
    viewport: Viewport,
}

impl Still {
    pub fn composite(&self) -> Picture {
        Picture(composite::finish(Canvas::clone(&self.backdrop), &self.frame, &self.viewport))
    }
}

impl Film {
    pub fn new(known: &Known, size: [u32; 2]) -> Self {
        let whole = whole(known.map.plan(), size);
        let close_up =
            viewport(whole.centre, UVec2::from(size).clamp(UVec2::ONE, whole.size / whole.scale * CLOSE_UP), CLOSE_UP);
        let viewport = if whole.scale >= COARSEST { whole } else { close_up };
        Self { names: BTreeMap::new(), scene: Scene::new(&known.map), viewport, sheet: None, backdrop: None }
    }

    /// Takes an event, to be shown from the next frame.
    pub fn happen(&mut self, tick: Tick, event: &Event) {
        self.scene.happen(tick, event);
    }

    /// The whole world. Every frame has the same size.
    pub fn still(&mut self, known: &Known, view: &View) -> Still {
        let was = self.viewport;
        let moment = Moment::of(view);
        let half = self.viewport.half();
        let far = extent(known.map.plan());
        // The camera stands still until the thief nears the edge, which keeps a GIF small.
        if let Some(leader) =
            moment.leader().filter(|leader| !self.viewport.shows(leader.at, -half.min_element() * 0.4))
        {
            self.viewport.centre = leader.at.min(far - half).max(half);
        }
        let options = Options { omniscient: true, names: Some(&self.names), ..Options::default() };
        self.scene.draw(known, &moment, &self.viewport, &options, 0.0);

        let Self { scene, viewport, sheet, backdrop, .. } = self;
        let repainted = scene.changed().iter().any(|tile| Ground::touched_by(scene.map(), *tile).is_some());
        sheet.take_if(|_| *viewport != was || repainted);
        backdrop.take_if(|_| *viewport != was || !scene.changed().is_empty());
        let sheet = sheet.get_or_insert_with(|| scene.ground().paint(scene.map(), viewport.tiles(), viewport.scale));
        let backdrop =
            backdrop.get_or_insert_with(|| composite::backdrop(sheet, &scene.frame().fog_mask, viewport).into());
        Still { backdrop: backdrop.clone(), frame: scene.frame().clone(), viewport: *viewport }
    }
}
