//! What a match is played for. All of it reads the tick's events, and no system that publishes them depends on it.

pub mod inspection;
pub mod outcome;
pub mod retry;
pub mod score;
