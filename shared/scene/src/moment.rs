//! A moment between two views.

use glam::Vec2;
use skulk_shared::{Angle, Cloud, Fraction, Gait, Missile, NpcId, NpcView, Point, Status, ThiefId, ThiefView, View};

use crate::plane::{place, radians, turn};

/// An actor that went faster than this, in metres a second, was put in its new place, and is not interpolated.
const JUMP_SPEED: f32 = 20.0;

/// Something from a view, and where it is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Placed<T> {
    pub view: T,
    pub at: Vec2,
    pub facing: f32,
}

/// The player's thief as predicted for this very frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Own {
    pub id: ThiefId,
    pub at: Vec2,
    pub aim: Angle,
    /// None while standing still.
    pub gait: Option<Gait>,
}

#[derive(Clone, Debug, Default)]
pub struct Moment {
    /// In seconds from the start of the match.
    pub time: f32,
    pub status: Status,
    pub own: Option<ThiefId>,
    pub thieves: Vec<Placed<ThiefView>>,
    /// By id.
    pub npcs: Vec<Placed<NpcView>>,
    pub missiles: Vec<Placed<Missile>>,
    pub smoke: Vec<Cloud>,
}

impl Moment {
    pub fn of(view: &View) -> Self {
        Self::between(view, view, 1.0)
    }

    /// Places, directions and meters are blended. All else is as in `after`.
    pub fn between(before: &View, after: &View, share: f32) -> Self {
        let span = (after.tick - before.tick).to_f32();
        let blend = Blend { share: share.clamp(0.0, 1.0), farthest: JUMP_SPEED * span };

        let thieves = after.thieves.iter().map(|thief| {
            let was = before.thief(thief.id).unwrap_or(thief);
            blend.placed(*thief, (was.motion.at, was.facing), (thief.motion.at, thief.facing))
        });
        let npcs = after.npcs.iter().map(|npc| {
            let was = before.npc(npc.id).unwrap_or(npc);
            let meter = Fraction::new(blend.number(was.meter.to_f32(), npc.meter.to_f32()).into());
            let head = Angle::new(blend.angle(was.head, npc.head).to_degrees().into());
            blend.placed(NpcView { meter, head, ..*npc }, (was.at, was.facing), (npc.at, npc.facing))
        });
        let missiles = after.missiles.iter().map(|missile| {
            let was = before.missiles.iter().find(|was| was.id == missile.id).unwrap_or(missile);
            let blend = Blend { farthest: f32::INFINITY, ..blend };
            blend.placed(*missile, (was.at, was.heading), (missile.at, missile.heading))
        });
        Self {
            time: after.tick.to_f32() - span * (1.0 - blend.share),
            status: after.status,
            own: None,
            thieves: thieves.collect(),
            npcs: npcs.collect(),
            missiles: missiles.collect(),
            smoke: after.smoke.clone(),
        }
    }

    /// Puts the player's thief where it is predicted to be, ahead of the views.
    pub fn with_own(mut self, own: Option<Own>) -> Self {
        if let Some(own) = own
            && let Some(thief) = self.thieves.iter_mut().find(|thief| thief.view.id == own.id)
        {
            *thief = Placed { view: ThiefView { gait: own.gait, ..thief.view }, at: own.at, facing: radians(own.aim) };
            self.own = Some(own.id);
        }
        self
    }

    pub fn thief(&self, id: ThiefId) -> Option<&Placed<ThiefView>> {
        self.thieves.iter().find(|thief| thief.view.id == id)
    }

    pub fn own_thief(&self) -> Option<&Placed<ThiefView>> {
        self.thief(self.own?)
    }

    /// Whom to follow for the team: the first who is standing, or else the first.
    pub fn leader(&self) -> Option<&Placed<ThiefView>> {
        self.thieves.iter().min_by_key(|thief| thief.view.health == 0)
    }

    pub fn npc(&self, id: NpcId) -> Option<&Placed<NpcView>> {
        self.npcs.binary_search_by_key(&id, |npc| npc.view.id).ok().map(|index| &self.npcs[index])
    }
}

#[derive(Clone, Copy)]
struct Blend {
    share: f32,
    farthest: f32,
}

impl Blend {
    fn number(self, from: f32, to: f32) -> f32 {
        from + (to - from) * self.share
    }

    fn angle(self, from: Angle, to: Angle) -> f32 {
        radians(from) + turn(radians(from), radians(to)) * self.share
    }

    fn placed<T>(self, view: T, from: (Point, Angle), to: (Point, Angle)) -> Placed<T> {
        let (start, end) = (place(from.0), place(to.0));
        let at = if start.distance(end) > self.farthest { end } else { start.lerp(end, self.share) };
        Placed { view, at, facing: self.angle(from.1, to.1) }
    }
}
