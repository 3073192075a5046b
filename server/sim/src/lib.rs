//! Skulk's rules, as one deterministic schedule.
