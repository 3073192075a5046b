//! How an actor holds itself. A change of pose is eased, so any pose can follow any other.

use glam::{Vec2, vec2};
use skulk_shared::{Gait, NpcView, Posture, Species, State, ThiefView};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    /// How far the chest is ahead of the hips.
    pub lean: f32,
    /// The turn of the shoulders, and of the head from them.
    pub twist: f32,
    pub glance: f32,
    /// Left, then right.
    pub hands: [Vec2; 2],
    pub feet: [Vec2; 2],
    /// The direction of what the right hand holds.
    pub wrist: f32,
    /// How freely the arms swing in walking.
    pub swing: f32,
    pub crouch: f32,
    /// 1 when stretched on the floor.
    pub prone: f32,
    /// 1 while a thief's gun is out.
    pub armed: f32,
}

const fn pair(x: f32, y: f32) -> [Vec2; 2] {
    [vec2(x, -y), vec2(x, y)]
}

impl Pose {
    pub const STANDING: Self = Self {
        lean: 0.0,
        twist: 0.0,
        glance: 0.0,
        hands: pair(0.16, 0.31),
        feet: pair(0.13, 0.12),
        wrist: 0.0,
        swing: 1.0,
        crouch: 0.0,
        prone: 0.0,
        armed: 0.0,
    };
    pub const SPRAWLED: Self = Self {
        hands: [vec2(0.52, -0.38), vec2(-0.06, 0.46)],
        feet: [vec2(-0.66, -0.12), vec2(-0.56, 0.3)],
        twist: 0.15,
        glance: 0.8,
        wrist: 2.0,
        swing: 0.0,
        prone: 1.0,
        ..Self::STANDING
    };
    pub const POUNCE: Self = Self { lean: 0.4, hands: pair(0.75, 0.1), swing: 0.0, ..Self::STANDING };
    pub const TIPTOE: Self =
        Self { lean: 0.1, hands: [vec2(0.38, -0.2), vec2(0.3, 0.3)], swing: 0.25, crouch: 1.0, ..Self::STANDING };
    const SPRINT: Self = Self { lean: 0.15, hands: pair(0.18, 0.28), swing: 1.3, ..Self::STANDING };
    const STILL: Self = Self { swing: 0.0, ..Self::STANDING };

    /// `acted` is the time since its last shot.
    pub fn of_thief(thief: &ThiefView, now: f32, acted: f32) -> Self {
        match (thief.motion.posture, thief.gait) {
            (Posture::Down, _) => Self::SPRAWLED,
            (Posture::Carrying, _) => Self { lean: -0.04, hands: pair(0.36, 0.25), ..Self::STILL },
            _ if thief.progress.is_some() => Self { crouch: 1.0, ..Self::tinkering(now) },
            _ if acted < 0.7 => {
                let kick = if acted < 0.08 { 0.16 } else { 0.0 };
                Self { hands: [vec2(0.42 - kick, -0.02), vec2(0.36 - kick, 0.05)], armed: 1.0, ..Self::STILL }
            }
            (_, Some(Gait::Sneak)) => Self::TIPTOE,
            (_, Some(Gait::Run)) => Self::SPRINT,
            (_, Some(Gait::Walk)) => Self { lean: 0.04, ..Self::STANDING },
            (_, None) => {
                let breath = (now * if thief.motion.winded { 9.0 } else { 2.2 }).sin();
                Self {
                    lean: 0.02 * breath,
                    hands: pair(0.18, 0.31 + 0.012 * breath),
                    twist: 0.07 * (now * 0.9).sin(),
                    ..Self::STANDING
                }
            }
        }
    }

    /// `acted` is the time since its last blow.
    pub fn of_npc(npc: &NpcView, now: f32, acted: f32) -> Self {
        let wave = |rate: f32| (now * rate + f32::from(npc.id.0)).sin();
        let [left, right] = Self::STANDING.hands;
        let ready = Self { hands: [left, vec2(0.42, 0.2)], swing: 0.4, ..Self::STANDING };
        if acted < 0.25 || npc.state == State::Attack && npc.species == Species::Sentry {
            return Self {
                lean: 0.24,
                twist: -0.7,
                hands: [vec2(-0.1, -0.34), vec2(0.66, 0.0)],
                wrist: -0.3,
                ..Self::STILL
            };
        }
        if npc.winding_up {
            return Self {
                lean: -0.1,
                twist: 0.8,
                hands: [vec2(0.38, -0.12), vec2(-0.26, 0.44)],
                wrist: 2.3,
                ..Self::STILL
            };
        }
        match npc.state {
            State::Inspect if npc.abilities().inspects => Self { hands: [vec2(-0.2, -0.15), vec2(0.34, 0.2)], ..ready },
            State::Patrol => Self { hands: [left, right + vec2(0.08, 0.0)], swing: 0.8, ..Self::STANDING },
            State::Rest => Self {
                lean: -0.1 + 0.015 * wave(1.6),
                glance: 0.5,
                hands: pair(0.18, 0.1),
                feet: pair(0.5, 0.15),
                wrist: -1.2,
                ..Self::STILL
            },
            State::Interact => Self {
                glance: 0.18 * wave(3.0),
                hands: [vec2(0.34 + 0.09 * wave(6.0), -0.26 + 0.1 * wave(3.7)), right],
                swing: 0.3,
                ..Self::STANDING
            },
            State::Inspect => Self::tinkering(now),
            State::Suspicious => Self { lean: 0.12, ..ready },
            State::Howl => Self {
                lean: -0.12,
                hands: [vec2(0.14, -0.09), vec2(0.1, 0.52)],
                wrist: 1.0 + 0.4 * wave(22.0),
                ..Self::STILL
            },
            State::Search => Self { lean: 0.08, twist: 0.25 * wave(2.6), wrist: 0.5 * wave(2.6), crouch: 0.5, ..ready },
            State::Alert | State::Attack => Self { lean: 0.08, wrist: 0.5, ..ready },
            State::Chase => Self { hands: [left, vec2(0.4, 0.26)], ..Self::SPRINT },
            State::Escape => Self {
                lean: 0.16,
                hands: [vec2(0.3 + 0.14 * wave(17.0), -0.42), vec2(0.3 - 0.14 * wave(17.0), 0.42)],
                wrist: wave(13.0),
                ..Self::STILL
            },
            State::Wait => {
                Self { twist: 0.07 * wave(34.0), hands: pair(0.18, 0.13), wrist: -1.4, crouch: 1.3, ..Self::STILL }
            }
        }
    }

    fn tinkering(now: f32) -> Self {
        let fidget = Vec2::from_angle(now * 11.0) * 0.055;
        Self { lean: 0.13, hands: [vec2(0.45, -0.13) + fidget, vec2(0.43, 0.14) - fidget], wrist: -0.6, ..Self::STILL }
    }

    pub fn towards(self, other: Self, share: f32) -> Self {
        let blend = |part: fn(&Self) -> f32| part(&self) + (part(&other) - part(&self)) * share;
        let both = |from: [Vec2; 2], to: [Vec2; 2]| [0, 1].map(|side| from[side].lerp(to[side], share));
        Self {
            lean: blend(|pose| pose.lean),
            twist: blend(|pose| pose.twist),
            glance: blend(|pose| pose.glance),
            hands: both(self.hands, other.hands),
            feet: both(self.feet, other.feet),
            wrist: blend(|pose| pose.wrist),
            swing: blend(|pose| pose.swing),
            crouch: blend(|pose| pose.crouch),
            prone: blend(|pose| pose.prone),
            armed: blend(|pose| pose.armed),
        }
    }
}
