//! One frame's shapes, from the floor up.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec2;
use skulk_shared::{Holder, Item, ItemKind, Known, NpcView, Posture, ThiefView};

use super::{Options, Play};
use crate::cast::{Animation, CastNpc, MEMORY};
use crate::palette::{BLUEPRINT, CHALK};
use crate::pen::Pen;
use crate::plane::{place, point, ramp, roll};
use crate::signs::{self, Signs};
use crate::{Moment, Placed, Shown, Viewport, actors, debug, items, props};

/// Below this many pixels to a metre, actors and items are enlarged, and nobody speaks.
const LEGIBLE: f32 = 18.0;
/// Below this many, doors and lamps are left out.
const FITTINGS: u32 = 8;

/// All that one frame is drawn from.
pub(super) struct Shot<'a> {
    pub known: &'a Known,
    pub moment: &'a Moment,
    pub viewport: &'a Viewport,
    pub options: &'a Options<'a>,
    pub play: &'a Play,
    pub now: f32,
}

impl Shot<'_> {
    pub fn world(&self, pen: &mut Pen) {
        let Self { known, moment, viewport, play, now, .. } = *self;
        if viewport.scale >= FITTINGS {
            viewport.tiles().tiles().for_each(|tile| props::fitting(pen, &known.map, tile, &play.hinges, now));
        }
        known.items.values().filter(|item| viewport.shows(place(item.at), 2.0)).for_each(|item| self.item(pen, item));
        if !self.options.omniscient {
            play.cast
                .npcs
                .values()
                .filter(|npc| moment.npc(npc.view.id).is_none())
                .for_each(|npc| self.last_seen(pen, npc));
        }

        moment.smoke.iter().for_each(|cloud| props::smoke(pen, cloud, &known.map, moment.time));
        play.effects.draw_low(pen, &known.map, now);
        signs::npcs::scents(pen, self.npcs().map(|(npc, _)| npc), viewport.scale, now);
        self.npcs().for_each(|(npc, _)| signs::npcs::underfoot(pen, npc, known, now));
        for thief in &moment.thieves {
            signs::thieves::underfoot(pen, thief, moment.own == Some(thief.view.id), now);
        }
        if let Some((thief, aim)) = moment.own_thief().zip(self.options.throw) {
            signs::thieves::throw(pen, thief.at, aim, &known.map, now);
        }

        let teammates = moment.thieves.iter().filter(|thief| moment.own != Some(thief.view.id));
        let thieves = teammates.chain(moment.own_thief());
        let is_down = |thief: &Placed<ThiefView>| thief.view.motion.posture == Posture::Down;
        thieves.clone().filter(|thief| is_down(thief)).for_each(|thief| self.thief(pen, thief));
        for (npc, CastNpc { animation, .. }) in self.npcs() {
            let pen = pen.at(npc.at).scaled(self.size_of(&npc.view)).faded(play.presence(npc.view.id));
            actors::npc(&mut self.lit(pen, animation), npc, animation, known, now);
        }
        thieves.filter(|thief| !is_down(thief)).for_each(|thief| self.thief(pen, thief));

        play.effects.draw_high(pen, &known.map, now);
        moment.missiles.iter().for_each(|missile| props::missile(pen, missile, now));
    }

    pub fn signs(&self, signs: &mut Signs, exits: &[Vec2]) {
        let Self { known, moment, options, now, .. } = *self;
        let places = self.npcs().map(|(npc, _)| npc.at).chain(moment.own_thief().map(|thief| thief.at));
        places.for_each(|at| signs.keep_clear(at));
        self.npcs().for_each(|(npc, animation)| signs::npcs::badge(signs, npc, animation, known, now));
        for thief in &moment.thieves {
            let is_own = moment.own == Some(thief.view.id);
            let name = options.names.and_then(|names| names.get(&thief.view.id)).filter(|_| !is_own);
            signs::thieves::tag(signs, thief, name.map(String::as_str), now);
            signs::thieves::prompt(signs, thief, is_own.then_some(options.use_key));
            if is_own {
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
    fn npcs(&self) -> impl Iterator<Item = (&Placed<NpcView>, &CastNpc)> {
        self.play.cast.npcs.iter().filter_map(|(id, animation)| Some((self.moment.npc(*id)?, animation)))
    }

    fn item(&self, pen: &mut Pen, item: &Item) {
        let (kind, seed) = (item.kind, item.at.tile());
        let mut pen = pen.at(place(item.at)).scaled(self.enlargement());
        match item.holder {
            Holder::Floor => {
                items::halo(&mut pen.here().shown(Shown::Seen), kind, self.now);
                let lie = if matches!(kind, ItemKind::Body(_)) { roll(seed, 0) * TAU } else { 0.0 };
                let mut pen = pen.turned(lie).scaled(if kind.is_evidence() { 1.0 } else { 1.2 });
                props::masked(&mut pen, items::colour(kind), |pen| items::draw(pen, kind, seed));
                if !kind.is_evidence() {
                    items::twinkle(&mut pen, seed, self.now);
                }
            }
            Holder::Locker => items::draw(&mut pen.scaled(0.5).chalk(items::colour(kind), BLUEPRINT), kind, seed),
            Holder::Thief(_) => {}
        }
    }

    /// The chalk mark of an NPC that has gone out of sight.
    fn last_seen(&self, pen: &mut Pen, CastNpc { animation, view, .. }: &CastNpc) {
        let line = BLUEPRINT.mix(CHALK, 0.75 * ramp(self.now - animation.present, MEMORY, MEMORY / 2.0));
        let mut pen = pen.at(animation.at).scaled(self.size_of(view)).shown(Shown::Unseen).chalk(line, BLUEPRINT);
        actors::npc(
            &mut pen,
            &Placed { view: *view, at: animation.at, facing: animation.body },
            animation,
            self.known,
            animation.present,
        );
    }

    fn thief(&self, pen: &mut Pen, thief: &Placed<ThiefView>) {
        if thief.view.motion.posture == Posture::Hidden {
            return signs::thieves::peeping(pen, thief, &self.known.map, self.now);
        }
        let Some(animation) = self.play.cast.thieves.get(&thief.view.id) else { return };
        let mut pen = self.lit(pen.at(thief.at).scaled(self.enlargement()), animation);
        let held = self.known.items.values().filter(|item| item.holder == Holder::Thief(thief.view.id));
        for item in held.filter(|item| item.kind.is_evidence()) {
            let mut arms =
                pen.at(Vec2::from_angle(animation.body) * 0.52).turned(animation.body + FRAC_PI_2).scaled(0.85);
            items::draw(&mut arms, item.kind, item.at.tile());
        }
        actors::thief(&mut pen, thief.view.id, animation, thief.facing, self.now);
    }

    fn lit<'p>(&self, pen: Pen<'p>, animation: &Animation) -> Pen<'p> {
        actors::lit(pen, animation, self.known.map.light(point(animation.at)).to_f32(), self.now)
    }

    fn enlargement(&self) -> f32 {
        (LEGIBLE / self.viewport.scale as f32).clamp(1.0, 3.0)
    }

    /// A construct is always its true size, since bolts hit its cells.
    fn size_of(&self, npc: &NpcView) -> f32 {
        if self.known.hulls.contains_key(&npc.id) { 1.0 } else { self.enlargement() }
    }
}
