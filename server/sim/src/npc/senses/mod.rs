//! What reaches an NPC. Its mind reads this and nothing else of the thieves, so it knows only what it sensed or was
//! told.

pub mod acoustics;
pub mod evidence;
mod focus;
pub mod hearing;
pub mod sight;

use bevy_ecs::prelude::*;
use skulk_shared::{Fraction, NpcId, Point, Sense, ThiefId, Tile};

use self::evidence::Noticed;
use self::focus::Focus;
use crate::save::record;

#[derive(Clone, Copy)]
pub struct Sighting {
    pub thief: ThiefId,
    pub at: Point,
    pub health: u8,
    pub how: Sense,
    /// Zero at the edge of the sense's range, and one right by the NPC.
    pub closeness: Fraction,
}

record!(Sighting { thief, at, health, how, closeness });

#[derive(Component, Default)]
pub struct Senses {
    /// Of the thieves that it senses now, the one that it attends to.
    pub thief: Option<Sighting>,
    /// A locker that it has just seen a thief enter, or smells one in.
    pub locker: Option<Tile>,
    pub shot_from: Option<Point>,
    /// The place that a howl told of.
    pub howl: Option<Point>,
    pub noise: Option<Point>,
    pub evidence: Option<Point>,
    pub invited_by: Option<NpcId>,
    pub focus: Focus,
    noticed: Noticed,
}

record!(Senses { thief, locker, shot_from, howl, noise, evidence, invited_by, focus, noticed });

impl Senses {
    pub fn is_quiet(&self) -> bool {
        let Self { thief, locker, shot_from, howl, noise, evidence, invited_by, focus: _, noticed: _ } = self;
        let has_place = shot_from.is_some() || howl.is_some() || noise.is_some() || evidence.is_some();
        thief.is_none() && locker.is_none() && invited_by.is_none() && !has_place
    }

    /// Clears what it senses only once, after its mind has read that.
    pub fn forget_news(&mut self) {
        self.locker = None;
        self.shot_from = None;
        self.howl = None;
        self.noise = None;
        self.evidence = None;
        self.invited_by = None;
    }
}
