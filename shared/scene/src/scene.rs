//! One frame of a match, from the floor up.

use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec2;
use skulk_shared::{Event, Holder, ItemKind, Known, Map, NpcId, NpcView, Posture, Terrain, ThiefId, Tick, Tile};

use crate::cast::{Cast, Clock, MEMORY, NpcRole};
use crate::effects::Effects;
use crate::palette::{BLUEPRINT, CHALK};
use crate::pen::Pen;
use crate::plane::{centre, overlap, place, point, ramp, roll};
use crate::props::Hinges;
use crate::sight::Smoke;
use crate::signs::{self, Signs};
use crate::veil::Eyes;
use crate::{Cone, Ground, Label, Moment, Placed, Shape, Shown, Veil, Viewport, debug, figures, items, props};

/// Below this many pixels to a metre, figures and items are enlarged, and nobody speaks.
const LEGIBLE: f32 = 18.0;

/// What to show besides the match itself.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Show the whole world, and not only what the team sees.
    pub lifted: bool,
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
    pub veil: Veil,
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
            frame: Frame { veil: Veil::new(), cones: Vec::new(), shapes: Vec::new(), labels: Vec::new() },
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
        let Frame { veil, cones, shapes, labels } = &mut self.frame;
        veil.update(&known.map, viewport, if options.lifted { Eyes::Everywhere } else { Eyes::At(&eyes, smoke) });

        let looking = moment.npcs.iter().filter(|npc| viewport.shows(npc.at, npc.view.view.to_f32()));
        cones.clear();
        cones.extend(looking.filter_map(|npc| {
            let cone = Cone::of(npc, &known.map, self.ground.rooms(), smoke)?;
            Some(Cone { colour: cone.colour.fade(self.play.presence(npc.view.id)), ..cone })
        }));

        shapes.clear();
        labels.clear();
        let shot = Shot { known, moment, viewport, options, play: &self.play, now: self.play.clock.now };
        shot.things(&mut Pen::new(shapes));
        shot.actors(&mut Pen::new(shapes));
        shot.signs(&mut Signs::new(shapes, labels, *viewport), &self.exits);
    }

    fn advance(&mut self, known: &Known, moment: &Moment, viewport: &Viewport, elapsed: f32) {
        let play = &mut self.play;
        let last = play.time.replace(moment.time);
        let step = last.map_or(0.0, |last| (moment.time - last).max(if play.over { elapsed } else { 0.0 }));
        play.clock = Clock { now: play.clock.now + step, step };
        let now = play.clock.now;

        let swings = |door: &Tile| self.map.is_shut_door(*door) != known.map.is_shut_door(*door);
        let on_screen = overlap(viewport.tiles(), known.map.plan().terrain.area());
        let doors =
            self.map.changed().keys().chain(known.map.changed().keys()).filter(|door| on_screen.contains(**door));
        doors.copied().filter(|door| last.is_some() && swings(door)).for_each(|door| play.hinges.push(door, now));
        self.changed = follow(&mut self.map, &known.map);
        self.changed.iter().for_each(|tile| self.frame.veil.disturb(&known.map, *tile));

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
        self.cast.npcs.get(&npc).map_or(1.0, |npc| 0.4 + 0.6 * ramp(self.clock.now - npc.role.entered, 0.0, 0.12))
    }
}

/// All that one frame is drawn from.
struct Shot<'a> {
    known: &'a Known,
    moment: &'a Moment,
    viewport: &'a Viewport,
    options: &'a Options<'a>,
    play: &'a Play,
    now: f32,
}

impl Shot<'_> {
    fn enlargement(&self) -> f32 {
        (LEGIBLE / self.viewport.scale as f32).clamp(1.0, 3.0)
    }

    fn things(&self, pen: &mut Pen) {
        let (map, now) = (&self.known.map, self.now);
        if self.viewport.scale >= 4 {
            self.viewport.tiles().tiles().for_each(|tile| props::fitting(pen, map, tile, &self.play.hinges, now));
        }
        for item in self.known.items.values().filter(|item| self.viewport.shows(place(item.at), 2.0)) {
            let (kind, seed) = (item.kind, item.at.tile());
            let lie = if matches!(kind, ItemKind::Body(_)) { roll(seed, 0) * TAU } else { 0.0 };
            let mut pen = pen.at(place(item.at)).scaled(self.enlargement());
            match item.holder {
                Holder::Floor => {
                    items::halo(&mut pen.here().shown(Shown::Seen), kind, now);
                    let mut pen = pen.turned(lie);
                    props::veiled(
                        &mut pen.here().scaled(if kind.is_evidence() { 1.0 } else { 1.2 }),
                        items::colour(kind),
                        |pen| items::draw(pen, kind, seed),
                    );
                    if !kind.is_evidence() {
                        items::twinkle(&mut pen, seed, now);
                    }
                }
                Holder::Locker => items::draw(&mut pen.scaled(0.5).chalk(items::colour(kind), BLUEPRINT), kind, seed),
                Holder::Thief(_) => {}
            }
        }
    }

    fn actors(&self, pen: &mut Pen) {
        let Self { known, moment, now, .. } = *self;
        let (cast, size) = (&self.play.cast, self.enlargement());
        let light = |at: Vec2| known.map.light(point(at)).to_f32();

        for (id, lost) in cast.npcs.iter().filter(|(id, _)| moment.npc(**id).is_none() && !self.options.lifted) {
            let mark = Placed { view: lost.view, at: lost.role.at, facing: lost.role.body };
            let line = BLUEPRINT.mix(CHALK, 0.75 * ramp(now - lost.role.present, MEMORY, MEMORY / 2.0));
            let size = if known.hulls.contains_key(id) { 1.0 } else { size };
            let mut pen = pen.at(mark.at).scaled(size).shown(Shown::Unseen).chalk(line, BLUEPRINT);
            figures::npc(&mut pen, &mark, &lost.role, known, lost.role.present);
        }

        self.play.effects.draw(pen, false, now);
        self.npcs().for_each(|(npc, _)| signs::npcs::underfoot(pen, npc, known, now));
        for thief in &moment.thieves {
            signs::thieves::underfoot(pen, thief, moment.own == Some(thief.view.id), now);
        }
        if let Some((thief, aim)) = moment.own_thief().zip(self.options.throw) {
            signs::thieves::throw(pen, thief.at, aim, &known.map, now);
        }

        for (npc, known_as) in self.npcs() {
            let size = if known.hulls.contains_key(&npc.view.id) { 1.0 } else { size };
            let pen = pen.at(npc.at).scaled(size).faded(self.play.presence(npc.view.id));
            figures::npc(&mut figures::lit(pen, &known_as.role, light(npc.at), now), npc, &known_as.role, known, now);
        }
        // The player's own thief is on top.
        let others = moment.thieves.iter().filter(|thief| moment.own != Some(thief.view.id));
        for (thief, role) in
            others.chain(moment.own_thief()).filter_map(|thief| Some((thief, cast.thieves.get(&thief.view.id)?)))
        {
            if thief.view.motion.posture == Posture::Hidden {
                signs::thieves::peeping(pen, thief, &known.map, now);
                continue;
            }
            let mut pen = figures::lit(pen.at(thief.at).scaled(size), role, light(thief.at), now);
            let held = known.items.values().filter(|item| item.holder == Holder::Thief(thief.view.id));
            for item in held.filter(|item| item.kind.is_evidence()) {
                let mut arms = pen.at(Vec2::from_angle(role.body) * 0.52).turned(role.body + FRAC_PI_2).scaled(0.85);
                items::draw(&mut arms, item.kind, item.at.tile());
            }
            figures::thief(&mut pen, thief.view.id, role, thief.facing, now);
        }

        self.play.effects.draw(pen, true, now);
        moment.missiles.iter().for_each(|missile| props::missile(pen, missile, now));
        moment.smoke.iter().for_each(|cloud| props::smoke(pen, cloud, &known.map, moment.time));
    }

    fn signs(&self, signs: &mut Signs, exits: &[Vec2]) {
        let Self { known, moment, options, now, .. } = *self;
        self.npcs().for_each(|(npc, role)| signs::npcs::badge(signs, npc, role, known, now));
        for thief in &moment.thieves {
            let is_own = moment.own == Some(thief.view.id);
            let name = options.names.and_then(|names| names.get(&thief.view.id)).filter(|_| !is_own);
            signs::thieves::tag(signs, thief, name.map(String::as_str), now);
            signs::thieves::prompt(signs, thief, is_own.then_some(options.use_key));
            if is_own {
                signs.keep_clear(thief.at);
                signs::thieves::exposure(signs, thief, &known.map);
            }
        }
        self.play.effects.write(signs, now);
        if self.viewport.scale as f32 >= LEGIBLE {
            signs::npcs::speech(signs, self.npcs(), known, now);
        }
        if options.debug {
            let off_centre = |npc: &Placed<NpcView>| npc.at.distance(self.viewport.centre);
            let nearest = self.npcs().map(|(npc, _)| npc).min_by(|a, b| off_centre(a).total_cmp(&off_centre(b)));
            let subject = options.selected.or(nearest.map(|npc| npc.view.id));
            self.npcs().for_each(|(npc, _)| debug::draw(signs, npc, moment, known, subject == Some(npc.view.id)));
        }
        if let Some(npc) = options.selected.and_then(|npc| moment.npc(npc)) {
            signs::npcs::selection(signs, npc);
        }
        signs::npcs::watchers(signs, moment);
        signs::thieves::way_out(signs, moment, &known.map, exits, now);
    }

    /// Those on screen or near it.
    fn npcs(&self) -> impl Iterator<Item = (&Placed<NpcView>, &NpcRole)> {
        self.play.cast.npcs.iter().filter_map(|(id, role)| Some((self.moment.npc(*id)?, role)))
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
