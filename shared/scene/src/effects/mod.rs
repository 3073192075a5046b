//! What events leave on screen for a moment. Each effect is drawn from its age alone, so it pauses with the picture.

mod draw;

use std::collections::VecDeque;

use glam::Vec2;
use skulk_shared::{Event, Interaction, Known, Map, Metres, NpcId, Sound, Terrain, ThiefId, Tile};

use crate::cast::Cast;
use crate::earshot::Ripples;
use crate::palette::{self, AMBER, BRICK, DANGER, EVIDENCE, GOLD, ICE, PAPER, SAFE};
use crate::pen::Pen;
use crate::plane::{FARTHEST, burst, centre, place, point, ramp};
use crate::signs::{Icon, Signs};
use crate::{Colour, actors};

/// Past this many, the oldest effect gives way.
const MOST: usize = 192;
/// How far the gun's muzzle is from a thief.
const MUZZLE: f32 = 0.95;
const METAL: Colour = Colour::hex(0x8f9bb0);

enum Kind {
    /// A wave that passes over just the tiles where a noise is heard.
    Wave(Box<Ripples>, Colour),
    /// A sound that no known thief made.
    Echo(Icon, Colour),
    Debris {
        colour: Colour,
        pieces: i32,
        reach: f32,
    },
    /// A flash, with its colour and size.
    Flash(Colour, f32),
    Slash {
        facing: f32,
    },
    /// An inspector's ray.
    Ray {
        to: Vec2,
        colour: Colour,
    },
    /// From an NPC to what caught its attention.
    Thread {
        to: Vec2,
        colour: Colour,
    },
    Ping(ThiefId),
    Shout(&'static str, Colour),
}

impl Kind {
    fn flies(&self) -> bool {
        matches!(self, Self::Debris { .. } | Self::Flash(..) | Self::Slash { .. })
    }

    /// In seconds.
    fn life(&self) -> f32 {
        match self {
            Self::Wave(noise, _) => 0.45 + noise.range * 0.04,
            Self::Flash(..) | Self::Slash { .. } => 0.25,
            Self::Echo(..) | Self::Ray { .. } | Self::Thread { .. } => 0.9,
            Self::Debris { .. } | Self::Shout(..) => 1.5,
            Self::Ping(_) => 4.0,
        }
    }
}

struct Effect {
    kind: Kind,
    at: Vec2,
    born: f32,
}

#[derive(Default)]
pub(crate) struct Effects(VecDeque<Effect>);

impl Effects {
    pub fn expire(&mut self, now: f32) {
        self.0.retain(|effect| now < effect.born + effect.kind.life());
    }

    /// Starts what an event calls for, among the actors of the cast, where it is `wanted` within some reach.
    pub fn start(
        &mut self,
        event: &Event,
        known: &Known,
        cast: &Cast,
        born: f32,
        wanted: impl Fn(Vec2, f32) -> bool,
    ) -> Option<()> {
        let npc = |id: NpcId| cast.npcs.get(&id).map(|npc| npc.animation);
        let thief = |id: ThiefId| cast.thieves.get(&id).map(|animation| animation.at);
        let cell = |tile: Tile, of: Option<NpcId>| match of {
            Some(id) => Some((npc(id)?.at + actors::cell_offset(known.hulls.get(&id)?, tile), METAL)),
            None => Some((centre(tile), if known.map.terrain(tile) == Terrain::Glass { ICE } else { BRICK })),
        };
        let mut add = |at: Vec2, kind: Kind| self.add(Effect { kind, at, born });
        let wave = |at, range, colour| Kind::Wave(Ripples::of(&known.map, at, range).into(), colour);
        match *event {
            Event::Noise { sound, at, range, thief } if wanted(place(at), range.min(FARTHEST).to_f32() + 1.0) => {
                let colour = if sound == Sound::Howl { DANGER } else { PAPER };
                if range > Metres::ZERO {
                    add(place(at), wave(at, range, colour));
                }
                match (sound, thief.and_then(|id| cast.thieves.get(&id))) {
                    (Sound::Shot, Some(animation)) => {
                        add(animation.at + Vec2::from_angle(animation.body) * MUZZLE, Kind::Flash(GOLD, 0.5))
                    }
                    (Sound::Impact | Sound::Coin, _) => add(place(at), Kind::Flash(GOLD, 0.5)),
                    (Sound::Patrol, _) => add(place(at), Kind::Echo(Icon::Footprints, AMBER)),
                    (Sound::Howl | Sound::Door | Sound::Glass, None) => add(place(at), Kind::Echo(Icon::Sound, colour)),
                    _ => {}
                }
            }
            Event::TileDamaged { tile, npc: None, .. } => {
                let (at, colour) = cell(tile, None)?;
                add(at, Kind::Debris { colour, pieces: 4, reach: 1.1 });
            }
            Event::TileDestroyed { tile, npc } => {
                let (at, colour) = cell(tile, npc)?;
                add(at, Kind::Debris { colour, pieces: if npc.is_some() { 1 } else { 16 }, reach: 2.2 });
            }
            Event::ConstructDefeated { npc: id } => {
                add(npc(id)?.at, Kind::Debris { colour: AMBER, pieces: 60, reach: 5.0 });
                add(npc(id)?.at, Kind::Shout("Scrapped!", SAFE));
            }
            Event::Swung { npc: id } if !known.hulls.contains_key(&id) => {
                add(npc(id)?.at, Kind::Slash { facing: npc(id)?.body })
            }
            Event::ThiefHit { thief: id, .. } => add(thief(id)?, Kind::Flash(DANGER, 1.2)),
            Event::NpcShot { npc: id, .. } if !known.hulls.contains_key(&id) => {
                add(npc(id)?.at, Kind::Flash(PAPER, 0.7))
            }
            Event::NpcDowned { npc: id, .. } => add(npc(id)?.at, Kind::Debris { colour: GOLD, pieces: 6, reach: 1.0 }),
            Event::Heard { npc: id, at, .. } => add(npc(id)?.at, Kind::Thread { to: place(at), colour: GOLD }),
            Event::EvidenceNoticed { npc: id, at, .. } => {
                add(npc(id)?.at, Kind::Thread { to: place(at), colour: EVIDENCE })
            }
            Event::Invited { npc: id, by } => add(npc(by)?.at, Kind::Thread { to: npc(id)?.at, colour: PAPER }),
            Event::Howled { npc: id, ref heard_by, .. } => {
                add(npc(id)?.at, wave(point(npc(id)?.at), known.npcs.get(&id)?.traits.howl, DANGER));
                for listener in heard_by.iter().filter_map(|id| npc(*id)) {
                    add(npc(id)?.at, Kind::Thread { to: listener.at, colour: DANGER });
                }
            }
            Event::InspectorLooked { npc: id, at } => add(npc(id)?.at, Kind::Ray { to: place(at), colour: EVIDENCE }),
            Event::EvidenceSpotted { npc: id, at, .. } => {
                add(place(at), Kind::Shout("Spotted!", DANGER));
                add(npc(id)?.at, Kind::Ray { to: place(at), colour: DANGER });
            }
            Event::Pinged { thief, at } => add(place(at), Kind::Ping(thief)),
            Event::LostGoal { thief: id, .. } => add(thief(id)?, Kind::Shout("Shaken off!", SAFE)),
            Event::Revived { thief: id, .. } | Event::Retried { thief: id } => add(thief(id)?, Kind::Flash(SAFE, 1.2)),
            Event::Used { deed: Interaction::TakeLoot | Interaction::TakeKey, at, .. } => {
                add(place(at), Kind::Flash(GOLD, 1.0));
                add(place(at), Kind::Debris { colour: GOLD, pieces: 10, reach: 1.2 });
            }
            _ => {}
        }
        Some(())
    }

    fn add(&mut self, effect: Effect) {
        if self.0.len() == MOST {
            self.0.pop_front();
        }
        if !self.0.iter().any(|earlier| effect.repeats(earlier)) {
            self.0.push_back(effect);
        }
    }

    /// Draws those that go under the actors.
    pub fn draw_low(&self, pen: &mut Pen, map: &Map, now: f32) {
        let low = self.0.iter().filter(|effect| !effect.kind.flies());
        low.for_each(|effect| effect.draw(&mut pen.at(effect.at), map, effect.share(now)));
    }

    /// Draws those that go over them.
    pub fn draw_high(&self, pen: &mut Pen, map: &Map, now: f32) {
        let high = self.0.iter().filter(|effect| effect.kind.flies());
        high.for_each(|effect| effect.draw(&mut pen.at(effect.at), map, effect.share(now)));
    }

    /// Draws those that are signs.
    pub fn write(&self, signs: &mut Signs, now: f32) {
        for effect in &self.0 {
            let share = effect.share(now);
            match effect.kind {
                Kind::Ping(thief) => {
                    signs.ping(effect.at, palette::thief(thief), now - effect.born, ramp(share, 1.0, 0.9))
                }
                Kind::Shout(text, colour) => {
                    let above = Vec2::new(0.0, -0.9 - 0.7 * burst(share));
                    signs.caption(effect.at, above, text, colour.fade(ramp(share, 1.0, 0.75)));
                }
                _ => {}
            }
        }
    }
}

impl Effect {
    /// How much of its life is gone.
    fn share(&self, now: f32) -> f32 {
        ramp(now - self.born, 0.0, self.kind.life())
    }

    /// Whether it would only say again what another is still saying, as in a burst of gunfire.
    fn repeats(&self, earlier: &Self) -> bool {
        let alike = match (&self.kind, &earlier.kind) {
            (Kind::Wave(noise, colour), Kind::Wave(was, shade)) => noise.range <= was.range && colour == shade,
            (Kind::Thread { colour, .. }, Kind::Thread { colour: shade, .. }) => {
                [*colour, *shade] == [GOLD; 2] && self.at.distance(earlier.at) < 0.9
            }
            _ => false,
        };
        alike && self.at.distance(earlier.at) < 2.5 && earlier.share(self.born) < 0.6
    }
}
