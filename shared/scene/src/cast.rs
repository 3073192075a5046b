//! What the picture remembers of each actor from frame to frame: its stride, its pose, and what it last said.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::Vec2;
use skulk_shared::{Event, Interaction, NpcId, NpcView, Posture, Sound, State, ThiefId, Why};

use crate::actors::Pose;
use crate::plane::{ease, turn};
use crate::signs::Bark;
use crate::{Moment, Placed, Viewport};

/// How long an NPC that has gone out of sight leaves a mark, in seconds.
pub(crate) const MEMORY: f32 = 8.0;
/// An NPC this far off screen may still show in part.
const WINGS: f32 = 12.0;
const LONG_AGO: f32 = -1000.0;

/// The time in the picture, in seconds, which only ever runs forward.
#[derive(Clone, Copy, Default)]
pub(crate) struct Clock {
    pub now: f32,
    /// Since the last frame.
    pub step: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Animation {
    pub at: Vec2,
    /// The way that its shoulders face, which trails its gaze.
    pub body: f32,
    /// Its velocity, smoothed.
    pub pace: Vec2,
    /// The phase of its walk.
    pub stride: f32,
    pub pose: Pose,
    /// When it came into view, was last in view, was last hit, and last struck, shot or threw.
    pub entered: f32,
    pub present: f32,
    pub hurt: f32,
    pub acted: f32,
}

impl Animation {
    pub fn new(at: Vec2, body: f32, pose: Pose) -> Self {
        let [entered, present, hurt, acted] = [LONG_AGO; 4];
        Self { at, body, pace: Vec2::ZERO, stride: 0.0, pose, entered, present, hurt, acted }
    }

    fn follow(&mut self, at: Vec2, facing: f32, pose: Pose, clock: Clock) {
        let moved = (at - self.at).clamp_length_max(1.0);
        if clock.step > 0.0 {
            self.pace = self.pace.lerp(moved / clock.step, ease(clock.step, 0.05));
        }
        let metres_a_cycle = 1.0 + 0.22 * self.pace.length().min(6.0);
        self.stride = (self.stride + TAU * moved.length() / metres_a_cycle) % TAU;
        self.body += turn(self.body, facing) * ease(clock.step, 0.035);
        self.pose = self.pose.towards(pose, ease(clock.step, 0.04));
        self.at = at;
        self.present = clock.now;
    }
}

pub(crate) struct CastNpc {
    pub animation: Animation,
    /// As it was last seen.
    pub view: NpcView,
    /// When it entered its state.
    pub since: f32,
    pub bark: Option<Bark>,
}

impl CastNpc {
    fn new(npc: &Placed<NpcView>, entered: f32) -> Self {
        let animation =
            Animation { entered, ..Animation::new(npc.at, npc.facing, Pose::of_npc(&npc.view, 0.0, f32::MAX)) };
        Self { animation, view: npc.view, since: entered, bark: None }
    }

    fn say(&mut self, state: State, why: Why, now: f32) {
        // An alarm lasts one tick, but its cause explains all that follows.
        let explaining =
            self.bark.is_some_and(|bark| matches!(bark.why, Why::HeardHowl | Why::Shot) && now < bark.said + 1.2);
        if !explaining {
            self.bark = Bark::new(&self.view, state, why, now);
        }
    }
}

#[derive(Default)]
pub(crate) struct Cast {
    pub thieves: BTreeMap<ThiefId, Animation>,
    /// Those near the screen, and those lately lost from sight.
    pub npcs: BTreeMap<NpcId, CastNpc>,
}

impl Cast {
    pub fn follow(&mut self, moment: &Moment, viewport: &Viewport, clock: Clock) {
        self.thieves.retain(|id, _| moment.thief(*id).is_some());
        for thief in &moment.thieves {
            let pose = |acted: f32| Pose::of_thief(&thief.view, clock.now, clock.now - acted);
            let animation = self
                .thieves
                .entry(thief.view.id)
                .or_insert_with(|| Animation::new(thief.at, thief.facing, pose(LONG_AGO)));
            let facing = if thief.view.motion.posture == Posture::Down { animation.body } else { thief.facing };
            animation.follow(thief.at, facing, pose(animation.acted), clock);
        }

        self.npcs.retain(|id, known| match moment.npc(*id) {
            Some(npc) => viewport.shows(npc.at, WINGS),
            None => clock.now < known.animation.present + MEMORY,
        });
        // NPCs that are there from the first frame do not fade in.
        let entered = if clock.step > 0.0 { clock.now } else { LONG_AGO };
        for npc in moment.npcs.iter().filter(|npc| viewport.shows(npc.at, WINGS)) {
            let known = self.npcs.entry(npc.view.id).or_insert_with(|| CastNpc::new(npc, entered));
            if known.animation.present + clock.step + 0.1 < clock.now && known.animation.present > LONG_AGO {
                *known = CastNpc::new(npc, entered);
            }
            let was = std::mem::replace(&mut known.view, npc.view);
            if was.state != npc.view.state {
                known.since = clock.now;
                known.say(npc.view.state, npc.view.why, clock.now);
            }
            let head = npc.view.head.to_f32().to_radians();
            let pose = Pose::of_npc(&npc.view, clock.now, clock.now - known.animation.acted);
            known.animation.follow(npc.at, npc.facing - head, pose, clock);
        }
    }

    pub fn hear(&mut self, event: &Event, now: f32) -> Option<()> {
        match *event {
            Event::StateChanged { npc, to, why, .. } => self.npcs.get_mut(&npc)?.say(to, why, now),
            Event::Swung { npc } => self.npcs.get_mut(&npc)?.animation.acted = now,
            // A construct shows its wounds cell by cell.
            Event::NpcShot { npc, .. } => {
                self.npcs.get_mut(&npc).filter(|npc| !npc.view.abilities().has_hull)?.animation.hurt = now
            }
            Event::NpcDowned { npc, .. } | Event::ConstructDefeated { npc } => _ = self.npcs.remove(&npc),
            Event::ThiefHit { thief, .. } => self.thieves.get_mut(&thief)?.hurt = now,
            Event::Noise { sound: Sound::Shot, thief, .. } => self.thieves.get_mut(&thief?)?.acted = now,
            Event::Used { thief, deed: Interaction::Takedown, .. } => self.thieves.get_mut(&thief)?.pose = Pose::POUNCE,
            _ => {}
        }
        Some(())
    }
}
