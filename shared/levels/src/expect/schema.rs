//! Which fields each event has, and what they can hold. Both are asked of [`Event`] itself, so neither goes stale.

use std::cell::Cell;

use serde::de::value::Error;
use serde::de::{
    self, Deserialize, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, VariantAccess, Visitor,
};
use serde_json::{Value, json};
use skulk_shared::{Event, Results};

pub(crate) fn fields(event: &str) -> &'static [&'static str] {
    let fields = Cell::new([].as_slice());
    _ = Event::deserialize(Probe { event, fields: &fields });
    fields.get()
}

/// Whether a field holds the id of an NPC, or a list of them.
pub(crate) fn names_npcs(event: &str, field: &str) -> bool {
    matches!((event, field), (_, "npc" | "heard_by") | ("invited", "by"))
}

/// Says why a field can never hold a value, if so.
pub(crate) fn check(event: &str, field: &str, value: &Value) -> Result<(), String> {
    let results = json!(Results::default());
    if let Some(key) = value.as_object().and_then(|table| table.keys().find(|key| results.get(key).is_none())) {
        return Err(format!("it has no `{key}`"));
    }
    // A field that is given is read before those that are missing are missed.
    match Event::deserialize(json!({ event: { field: value } })).map_err(|error| error.to_string()) {
        Err(why) if !why.starts_with("missing field") => Err(why),
        _ => Ok(()),
    }
}

/// A deserializer with no data, which only records the fields that serde asks of one event.
#[derive(Clone, Copy)]
struct Probe<'a> {
    event: &'a str,
    fields: &'a Cell<&'static [&'static str]>,
}

fn stop<T>() -> Result<T, Error> {
    Err(de::Error::custom("a probe holds no data"))
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_enum(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl<'de> EnumAccess<'de> for Probe<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((seed.deserialize(self.event.into_deserializer())?, self))
    }
}

impl<'de> VariantAccess<'de> for Probe<'_> {
    type Error = Error;

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], _: V) -> Result<V::Value, Error> {
        self.fields.set(fields);
        stop()
    }

    fn unit_variant(self) -> Result<(), Error> {
        stop()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, _: S) -> Result<S::Value, Error> {
        stop()
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, _: V) -> Result<V::Value, Error> {
        stop()
    }
}
