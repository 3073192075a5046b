//! The map's own properties: its name, goal and briefing, its rules and its kinds.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use skulk_shared::{Traits, Tuning};

use super::model::Map;
use super::properties::{CustomTypes, Property, Value};
use super::transcript::{Entry, Transcript, figure, prose, quoted};
use super::vocabulary::word;
use crate::Error;

/// How many members of classes a map's own properties may come to.
const MOST_DEFAULTS: usize = 20_000;

/// A property that is a key of the level file.
pub(super) struct Setting<'m> {
    property: &'m Property,
    key: Key,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Text(&'static str),
    Rule(&'static str),
    OfKind { kind: String, name: &'static str },
}

/// The map's properties, and then the defaults that it takes from its class and from theirs.
pub(super) fn with_defaults(map: &Map, types: &CustomTypes) -> Result<Vec<Property>, Error> {
    let mut all = map.properties.all().to_vec();
    let mut indices: BTreeMap<_, _> = all.iter().enumerate().map(|(index, it)| (it.key.clone(), index)).collect();
    // A class comes before its members, so what it says of them counts before their own defaults.
    let mut pending: BTreeMap<_, _> = all.iter().filter_map(class_of_settings).collect();
    pending.insert(String::new(), (String::new(), map.class.clone()));
    let mut defaults = 0;
    while let Some((_, (prefix, class))) = pending.pop_first() {
        for member in types.classes.get(&class).into_iter().flat_map(|members| members.all()) {
            defaults += 1;
            if defaults > MOST_DEFAULTS {
                let cause = format_args!("the map's classes have more members than the limit of {MOST_DEFAULTS}");
                return Err(map.place.error(cause));
            }
            let name = format!("{prefix}{}", member.name);
            let default = Property::new(&name, member.value.clone(), member.custom_type.clone(), member.place.clone());
            let index = *indices.entry(default.key.clone()).or_insert(all.len());
            match all.get_mut(index) {
                None => all.push(default),
                // JSON does not say what type the members of a class have.
                Some(given) if given.custom_type.is_empty() => given.custom_type = default.custom_type,
                Some(_) => {}
            }
            pending.extend(class_of_settings(&all[index]));
        }
    }
    Ok(all)
}

/// A class whose members may be settings: its key, then the prefix of their names and its type.
fn class_of_settings(property: &Property) -> Option<(String, (String, Rc<str>))> {
    let parts: Vec<_> = property.key.split('.').collect();
    if matches!(property.value, Value::Class) && matches!(parts[..], ["rules"] | ["kinds"] | ["kinds", _]) {
        Some((property.key.clone(), (format!("{}.", property.name), property.custom_type.clone())))
    } else {
        None
    }
}

/// Of two properties for one key, as `coins` and `rules.coins` are, the first counts.
pub(super) fn find(properties: &[Property]) -> Vec<Setting<'_>> {
    let mut taken = BTreeSet::new();
    let mut settings = Vec::new();
    for property in properties.iter().filter(|property| matches!(property.value, Value::Text(_))) {
        let Some(key) = key(property) else { continue };
        if !property.is_set() {
            property.is_used.set(true);
        } else if taken.insert(key.clone()) {
            property.is_used.set(true);
            settings.push(Setting { property, key });
        }
    }
    settings
}

fn key(property: &Property) -> Option<Key> {
    let parts: Vec<_> = property.name.splitn(4, '.').collect();
    let words: Vec<_> = parts.iter().map(|part| word(part)).collect();
    let rule = |word| among(names(Tuning::FIGURES).chain(["splash", "vary"]), word).map(Key::Rule);
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [word] => among(["name", "goal", "briefing"], word).map(Key::Text).or_else(|| rule(word)),
        ["rules", word] => rule(word),
        ["kinds", _, word] => {
            let name = among(names(Traits::FIGURES).chain(["like"]), word)?;
            Some(Key::OfKind { kind: parts[1].trim().to_lowercase(), name })
        }
        _ => None,
    }
}

pub(super) fn names(figures: &'static [(&str, &str)]) -> impl Iterator<Item = &'static str> {
    figures.iter().map(|(name, _)| *name)
}

/// The one of Skulk's names that is this word.
fn among(names: impl IntoIterator<Item = &'static str>, word: &str) -> Option<&'static str> {
    names.into_iter().find(|name| name.bytes().filter(|letter| *letter != b'_').eq(word.bytes()))
}

impl<'m> Setting<'m> {
    /// The kind that it changes or derives.
    pub fn kind(&self) -> Option<&str> {
        match &self.key {
            Key::OfKind { kind, .. } => Some(kind),
            _ => None,
        }
    }

    pub fn write(&self, types: &CustomTypes, transcript: &mut Transcript<'m>) -> Result<(), Error> {
        let value = types.text(self.property).unwrap_or_default();
        let line = match &self.key {
            Key::Text(key) => format!("{key} = {}", prose(value)),
            Key::Rule(name) => format!("rules.{name} = {}", figure(value)),
            Key::OfKind { kind, name: "like" } => format!("kinds.{}.like = {}", quoted(kind), prose(value)),
            Key::OfKind { kind, name } => format!("kinds.{}.{name} = {}", quoted(kind), figure(value)),
        };
        transcript.add_key(Entry::of_property(line, self.property))
    }
}
