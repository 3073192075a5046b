//! One tick of a replay.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};
use skulk_shared::{Change, Event, Order, StateHash, Tick, View};

/// The first moment is at tick 0. It has no orders, and its changes and view set the scene.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moment {
    pub tick: Tick,
    /// What the step to this tick was given.
    pub orders: Vec<Order>,
    pub events: Vec<Event>,
    pub unknown_events: Vec<UnknownEvent>,
    /// To the whole world, since the last view.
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
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct UnknownEvent(BTreeMap<String, ciborium::Value>);

impl UnknownEvent {
    fn to_json(&self, tick: Tick) -> Map<String, Value> {
        let mut line = Map::from_iter([("tick".to_owned(), tick.0.into())]);
        for (name, fields) in &self.0 {
            line.insert("event".to_owned(), name.as_str().into());
            if let Ok(Value::Object(fields)) = serde_json::to_value(fields) {
                line.extend(fields);
            }
        }
        line
    }
}
