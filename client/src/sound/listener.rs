//! Which sound an event makes, and how it reaches the player's ears.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use fundsp::math::rnd1;
use skulk_scene::place;
use skulk_shared::{Event, Interaction, NpcId, Outcome, Point, Sound, Species, State, ThiefId, View};

use super::Cue;

/// A sound this many metres to one side is as far over as any gets.
const WIDTH: f32 = 7.0;
/// A sound this many metres away is half as loud.
const HALF_LOUD: f32 = 8.0;
/// In metres. Nothing farther is played or captioned.
const EARSHOT: f32 = 30.0;
/// The range of pitch among steps, and among voices of one species.
const VOICE_SPREAD: f32 = 0.2;

/// A sound as the player hears it.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Heard {
    pub cue: Cue,
    /// From the listener to the sound, in metres, with y down.
    pub offset: Vec2,
    /// A factor on its speed.
    pub pitch: f32,
}

impl From<Cue> for Heard {
    /// A sound of the interface, which has no place.
    fn from(cue: Cue) -> Self {
        Self { cue, offset: Vec2::ZERO, pitch: 1.0 }
    }
}

impl Heard {
    /// The sound of `event` to someone who stands at `ears`.
    pub fn of(event: &Event, view: &View, ears: Vec2) -> Option<Self> {
        let placed = |cue, at: Point, pitch| {
            let offset = place(at) - ears;
            (offset.length() < EARSHOT).then_some(Self { cue, offset, pitch })
        };
        let by_thief = |cue, id: ThiefId| placed(cue, view.thief(id)?.motion.at, 1.0);
        let by_npc = |cue, id: NpcId| view.npc(id).and_then(|npc| placed(cue, npc.at, voice_of(id, npc.species)));
        match *event {
            Event::Howled { npc, .. } => {
                by_npc(if view.npc(npc)?.species == Species::Hound { Cue::Bay } else { Cue::Noise(Sound::Howl) }, npc)
            }
            Event::Noise { sound, at, .. } => placed(Cue::Noise(sound), at, varied(view.tick.0.into())),
            Event::Used { deed, at, .. } => placed(handling(deed)?, at, 1.0),
            Event::Pinged { at, .. } => placed(Cue::Ping, at, 1.0),
            Event::StateChanged { npc, from, to, .. } => by_npc(bark(view.npc(npc)?.species, from, to)?, npc),
            Event::Swung { npc } => by_npc(Cue::Swing, npc),
            Event::NpcShot { npc, .. } => by_npc(Cue::Hurt, npc),
            Event::NpcDowned { npc, thief, .. } => by_npc(Cue::Fall, npc).or_else(|| by_thief(Cue::Fall, thief)),
            Event::ThiefHit { thief, .. } => by_thief(Cue::Hurt, thief),
            Event::Caught { thief, .. } => by_thief(Cue::Fall, thief),
            Event::Revived { thief, .. } | Event::Retried { thief } => by_thief(Cue::Score, thief),
            Event::ConstructDefeated { npc } => by_npc(Cue::Collapse, npc).or(Some(Cue::Collapse.into())),
            Event::InspectorCalled {} | Event::InspectionStarted {} => Some(Cue::Bell.into()),
            Event::EvidenceSpotted { .. } => Some(Cue::Warning.into()),
            Event::LostGoal { .. } => Some(Cue::Score.into()),
            Event::MatchEnded { outcome: Outcome::Won, .. } => Some(Cue::Won.into()),
            Event::MatchEnded { .. } => Some(Cue::Lost.into()),
            _ => None,
        }
    }

    /// For the left ear and the right. The far ear still hears a little, as a real one does.
    pub fn gains(&self) -> [f32; 2] {
        let pan = 0.85 * (self.offset.x / WIDTH).clamp(-1.0, 1.0);
        let (right, left) = ((pan + 1.0) * FRAC_PI_4).sin_cos();
        [left, right].map(|gain| gain / (1.0 + self.offset.length() / HALF_LOUD))
    }
}

/// A deed with none is heard through the event that it causes.
fn handling(deed: Interaction) -> Option<Cue> {
    match deed {
        Interaction::Takedown | Interaction::Revive => None,
        Interaction::Open | Interaction::Shut => Some(Cue::Noise(Sound::Door)),
        Interaction::Unlock | Interaction::Pick => Some(Cue::Lock),
        Interaction::LampOn | Interaction::LampOff => Some(Cue::Switch),
        Interaction::Hide | Interaction::Emerge | Interaction::Stash => Some(Cue::Locker),
        Interaction::TakeLoot => Some(Cue::Loot),
        Interaction::TakeKey => Some(Cue::Key),
        Interaction::Carry | Interaction::Drop | Interaction::Sweep => Some(Cue::Rustle),
    }
}

/// What an NPC utters as it changes state. A howl has an event of its own, and a chase follows a shout.
fn bark(species: Species, from: State, to: State) -> Option<Cue> {
    Some(match (species, to) {
        (_, State::Howl | State::Chase) => return None,
        (_, State::Patrol) if from.is_calm() => return None,
        (Species::Construct, _) => Cue::Whirr,
        (Species::Inspector, _) => Cue::Hum,
        (_, State::Escape) => Cue::Whimper,
        (_, State::Rest | State::Wait) => Cue::Sigh,
        (Species::Hound, State::Patrol | State::Inspect) => Cue::Sigh,
        (Species::Hound, _) => Cue::Growl,
        (_, State::Suspicious) => Cue::Puzzled,
        (_, State::Patrol | State::Search) => Cue::Grumble,
        (_, State::Interact) => Cue::Chatter,
        (_, State::Inspect) => Cue::Tinker,
        (_, State::Alert) => Cue::Challenge,
        (_, State::Attack) => Cue::Grunt,
    })
}

fn voice_of(id: NpcId, species: Species) -> f32 {
    let register = match species {
        Species::Aggressive => 0.85,
        Species::Coward => 1.25,
        _ => 1.0,
    };
    register * varied(id.0.into())
}

/// A pitch near 1, so that no two steps or voices are quite alike.
fn varied(seed: u64) -> f32 {
    1.0 + VOICE_SPREAD * (rnd1(seed) as f32 - 0.5)
}
