//! Who may come in, and how much each address may use.

pub mod address;
pub mod bans;
pub mod quotas;
