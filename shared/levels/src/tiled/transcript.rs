//! A painted map with its properties, NPCs and hints, written as a level file and loaded as that.

use std::collections::BTreeMap;

use skulk_shared::Tuning;
use tiled::{Map, Object, ObjectShape, PropertyValue};

use super::Conversion;
use super::draft::Draft;
use super::layers::{Flat, objects};
use super::vocabulary::{Meaning, word};
use crate::{Error, file};

pub(super) fn load(draft: Draft, map: &Map, layers: &[Flat]) -> Result<Conversion, Error> {
    let (mut transcript, mut unnamed) = (Transcript { draft, lines: Vec::new() }, 0);
    transcript.write_map(map);
    for (layer, object) in objects(layers) {
        match transcript.draft.words.object(layer, &object) {
            Some(Meaning::Kind(kind)) => transcript.write_npc(layer, &object, &kind),
            Some(Meaning::Hint) => transcript.write_hint(layer, &object),
            Some(Meaning::Glyph(_)) => {}
            None => unnamed += 1,
        }
    }
    if unnamed > 0 {
        transcript.draft.notes.push(format!("left out the objects that are not named for a tile or a kind: {unnamed}"));
    }
    transcript.load()
}

struct Transcript<'a> {
    draft: Draft<'a>,
    /// The level file's lines, each with where in the map it came from.
    lines: Vec<(String, usize)>,
}

impl Transcript<'_> {
    fn write_map(&mut self, map: &Map) {
        for (name, value) in map.properties.iter().collect::<BTreeMap<_, _>>() {
            let key = match word(name).as_str() {
                key @ ("name" | "goal" | "briefing") => key.to_owned(),
                _ if matches!(name.split('.').next(), Some("rules" | "kinds")) => name.clone(),
                rule if matches!(rule, "splash" | "vary") || Tuning::default().get(rule).is_some() => {
                    format!("rules.{rule}")
                }
                _ => {
                    self.draft.notes.push(format!("left out the property {name:?}, which is not one of Skulk's"));
                    continue;
                }
            };
            let key: Vec<_> = key.split('.').map(|part| toml::Value::from(part).to_string()).collect();
            let place = self.draft.places.properties.get(name).copied().unwrap_or(self.draft.places.map);
            self.lines.push((format!("{} = {}", key.join("."), literal(value)), place));
        }
        self.lines.push((
            format!("map = {}", file::drawing(&self.draft.glyphs.map(|glyph| glyph.to_char()))),
            self.draft.places.map,
        ));
    }

    fn write_npc(&mut self, layer: &Flat, object: &Object, kind: &str) {
        let mut points: Vec<_> = layer.points(object).into_iter().map(|point| point - self.draft.origin).collect();
        let drawn = points.len();
        if self.draft.solid.is_some() {
            points.retain(|point| self.draft.glyphs.get(*point).is_some_and(|glyph| glyph.terrain().is_room()));
        }
        if points.len() < drawn {
            let (lost, id) = (drawn - points.len(), object.id());
            self.draft
                .notes
                .push(format!("left out {lost} of the {drawn} points of object {id}, for not being on floor"));
        }
        let Some(at) = points.first() else { return };
        let mut table = format!("[[npc]]\nkind = {}\nat = {at}", toml::Value::from(kind));
        if self.draft.words.name(&object.name).is_none() && !object.name.is_empty() {
            table += &format!("\nname = {}", toml::Value::from(object.name.as_str()));
        }
        // One that is told which way to face, and given no line, stands at a post.
        if drawn > 1 || object.properties.contains_key("facing") {
            table += &format!("\nroute = {}", file::tiles(&points));
        }
        for (key, value) in
            ["facing", "partner", "body"].into_iter().filter_map(|key| object.properties.get_key_value(key))
        {
            table += &format!("\n{key} = {}", literal(value));
        }
        self.lines.push((table, self.draft.places.of(object)));
    }

    fn write_hint(&mut self, layer: &Flat, object: &Object) {
        let at = layer.points(object).first().copied().unwrap_or_default() - self.draft.origin;
        let text = match (&object.shape, object.properties.get("text")) {
            (ObjectShape::Text { text, .. }, _) | (_, Some(PropertyValue::StringValue(text))) => text,
            _ => &object.name,
        };
        self.lines.push((
            format!("[[hint]]\nat = {at}\ntext = {}", toml::Value::from(text.as_str())),
            self.draft.places.of(object),
        ));
    }

    fn load(self) -> Result<Conversion, Error> {
        let text: String = self.lines.iter().flat_map(|(text, _)| [text, "\n"]).collect();
        let level = crate::parse(&self.draft.source.path, &text).map_err(|error| {
            let mut places = self.lines.iter().flat_map(|(text, place)| text.lines().map(|_| *place));
            let place = error.line().and_then(|line| places.nth(line - 1)).unwrap_or(self.draft.places.map);
            error.pointing(&self.draft.source.text, place..place + 1)
        })?;
        Ok(Conversion { level, notes: self.draft.notes })
    }
}

/// A property is text unless its author picks a type, so text that reads as a number, a switch or a list is one.
fn literal(value: &PropertyValue) -> toml::Value {
    match value {
        PropertyValue::BoolValue(switch) => (*switch).into(),
        PropertyValue::IntValue(number) => (*number).into(),
        // By way of its decimals, so that 0.4 is the same 0.4 as in a level file.
        PropertyValue::FloatValue(number) => number.to_string().parse().unwrap_or(f64::NAN).into(),
        PropertyValue::StringValue(text) => text.parse().unwrap_or_else(|_| text.as_str().into()),
        _ => toml::Table::new().into(),
    }
}
