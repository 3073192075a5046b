//! What happened in a tick. Systems publish events to one ordered list, and do not know who listens.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use strum::{Display, EnumIter, IntoStaticStr, VariantNames};

use crate::{Fraction, Hp, Interaction, ItemId, Metres, NpcId, Point, RoomId, State, ThiefId, Tick, Ticks, Tile, Why};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[rustfmt::skip]
pub enum Event {
    Joined { thief: ThiefId },
    Left { thief: ThiefId },
    RoomEntered { thief: ThiefId, room: RoomId },
    /// A thief finished a deed, on the thing `at`.
    Used { thief: ThiefId, deed: Interaction, at: Point },
    Pinged { thief: ThiefId, at: Point },
    /// A sound, which NPCs hear within `range` by walking distance. With no range, only the team notices it.
    /// Out of the team's sight, the fog makes the place rough and names no thief.
    Noise { sound: Sound, at: Point, range: Metres, thief: Option<ThiefId> },

    RouteChosen { npc: NpcId, points: Vec<Point> },
    StateChanged { npc: NpcId, from: State, to: State, why: Why },
    /// An NPC at `from` began to sense a thief who stood `at`, in this `light`.
    Sensed { npc: NpcId, thief: ThiefId, how: Sense, from: Point, at: Point, light: Fraction },
    /// An NPC took notice of a noise.
    Heard { npc: NpcId, sound: Sound, at: Point, thief: Option<ThiefId> },
    /// `at` is the last known place that it passed on.
    Howled { npc: NpcId, heard_by: Vec<NpcId>, at: Point },
    /// An NPC was asked over for a talk.
    Invited { npc: NpcId, by: NpcId },
    DeadEnd { npc: NpcId, entered: bool },
    /// A wind-up ended in a blow, or a construct's bolt.
    Swung { npc: NpcId },
    LostGoal { npc: NpcId, thief: ThiefId },

    ThiefHit { thief: ThiefId, npc: NpcId, health: u8 },
    Caught { thief: ThiefId, npc: NpcId },
    Revived { thief: ThiefId, by: ThiefId },
    /// The whole team was down, and this thief starts the room again.
    Retried { thief: ThiefId },
    NpcShot { npc: NpcId, thief: ThiefId },
    /// It became a body, by a takedown or by bolts.
    NpcDowned { npc: NpcId, thief: ThiefId, takedown: bool },

    /// With an `npc`, `tile` is a cell of that construct.
    TileDamaged { tile: Tile, hp: Hp, npc: Option<NpcId> },
    TileDestroyed { tile: Tile, npc: Option<NpcId> },
    ConstructDefeated { npc: NpcId },

    /// An NPC other than an inspector saw evidence that was new to it.
    EvidenceNoticed { npc: NpcId, evidence: ItemId, at: Point },
    InspectorCalled {},
    InspectionStarted {},
    InspectionEnded {},
    InspectorStopped { npc: NpcId, at: Point },
    /// An inspector's ray to a piece of evidence, which ended `at` the piece or at what hid it.
    InspectorLooked { npc: NpcId, at: Point },
    EvidenceSpotted { npc: NpcId, evidence: ItemId, at: Point },
    Busted { npc: NpcId },

    ScoreChanged { score: u32 },
    /// Only a replay from 0.1 has no `reason`: that release did not record one.
    MatchEnded { outcome: Outcome, score: u32, results: Results, #[serde(default)] reason: Option<EndReason> },
}

impl Event {
    /// A sound that the team notices, and NPCs do not.
    pub const fn faint(sound: Sound, at: Point) -> Self {
        Self::Noise { sound, at, range: Metres::ZERO, thief: None }
    }

    pub fn name(&self) -> &'static str {
        self.into()
    }

    /// The event as tools print it and scenarios match it: `tick`, `event`, then its own fields.
    pub fn to_json(&self, tick: Tick) -> Map<String, Value> {
        let mut line = Map::from_iter([("tick".to_owned(), tick.0.into()), ("event".to_owned(), self.name().into())]);
        if let Value::Object(fields) = serde_json::json!(self)[self.name()].take() {
            line.extend(fields);
        }
        line
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, EnumIter)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Sound {
    /// A thief's footstep.
    Footstep,
    /// The footsteps of an NPC out of sight. The fog makes these.
    Patrol,
    Door,
    Coin,
    Smoke,
    Shot,
    /// A bolt strikes something.
    Impact,
    /// A brick or a construct's cell falls.
    Rubble,
    /// A pane or a lamp breaks.
    Glass,
    Howl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Sense {
    Sight,
    Smell,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, EnumIter, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    Won,
    Lost,
    /// Neither won nor lost. The [`EndReason`] tells why it ended.
    TimeUp,
}

/// Why a match ended when it did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, EnumIter, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EndReason {
    /// It was won or lost.
    Decided,
    /// It reached its time limit.
    TimedOut,
    /// Someone ended it early, such as the host or the room's leader.
    Stopped,
    /// Every player had left.
    Abandoned,
}

/// What the results screen shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Results {
    pub time: Ticks,
    pub loot: u32,
    /// Times that an NPC became sure of a thief.
    pub spotted: u32,
    pub shaken_off: u32,
    /// NPCs turned into bodies, by hand or by bolts.
    pub takedowns: u32,
    /// Only a team that won has one.
    pub rank: Option<Rank>,
}

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
pub enum Rank {
    Thug,
    Burglar,
    Shadow,
    /// Nobody was spotted, no body was left, and no evidence was found.
    Ghost,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_is_flat() {
        let line = |event: Event| Value::from(event.to_json(Tick(7))).to_string();
        assert_eq!(
            line(Event::TileDamaged { tile: Tile::new(3, 2), hp: Hp(20), npc: None }),
            r#"{"tick":7,"event":"tile_damaged","tile":[3,2],"hp":20,"npc":null}"#
        );
        assert_eq!(line(Event::InspectorCalled {}), r#"{"tick":7,"event":"inspector_called"}"#);
    }
}
