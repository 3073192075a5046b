//! Every field of a view, and how it travels. A new field is added here, and nowhere else in the protocol.
//!
//! A continuous field is followed by dead reckoning, to a given precision; a discrete one is sent whole when it
//! changes. Those that change most come first, since the list of what changed stops at the last one that did.

use skulk_shared::{Cloud, Missile, NpcView, Status, ThiefView};

use super::dead_reckoning::Precision;
use super::table::table;

/// To within 2 cm.
const PLACE: Precision =
    Precision { bits: 32, slack: 82, start_shift: 6, rate_shift: 2, start_order: 2, rate_order: 5 };
/// To within 2.1 degrees.
const TURN: Precision =
    Precision { bits: 16, slack: 384, start_shift: 8, rate_shift: 7, start_order: 4, rate_order: 5 };
/// To within one part in 64.
const SHARE: Precision =
    Precision { bits: 32, slack: 512, start_shift: 8, rate_shift: 4, start_order: 2, rate_order: 6 };
/// Prediction starts from these, so they lose nothing.
const EXACT: Precision = Precision { bits: 32, slack: 0, start_shift: 0, rate_shift: 0, start_order: 8, rate_order: 7 };

table! {
    ThiefView by id.0;
    continuous { motion.at.x: EXACT, motion.at.y: EXACT, facing: TURN, motion.fatigue: EXACT, progress: SHARE }
    discrete { gait, prompt, motion.posture, motion.winded, ghost, bolts, health, coins, smoke_bombs, keys }
}

table! {
    NpcView by id.0;
    continuous { facing: TURN, at.x: PLACE, at.y: PLACE, meter: SHARE, head: TURN }
    discrete { state, why, senses, hunting, winding_up, bound_for, species, view, fov, smell, confined }
}

table! {
    Missile by id;
    continuous { at.x: PLACE, at.y: PLACE }
    discrete { heading, kind }
}

table! {
    Cloud;
    continuous {}
    discrete { at, until }
}

table! {
    Status;
    continuous {}
    discrete { score, done, total, warnings, countdown }
}
