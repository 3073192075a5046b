//! What this release can use of a chunk from a later one.

use ciborium::Value;
use serde::de::DeserializeOwned;
use skulk_shared::{Change, Event, Missile, NpcView, Order, Profile, Status, ThiefView};

use super::body::Timed;
use super::poses::Cue;
use crate::UnknownEvent;

/// Takes out of a chunk all that cannot be read, and gives the events among it.
pub(super) fn salvage(chunk: &mut Value) -> Timed<UnknownEvent> {
    // An actor with a new state or species stays in the cast, or else all poses after its own would be misread.
    for cue in entries(chunk, "cues") {
        keep_known_fields::<Status>(cue, &["status"]);
        keep_known_fields::<ThiefView>(cue, &["thief"]);
        keep_known_fields::<NpcView>(cue, &["npc"]);
        keep_known_fields::<Missile>(cue, &["missile"]);
    }
    entries(chunk, "changes").for_each(|change| keep_known_fields::<Profile>(change, &["npc", "profile"]));

    take_unknown::<(u16, Order)>(chunk, "orders");
    take_unknown::<Change>(chunk, "changes");
    take_unknown::<Cue>(chunk, "cues");
    take_unknown::<Event>(chunk, "events").iter().filter_map(|entry| entry.deserialized().ok()).collect()
}

/// Of the struct at `path`, if there is one. A field that goes takes its default.
fn keep_known_fields<T: DeserializeOwned>(entry: &mut Value, path: &[&str]) {
    if let Some(Value::Map(fields)) = path.iter().try_fold(entry, |value, name| field(value, name)) {
        fields.retain(|field| Value::Map(vec![field.clone()]).deserialized::<T>().is_ok());
    }
}

fn take_unknown<T: DeserializeOwned>(chunk: &mut Value, name: &str) -> Vec<Value> {
    let unknown = |entry: &mut Value| entry.deserialized::<(u8, T)>().is_err();
    list(chunk, name).map(|entries| entries.extract_if(.., unknown).collect()).unwrap_or_default()
}

/// Without their ticks.
fn entries<'a>(chunk: &'a mut Value, name: &str) -> impl Iterator<Item = &'a mut Value> {
    list(chunk, name).into_iter().flatten().filter_map(|timed| timed.as_array_mut()?.get_mut(1))
}

fn list<'a>(chunk: &'a mut Value, name: &str) -> Option<&'a mut Vec<Value>> {
    field(chunk, name)?.as_array_mut()
}

pub(super) fn field<'a>(map: &'a mut Value, name: &str) -> Option<&'a mut Value> {
    map.as_map_mut()?.iter_mut().find(|(key, _)| key.as_text() == Some(name)).map(|(_, value)| value)
}
