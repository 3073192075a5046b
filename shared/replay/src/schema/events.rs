//! Events, and how a match ended.

use serde_json::Value;
use skulk_shared::{EndReason, Event, Interaction, Outcome, Rank, Results, Sense, Sound, State, Why};
use skulk_shared::{Fraction, Hp, ItemId, Metres, NpcId, Point, RoomId, ThiefId, Ticks, Tile};

use super::tables::{records, variants};
use super::{Load, Parser};
use crate::{UnknownEvent, Verdict};

/// How deeply an unknown event's fields may be nested.
const MOST_DEPTH: u8 = 16;

/// An event that cannot be read is kept as it is stored, so that tools can still print it.
pub(crate) enum AnyEvent {
    Known(Event),
    Unknown(UnknownEvent),
}

impl Load for AnyEvent {
    fn load(from: &mut Parser) -> Option<Self> {
        let start = from.clone();
        if let Some(event) = Event::load(from) {
            return Some(Self::Known(event));
        }
        from.go_back_to(&start);
        from.met_unknown = true;
        let (name, has_fields) = from.variant()?;
        let fields = if has_fields { from.json(MOST_DEPTH)? } else { Value::Null };
        Some(Self::Unknown(UnknownEvent { name: name.to_owned(), fields }))
    }
}

variants! {
    Event {
        "joined" => Joined { "thief" => thief: ThiefId },
        "left" => Left { "thief" => thief: ThiefId },
        "room_entered" => RoomEntered { "thief" => thief: ThiefId, "room" => room: RoomId },
        "used" => Used { "thief" => thief: ThiefId, "deed" => deed: Interaction, "at" => at: Point },
        "pinged" => Pinged { "thief" => thief: ThiefId, "at" => at: Point },
        "noise" => Noise {
            "sound" => sound: Sound,
            "at" => at: Point,
            "range" => range: Metres,
            "thief" => thief: Option<ThiefId>,
        },
        "route_chosen" => RouteChosen { "npc" => npc: NpcId, "points" => points: Vec<Point> },
        "state_changed" => StateChanged {
            "npc" => npc: NpcId,
            "from" => from: State,
            "to" => to: State,
            "why" => why: Why,
        },
        "sensed" => Sensed {
            "npc" => npc: NpcId,
            "thief" => thief: ThiefId,
            "how" => how: Sense,
            "from" => from: Point,
            "at" => at: Point,
            "light" => light: Fraction,
        },
        "heard" => Heard {
            "npc" => npc: NpcId,
            "sound" => sound: Sound,
            "at" => at: Point,
            "thief" => thief: Option<ThiefId>,
        },
        "howled" => Howled { "npc" => npc: NpcId, "heard_by" => heard_by: Vec<NpcId>, "at" => at: Point },
        "invited" => Invited { "npc" => npc: NpcId, "by" => by: NpcId },
        "dead_end" => DeadEnd { "npc" => npc: NpcId, "entered" => entered: bool },
        "swung" => Swung { "npc" => npc: NpcId },
        "lost_goal" => LostGoal { "npc" => npc: NpcId, "thief" => thief: ThiefId },
        "thief_hit" => ThiefHit { "thief" => thief: ThiefId, "npc" => npc: NpcId, "health" => health: u8 },
        "caught" => Caught { "thief" => thief: ThiefId, "npc" => npc: NpcId },
        "revived" => Revived { "thief" => thief: ThiefId, "by" => by: ThiefId },
        "retried" => Retried { "thief" => thief: ThiefId },
        "npc_shot" => NpcShot { "npc" => npc: NpcId, "thief" => thief: ThiefId },
        "npc_downed" => NpcDowned { "npc" => npc: NpcId, "thief" => thief: ThiefId, "takedown" => takedown: bool },
        "tile_damaged" => TileDamaged { "tile" => tile: Tile, "hp" => hp: Hp, "npc" => npc: Option<NpcId> },
        "tile_destroyed" => TileDestroyed { "tile" => tile: Tile, "npc" => npc: Option<NpcId> },
        "construct_defeated" => ConstructDefeated { "npc" => npc: NpcId },
        "evidence_noticed" => EvidenceNoticed {
            "npc" => npc: NpcId,
            "evidence" => evidence: ItemId,
            "at" => at: Point,
        },
        "inspector_called" => InspectorCalled {},
        "inspection_started" => InspectionStarted {},
        "inspection_ended" => InspectionEnded {},
        "inspector_stopped" => InspectorStopped { "npc" => npc: NpcId, "at" => at: Point },
        "inspector_looked" => InspectorLooked { "npc" => npc: NpcId, "at" => at: Point },
        "evidence_spotted" => EvidenceSpotted {
            "npc" => npc: NpcId,
            "evidence" => evidence: ItemId,
            "at" => at: Point,
        },
        "busted" => Busted { "npc" => npc: NpcId },
        "score_changed" => ScoreChanged { "score" => score: u32 },
        "match_ended" => MatchEnded {
            "outcome" => outcome: Outcome,
            "score" => score: u32,
            "results" => results: Results,
            "reason" => reason: Option<EndReason> = None,
        },
    }
}

records! {
    Verdict {
        "outcome" => outcome: Outcome,
        "score" => score: u32,
        "results" => results: Results,
        "reason" => reason: Option<EndReason> = None,
    }
    Results {
        "time" => time: Ticks = Ticks::ZERO,
        "loot" => loot: u32 = 0,
        "spotted" => spotted: u32 = 0,
        "shaken_off" => shaken_off: u32 = 0,
        "takedowns" => takedowns: u32 = 0,
        "rank" => rank: Option<Rank> = None,
    }
}

variants! {
    Outcome {
        "won" => Won,
        "lost" => Lost,
        "time_up" => TimeUp,
    }
    EndReason {
        "decided" => Decided,
        "timed_out" => TimedOut,
        "stopped" => Stopped,
        "abandoned" => Abandoned,
    }
    Rank {
        "thug" => Thug,
        "burglar" => Burglar,
        "shadow" => Shadow,
        "ghost" => Ghost,
    }
    Sense {
        "sight" => Sight,
        "smell" => Smell,
    }
    Sound {
        "footstep" => Footstep,
        "patrol" => Patrol,
        "door" => Door,
        "coin" => Coin,
        "smoke" => Smoke,
        "shot" => Shot,
        "impact" => Impact,
        "rubble" => Rubble,
        "glass" => Glass,
        "howl" => Howl,
    }
    Interaction {
        "takedown" => Takedown,
        "revive" => Revive,
        "open" => Open,
        "shut" => Shut,
        "unlock" => Unlock,
        "pick" => Pick,
        "lamp_on" => LampOn,
        "lamp_off" => LampOff,
        "hide" => Hide,
        "emerge" => Emerge,
        "stash" => Stash,
        "take_loot" => TakeLoot,
        "take_key" => TakeKey,
        "carry" => Carry,
        "drop" => Drop,
        "sweep" => Sweep,
    }
    State {
        "patrol" => Patrol,
        "rest" => Rest,
        "interact" => Interact,
        "inspect" => Inspect,
        "suspicious" => Suspicious,
        "howl" => Howl,
        "alert" => Alert,
        "search" => Search,
        "chase" => Chase,
        "attack" => Attack,
        "escape" => Escape,
        "wait" => Wait,
    }
    Why {
        "start" => Start,
        "chance" => Chance,
        "invited" => Invited,
        "timer" => Timer,
        "partner_left" => PartnerLeft,
        "saw" => Saw,
        "smelled" => Smelled,
        "noise" => Noise,
        "evidence" => Evidence,
        "meter_full" => MeterFull,
        "glimpse" => Glimpse,
        "long_look" => LongLook,
        "back_to_search" => BackToSearch,
        "howled" => Howled,
        "heard_howl" => HeardHowl,
        "shot" => Shot,
        "nobody_sensed" => NobodySensed,
        "stronger" => Stronger,
        "not_stronger" => NotStronger,
        "in_reach" => InReach,
        "out_of_reach" => OutOfReach,
        "lost" => Lost,
        "thief_down" => ThiefDown,
        "gave_up" => GaveUp,
        "safe" => Safe,
        "cornered" => Cornered,
    }
}
