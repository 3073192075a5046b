//! Thieves that nobody steers: [`Bot`]s, and the [`Script`]s of scenarios.
//!
//! Both give ordinary [`Input`](skulk_shared::Input)s. A bot knows only what a player knows, works in integers, and
//! does the same again when it is shown the same.
//!
//! A few times a second, a bot's `brain` thinks from the far to the near:
//! 1. `errand` picks a place to go and a thing to do there, from the goal, the team and the `survey` of what is seen.
//! 2. `flow_field` gives the cost from each tile to that place, round the guards who stand still.
//! 3. `threat_map` says how risky each tile will be in the next seconds, from the NPCs that the `tracker` follows.
//! 4. `planner` weighs the two, and finds the next steps and waits.
//!
//! On each tick, `locomotion` follows those steps, and `tools` adds a shot, a coin or smoke.

#![deny(clippy::float_arithmetic)]

mod bot;
mod bots;
mod brain;
mod errand;
mod flow_field;
mod locomotion;
mod planner;
mod script;
mod sight;
mod survey;
mod threat_map;
mod tools;
mod tracker;

pub use bot::{Bot, Style};
pub use bots::Bots;
pub use script::{Obstacle, Script, StepOutcome};
