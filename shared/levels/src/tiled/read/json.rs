//! A JSON value whose keys point into the file's text, so that an error can name its line.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

pub(super) enum Json<'a> {
    Null,
    Switch(bool),
    Number(f64),
    Text(Cow<'a, str>),
    List(Box<[Self]>),
    Object(Box<[(Self, Self)]>),
}

impl Json<'_> {
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Text, a number or a switch, as XML would spell it.
    pub fn scalar(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::Switch(switch) => Some(switch.to_string().into()),
            Self::Number(number) => Some(number.to_string().into()),
            _ => self.as_str().map(Cow::from),
        }
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    pub fn entries(&self) -> &[(Self, Self)] {
        match self {
            Self::Object(entries) => entries,
            _ => &[],
        }
    }

    /// The key and its value. A `null` counts as no entry.
    pub fn entry(&self, wanted: &str) -> Option<&(Self, Self)> {
        self.entries().iter().find(|(key, value)| key.as_str() == Some(wanted) && !matches!(value, Self::Null))
    }

    /// Where a key starts in the text that it was read from. One with an escape in it has no place.
    pub fn offset_in(&self, text: &str) -> Option<usize> {
        match self {
            Self::Text(Cow::Borrowed(key)) => key.as_ptr().addr().checked_sub(text.as_ptr().addr()),
            _ => None,
        }
    }
}

impl<'a> Deserialize<'a> for Json<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'a> Visitor<'a> for AnyValue {
    type Value = Json<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json<'a>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, switch: bool) -> Result<Json<'a>, E> {
        Ok(Json::Switch(switch))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json<'a>, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Json<'a>, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json<'a>, E> {
        Ok(Json::Number(number))
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Json<'a>, E> {
        Ok(Json::Text(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json<'a>, E> {
        Ok(Json::Text(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Json<'a>, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>().map(Json::List)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Json<'a>, A::Error> {
        std::iter::from_fn(|| object.next_entry().transpose()).collect::<Result<_, _>>().map(Json::Object)
    }
}
