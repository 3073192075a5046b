//! What a match is played for. All of it subscribes to the tick's events, and nothing that publishes them knows.

pub mod inspection;
pub mod outcome;
pub mod retry;
pub mod score;
