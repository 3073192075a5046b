//! One tick of a replay.

use serde_json::{Map, Value};
use skulk_shared::{Change, Event, Order, StateHash, Tick, View};

/// The first moment is at tick 0. It has no orders, and its changes and view set the scene.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moment {
    pub tick: Tick,
    /// The orders of the step that led to this tick.
    pub orders: Vec<Order>,
    pub events: Vec<Event>,
    pub unknown_events: Vec<UnknownEvent>,
    /// The changes to the whole world since the last view.
    pub changes: Vec<Change>,
    /// Once in each [`crate::PICTURE_PERIOD`], and at the end of the match.
    pub view: Option<View>,
    /// Once a second, and at the end of the file.
    pub hash: Option<StateHash>,
}

impl Moment {
    /// Every event as tools print it, the unknown ones last.
    pub fn events_as_json(&self) -> impl Iterator<Item = Map<String, Value>> {
        let known = self.events.iter().map(|event| event.to_json(self.tick));
        known.chain(self.unknown_events.iter().map(|event| event.to_json(self.tick)))
    }
}

/// An event from another release, with its fields as they are stored.
#[derive(Clone, Debug, PartialEq)]
pub struct UnknownEvent {
    pub(crate) name: String,
    pub(crate) fields: Value,
}

impl UnknownEvent {
    fn to_json(&self, tick: Tick) -> Map<String, Value> {
        let mut line = Map::new();
        line.insert("tick".to_owned(), tick.0.into());
        line.insert("event".to_owned(), self.name.as_str().into());
        line.extend(self.fields.as_object().cloned().unwrap_or_default());
        line
    }
}
