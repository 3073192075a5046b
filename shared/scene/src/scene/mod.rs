//! The picture of a match, from one frame to the next.

mod shot;

use std::collections::BTreeMap;

use glam::Vec2;
use skulk_shared::{Event, Known, Map, Metres, NpcId, NpcView, Terrain, ThiefId, Tick, Tile};

use crate::cast::{Cast, Clock};
use crate::effects::Effects;
use crate::fog_mask::Observers;
use crate::pen::Pen;
use crate::plane::{centre, place, ramp};
use crate::props::Hinges;
use crate::sight::{Rays, Smoke};
use crate::signs::Signs;
use crate::{Cone, FogMask, Ground, Label, Moment, Shape, Viewport};
use shot::Shot;

/// A cone that is longer than this may have thousands of corners in range.
const FAR_SIGHT: Metres = Metres::whole(16);
/// With more such cones than this in a frame, they are outlined by evenly spread rays.
const MOST_EXACT: usize = 64;

/// What to show besides the match itself.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Show the whole world, and not only what the team sees.
    pub omniscient: bool,
    pub debug: bool,
    pub names: Option<&'a BTreeMap<ThiefId, String>>,
    /// What is written on the use key.
    pub use_key: &'a str,
    /// Where the player aims a throw.
    pub throw: Option<Vec2>,
    pub selected: Option<NpcId>,
}

/// All that goes over the ground, in the order that it is drawn.
#[derive(Clone)]
pub struct Frame {
    pub fog_mask: FogMask,
    pub cones: Vec<Cone>,
    pub shapes: Vec<Shape>,
    pub labels: Vec<Label>,
}

/// The picture of one match as it goes on. Its work follows what is on screen, not the size of the level.
pub struct Scene {
    ground: Ground,
    exits: Vec<Vec2>,
    /// The map as it was last drawn.
    map: Map,
    changed: Vec<Tile>,
    play: Play,
    frame: Frame,
}

/// All that has built up since the last cut.
#[derive(Default)]
struct Play {
    clock: Clock,
    /// The match's time in the last frame.
    time: Option<f32>,
    over: bool,
    news: Vec<(Tick, Event)>,
    cast: Cast,
    effects: Effects,
    hinges: Hinges,
}

impl Scene {
    pub fn new(map: &Map) -> Self {
        Self {
            ground: Ground::new(map.plan()),
            exits: map.plan().tiles_of(Terrain::Exit).map(centre).collect(),
            map: map.clone(),
            changed: Vec::new(),
            play: Play::default(),
            frame: Frame { fog_mask: FogMask::new(), cones: Vec::new(), shapes: Vec::new(), labels: Vec::new() },
        }
    }

    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// The map as it was last drawn.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The tiles that differ between the last frame and the one before.
    pub fn changed(&self) -> &[Tile] {
        &self.changed
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    pub(crate) fn signs(&mut self, viewport: Viewport) -> Signs<'_> {
        Signs::new(&mut self.frame.shapes, &mut self.frame.labels, viewport)
    }

    /// Takes an event, to be shown from the next frame.
    pub fn happen(&mut self, tick: Tick, event: &Event) {
        self.play.news.push((tick, event.clone()));
    }

    /// Forgets all that was under way, as after a seek.
    pub fn cut(&mut self) {
        self.play = Play::default();
    }

    /// Draws the next frame. Animation follows the match's time until the match is over, and then runs on by
    /// `elapsed`, the seconds since the last frame, so that the last fall is played out.
    pub fn draw(&mut self, known: &Known, moment: &Moment, viewport: &Viewport, options: &Options, elapsed: f32) {
        self.advance(known, moment, viewport, elapsed);

        let clouds: Vec<_> = moment.smoke.iter().map(|cloud| place(cloud.at)).collect();
        let smoke = Smoke { clouds: &clouds, radius: known.map.tuning().smoke_radius.to_f32() };
        let eyes: Vec<_> = moment.thieves.iter().map(|thief| thief.at).collect();
        let Frame { fog_mask, cones, shapes, labels } = &mut self.frame;
        fog_mask.update(
            &known.map,
            viewport,
            if options.omniscient { Observers::Everywhere } else { Observers::At(&eyes, smoke) },
        );

        let looking = moment.npcs.iter().filter(|npc| viewport.shows(npc.at, Cone::reach(&npc.view).to_f32()));
        let is_far_sighted = |npc: &NpcView| Cone::reach(npc) > FAR_SIGHT;
        let is_crowd = looking.clone().filter(|npc| is_far_sighted(&npc.view)).nth(MOST_EXACT).is_some();
        cones.clear();
        cones.extend(looking.filter_map(|npc| {
            let rays = if is_crowd && is_far_sighted(&npc.view) { Rays::Even } else { Rays::Exact };
            let cone = Cone::of(npc, &known.map, self.ground.rooms(), smoke, rays)?;
            Some(Cone { colour: cone.colour.fade(self.play.presence(npc.view.id)), ..cone })
        }));

        shapes.clear();
        labels.clear();
        let shot = Shot { known, moment, viewport, options, play: &self.play, now: self.play.clock.now };
        shot.world(&mut Pen::new(shapes));
        shot.signs(&mut Signs::new(shapes, labels, *viewport), &self.exits);
    }

    fn advance(&mut self, known: &Known, moment: &Moment, viewport: &Viewport, elapsed: f32) {
        let play = &mut self.play;
        let last = play.time.replace(moment.time);
        let step = last.map_or(0.0, |last| (moment.time - last).max(if play.over { elapsed } else { 0.0 }));
        play.clock = Clock { now: play.clock.now + step, step };
        let now = play.clock.now;

        self.changed = follow(&mut self.map, &known.map);
        for &tile in &self.changed {
            self.frame.fog_mask.disturb(&known.map, tile);
        }
        play.hinges.follow(&known.map, &self.changed, play.clock);

        play.cast.follow(moment, viewport, play.clock);
        play.effects.expire(now);
        for (tick, event) in play.news.drain(..) {
            // An event that came late still starts from its beginning, unless frames are far apart.
            let born = now - (moment.time - tick.to_f32()).clamp(0.0, step);
            play.effects.start(&event, known, &play.cast, born, |at, reach| viewport.shows(at, reach));
            play.cast.hear(&event, born);
            play.over |= matches!(event, Event::MatchEnded { .. });
        }
    }
}

impl Play {
    /// How far an NPC has faded in.
    fn presence(&self, npc: NpcId) -> f32 {
        self.cast.npcs.get(&npc).map_or(1.0, |npc| 0.4 + 0.6 * ramp(self.clock.now - npc.animation.entered, 0.0, 0.12))
    }
}

/// Brings a copy of a map up to date, and gives the tiles that changed.
pub fn follow(copy: &mut Map, original: &Map) -> Vec<Tile> {
    if copy.changed() == original.changed() {
        return Vec::new();
    }
    let mut tiles: Vec<Tile> = copy.changed().keys().chain(original.changed().keys()).copied().collect();
    tiles.retain(|&tile| {
        let differs = copy.state(tile) != original.state(tile);
        copy.set(tile, original.state(tile));
        differs
    });
    tiles
}
