//! Custom properties, and how they are inherited.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::model::{ObjectId, Place};
use super::vocabulary::word;

#[derive(Clone)]
pub(super) struct Property {
    /// As its author spelt it.
    pub name: Rc<str>,
    /// Its name as a [`word`].
    pub key: String,
    pub value: Value,
    /// The class or enum that it is of, if any.
    pub custom_type: Rc<str>,
    pub place: Place,
    /// Whether the level has taken it into account.
    pub is_used: Cell<bool>,
}

#[derive(Clone)]
pub(super) enum Value {
    /// Text, a number, a switch, a colour or a file. A list has a line for each item.
    Text(Rc<str>),
    Object(ObjectId),
    /// Its members are properties of their own, named after it.
    Class,
}

impl Property {
    pub fn new(name: &str, value: Value, custom_type: Rc<str>, place: Place) -> Self {
        Self { name: name.into(), key: word(name), value, custom_type, place, is_used: Cell::new(false) }
    }

    /// A property that has been added and not filled in says nothing.
    pub fn is_set(&self) -> bool {
        match &self.value {
            Value::Text(text) => !text.is_empty(),
            Value::Object(id) => id.0 != 0,
            Value::Class => false,
        }
    }
}

/// Sorted by key. Of two with one key, the one that is in lower case comes first.
pub(super) struct Properties(Vec<Property>);

impl Properties {
    pub fn new(mut all: Vec<Property>) -> Self {
        let has_capitals = |property: &Property| property.name.contains(char::is_uppercase);
        all.sort_by(|a, b| a.key.cmp(&b.key).then_with(|| has_capitals(a).cmp(&has_capitals(b))));
        all.shrink_to_fit();
        Self(all)
    }

    pub fn all(&self) -> &[Property] {
        &self.0
    }

    fn get(&self, key: &str) -> Option<&Property> {
        self.0.get(self.0.partition_point(|property| *property.key < *key)).filter(|property| property.key == key)
    }
}

/// All the properties that one thing has, with the nearest first.
#[derive(Clone)]
pub(super) struct Inherited<'m>(Vec<&'m Properties>);

impl<'m> Inherited<'m> {
    /// The nearest property of this name, if it is set. It and those that it overrides then count as used.
    pub fn take(&self, name: &str) -> Option<&'m Property> {
        let key = word(name);
        let found: Vec<_> = self.0.iter().filter_map(|properties| properties.get(&key)).collect();
        found.iter().for_each(|property| property.is_used.set(true));
        found.first().copied().filter(|property| property.is_set())
    }
}

impl<'m> FromIterator<&'m Properties> for Inherited<'m> {
    fn from_iter<I: IntoIterator<Item = &'m Properties>>(all: I) -> Self {
        Self(all.into_iter().filter(|properties| !properties.0.is_empty()).collect())
    }
}

/// The classes and enums of a Tiled project.
#[derive(Default)]
pub(super) struct CustomTypes {
    /// Their members, with the default values.
    pub classes: BTreeMap<Rc<str>, Properties>,
    /// The choices of each enum that is saved as a number.
    pub numbered_enums: BTreeMap<Rc<str>, Vec<Rc<str>>>,
}

impl CustomTypes {
    /// A property's value, as Tiled shows it.
    pub fn text<'a>(&'a self, property: &'a Property) -> Option<&'a str> {
        let Value::Text(text) = &property.value else { return None };
        let choices = self.numbered_enums.get(&property.custom_type);
        let choice = choices.and_then(|choices| choices.get(text.parse::<usize>().ok()?));
        Some(choice.unwrap_or(text))
    }
}
