//! Thieves that nobody steers: [`Bot`]s, and the [`Script`]s of scenarios.
//!
//! Both give ordinary [`Input`](skulk_shared::Input)s. A bot knows only what a player knows, works in integers, and
//! does the same again when it is shown the same.

#![deny(clippy::float_arithmetic)]

mod bot;
mod legs;
mod script;

pub use bot::{Bot, Style};
pub use script::Script;
