//! Thieves, NPCs and missiles.
//!
//! What an actor changes all the time is its *pose*, which is rounded and goes in a column. The rest is a record, which
//! is stored whenever it changes, with the pose's fields at zero.

use std::mem::take;

use skulk_shared::{Angle, Fraction, Gait, Interaction, Metres, Missile, MissileKind, Motion, NpcId, NpcView, Point};
use skulk_shared::{Posture, Prompt, Species, State, ThiefId, ThiefView, Why};

use super::level::MOST_SIDE;
use super::tables::{records, variants};
use super::{Load, Parser, Serializer, Store};
use crate::coding::poses::Placement;

pub(crate) const THIEF: &str = "thief";
pub(crate) const NPC: &str = "npc";
pub(crate) const MISSILE: &str = "missile";

/// Each category of actor, with the dials that are written for it.
pub(crate) const CATEGORIES: [(&str, &[&str]); 3] =
    [(THIEF, &["gauge", "progress"]), (NPC, &["head", "gauge"]), (MISSILE, &[])];

/// The names of [`Pose::dials`]. A `gauge` is an NPC's meter, or a thief's fatigue. One that a file lacks is 0.
pub(crate) const DIALS: [&str; 3] = ["head", "gauge", "progress"];

/// Places are kept to 1/128 m, angles to 1/256 of a turn, and shares to 1/32.
const PLACE_STEP: i32 = Metres::ONE.0 / 128;
const ANGLE_BITS: u32 = 8;
const SHARE_STEPS: u16 = 32;

records! {
    ThiefView {
        "id" => id: ThiefId,
        "motion" => motion: Motion,
        "facing" => facing: Angle = Angle(0),
        "gait" => gait: Option<Gait> = None,
        "health" => health: u8 = 0,
        "coins" => coins: u8 = 0,
        "smoke_bombs" => smoke_bombs: u8 = 0,
        "bolts" => bolts: u8 = 0,
        "keys" => keys: u8 = 0,
        "prompt" => prompt: Option<Prompt> = None,
        "progress" => progress: Option<Fraction> = None,
        "ghost" => ghost: Option<Point> = None,
    }
    Motion {
        "at" => at: Point = Point::ZERO,
        "posture" => posture: Posture = Posture::Free,
        "fatigue" => fatigue: Fraction = Fraction::ZERO,
        "winded" => winded: bool = false,
    }
    Prompt {
        "deed" => deed: Interaction,
        "at" => at: Point,
    }
    NpcView {
        "id" => id: NpcId,
        "species" => species: Species = Species::Guard,
        "at" => at: Point = Point::ZERO,
        "facing" => facing: Angle = Angle(0),
        "head" => head: Angle = Angle(0),
        "state" => state: State = State::Patrol,
        "why" => why: Why = Why::Start,
        "meter" => meter: Fraction = Fraction::ZERO,
        "senses" => senses: Option<ThiefId> = None,
        "hunting" => hunting: bool = false,
        "winding_up" => winding_up: bool = false,
        "view" => view: Metres = Metres::ZERO,
        "fov" => fov: u16 = 0,
        "smell" => smell: Metres = Metres::ZERO,
        "confined" => confined: bool = false,
        "bound_for" => bound_for: Option<Point> = None,
    }
    Missile {
        "id" => id: u16,
        "kind" => kind: MissileKind = MissileKind::Bolt,
        "at" => at: Point = Point::ZERO,
        "heading" => heading: Angle = Angle(0),
    }
}

variants! {
    Posture {
        "free" => Free,
        "carrying" => Carrying,
        "hidden" => Hidden,
        "down" => Down,
    }
    MissileKind {
        "bolt" => Bolt,
        "construct_bolt" => ConstructBolt,
        "coin" => Coin,
        "smoke_bomb" => SmokeBomb,
    }
}

/// A pose in its stored units.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pose {
    pub placement: Placement,
    pub dials: [i32; DIALS.len()],
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Actor {
    Thief(ThiefView),
    Npc(NpcView),
    Missile(Missile),
    /// Of a category that this release does not know. It has a pose in the column like any other.
    Unknown(u16),
}

impl Actor {
    pub fn load(category: &str, from: &mut Parser) -> Option<Self> {
        match category {
            THIEF => ThiefView::load(from).map(Self::Thief),
            NPC => NpcView::load(from).map(Self::Npc),
            MISSILE => Missile::load(from).map(Self::Missile),
            _ => {
                let mut id = None;
                from.record(&mut [("id", &mut id)])?;
                id.map(Self::Unknown)
            }
        }
    }

    pub fn id(&self) -> u16 {
        match self {
            Self::Thief(thief) => thief.id.0.into(),
            Self::Npc(npc) => npc.id.0,
            Self::Missile(missile) => missile.id,
            Self::Unknown(id) => *id,
        }
    }

    /// Leaves the pose's fields at zero.
    pub fn take_pose(&mut self) -> Pose {
        let (at, facing, dials) = match self {
            Self::Thief(ThiefView { motion, facing, progress, .. }) => {
                let gauge = store_share(take(&mut motion.fatigue));
                let progress = progress.as_mut().map_or(0, |progress| store_share(take(progress)));
                (take(&mut motion.at), take(facing), [0, gauge, progress])
            }
            Self::Npc(NpcView { at, facing, head, meter, .. }) => {
                (take(at), take(facing), [store_angle(take(head)), store_share(take(meter)), 0])
            }
            Self::Missile(Missile { at, heading, .. }) => (take(at), take(heading), [0, 0, 0]),
            Self::Unknown(_) => return Pose::default(),
        };
        Pose { placement: Placement { x: store_place(at.x), y: store_place(at.y), facing: store_angle(facing) }, dials }
    }

    pub fn set_pose(&mut self, pose: Pose) {
        let Pose { placement, dials: [head, gauge, progress] } = pose;
        let at = Point::new(load_place(placement.x), load_place(placement.y));
        let facing = load_angle(placement.facing);
        match self {
            Self::Thief(thief) => {
                thief.motion.at = at;
                thief.facing = facing;
                thief.motion.fatigue = load_share(gauge);
                thief.progress = thief.progress.map(|_| load_share(progress));
            }
            Self::Npc(npc) => {
                npc.at = at;
                npc.facing = facing;
                npc.head = load_angle(head);
                npc.meter = load_share(gauge);
            }
            Self::Missile(missile) => {
                missile.at = at;
                missile.heading = facing;
            }
            Self::Unknown(_) => {}
        }
    }
}

impl Store for Actor {
    fn store(&self, to: &mut Serializer) {
        match self {
            Self::Thief(thief) => thief.store(to),
            Self::Npc(npc) => npc.store(to),
            Self::Missile(missile) => missile.store(to),
            Self::Unknown(id) => to.record(&[("id", id)]),
        }
    }
}

fn store_place(length: Metres) -> i32 {
    length.0.saturating_add(PLACE_STEP / 2) / PLACE_STEP
}

fn load_place(steps: i32) -> Metres {
    Metres(steps * PLACE_STEP).clamp(Metres::ZERO, Metres::whole(MOST_SIDE))
}

fn store_angle(angle: Angle) -> i32 {
    (angle.rounded(ANGLE_BITS).0 >> (u16::BITS - ANGLE_BITS)).into()
}

fn load_angle(steps: i32) -> Angle {
    Angle((steps << (u16::BITS - ANGLE_BITS)) as u16)
}

/// It rounds up, so that a meter with anything in it shows.
fn store_share(share: Fraction) -> i32 {
    share.0.div_ceil(Fraction::ONE.0 / SHARE_STEPS).into()
}

fn load_share(steps: i32) -> Fraction {
    Fraction::of(steps.into(), SHARE_STEPS.into())
}
