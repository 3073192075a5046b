//! A kick keeps a player out for a while, of a room or of the whole server.

use std::collections::HashMap;
use std::time::Duration;

use skulk_protocol::PlayerId;
use web_time::Instant;

const KICK: Duration = Duration::from_secs(60);

/// The keys that were kicked in the last minute.
#[derive(Default)]
pub struct Kicks(HashMap<PlayerId, Instant>);

impl Kicks {
    pub fn add(&mut self, now: Instant, key: PlayerId) {
        self.0.retain(|_, until| now < *until);
        self.0.insert(key, now + KICK);
    }

    pub fn cover(&self, now: Instant, key: PlayerId) -> bool {
        self.0.get(&key).is_some_and(|until| now < *until)
    }
}
