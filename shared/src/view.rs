//! What moves and is sensed now. A view stands alone: the next one replaces it whole.

use serde::{Deserialize, Serialize};
use strum::FromRepr;

use crate::{Abilities, Angle, Cloud, Fraction, Gait, Metres, Motion, NpcId, Point, Species, State, ThiefId, Tick};
use crate::{Ticks, Why};

/// A team gets a view on each tick that is a multiple of this.
pub const VIEW_PERIOD: Ticks = Ticks(2);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    pub tick: Tick,
    pub status: Status,
    /// The whole team, by id.
    pub thieves: Vec<ThiefView>,
    /// By id.
    pub npcs: Vec<NpcView>,
    /// By id.
    pub missiles: Vec<Missile>,
    pub smoke: Vec<Cloud>,
}

impl View {
    pub fn thief(&self, id: ThiefId) -> Option<&ThiefView> {
        self.thieves.iter().find(|thief| thief.id == id)
    }

    pub fn npc(&self, id: NpcId) -> Option<&NpcView> {
        self.npcs.binary_search_by_key(&id, |npc| npc.id).ok().map(|index| &self.npcs[index])
    }
}

/// How the goal stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Status {
    pub score: u32,
    /// Loot taken, or in a siege, constructs defeated.
    pub done: u32,
    /// All the loot, or in a siege, all the constructs.
    pub total: u32,
    /// Pieces of evidence that inspectors have spotted. Two is a bust.
    pub warnings: u8,
    pub countdown: Option<Countdown>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Countdown {
    InspectionStarts(Tick),
    InspectionEnds(Tick),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct ThiefView {
    pub id: ThiefId,
    pub motion: Motion,
    pub facing: Angle,
    /// None while standing still.
    pub gait: Option<Gait>,
    pub health: u8,
    pub coins: u8,
    pub smoke_bombs: u8,
    /// Bolts are endless in a siege, so there this count stays as it is.
    pub bolts: u8,
    pub keys: u8,
    /// What the use key would do, or is doing.
    pub prompt: Option<Prompt>,
    /// How far a slow deed has got. Moving breaks it off.
    pub progress: Option<Fraction>,
    /// Where an alarmed NPC last sensed this thief, for a while after they got away.
    pub ghost: Option<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Prompt {
    pub deed: Interaction,
    pub at: Point,
}

/// What the use key can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, FromRepr)]
#[serde(rename_all = "snake_case")]
#[repr(u8)]
pub enum Interaction {
    Takedown,
    Revive,
    Open,
    Shut,
    /// Spend a key on a locked door.
    Unlock,
    Pick,
    LampOn,
    LampOff,
    Hide,
    /// Leave a locker.
    Emerge,
    /// Put what is carried into a locker.
    Stash,
    TakeLoot,
    TakeKey,
    /// Pick up evidence or a body, from the floor or from a locker.
    Carry,
    Drop,
    Sweep,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct NpcView {
    pub id: NpcId,
    pub species: Species,
    pub at: Point,
    /// Where it looks: the middle of its cone.
    pub facing: Angle,
    /// How far that is turned from its shoulders. Only an inspector turns its head.
    pub head: Angle,
    pub state: State,
    pub why: Why,
    /// How near it is to being sure of a thief.
    pub meter: Fraction,
    /// The thief that it senses now.
    pub senses: Option<ThiefId>,
    /// It is alarmed, and cannot be taken down.
    pub hunting: bool,
    /// It is about to strike or fire.
    pub winding_up: bool,
    /// Its range in full light; see [`crate::Tuning::sight_range`].
    pub view: Metres,
    /// In degrees.
    pub fov: u16,
    pub smell: Metres,
    /// It senses only in its own room.
    pub confined: bool,
    /// Where an inspector is going.
    pub bound_for: Option<Point>,
}

impl NpcView {
    pub const fn abilities(&self) -> Abilities {
        self.species.abilities()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, FromRepr)]
#[serde(rename_all = "snake_case")]
#[repr(u8)]
pub enum MissileKind {
    #[default]
    Bolt,
    ConstructBolt,
    Coin,
    SmokeBomb,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Missile {
    /// Ids count up from one missile to the next, and wrap round.
    pub id: u16,
    pub kind: MissileKind,
    pub at: Point,
    pub heading: Angle,
}
