//! The tick's one ordered list of events. A system that runs later in the tick subscribes by reading it.

use bevy_ecs::prelude::*;
use skulk_shared::{Event, Tick, limits};

use crate::save::record;

#[derive(Resource, Default)]
pub struct Events {
    now: Tick,
    list: Vec<Event>,
}

record!(Events { now } skip { list } check |events, _| events.now.elapsed() <= limits::MATCH);

impl Events {
    /// The tick that these events belong to.
    pub fn now(&self) -> Tick {
        self.now
    }

    pub fn begin(&mut self, tick: Tick) {
        self.now = tick;
        self.list.clear();
    }

    pub fn publish(&mut self, event: Event) {
        self.list.push(event);
    }

    pub fn all(&self) -> &[Event] {
        &self.list
    }

    /// Shows each event so far to a subscriber, and then publishes what it gave in answer.
    pub fn react(&mut self, mut subscriber: impl FnMut(&Event, &mut Vec<Event>)) {
        let mut answers = Vec::new();
        self.list.iter().for_each(|event| subscriber(event, &mut answers));
        self.list.append(&mut answers);
    }
}
