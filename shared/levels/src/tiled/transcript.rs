//! A map written as a level file and loaded as that, so that both obey the same checks. Each entry remembers the part
//! of the map that it came from: an error points there, and a conversion goes on without it.

use std::fmt::Display;

use skulk_shared::{Grid, Level};

use super::import::Import;
use super::model::Place;
use super::notes::Topic;
use super::properties::Property;
use crate::glyphs::Glyph;
use crate::{Error, FILE_BYTES, file};

/// A conversion loads the text again for each entry that it leaves out, and gives up after this many bytes.
const MOST_BYTES_LOADED: usize = 32 << 20;
/// No figure is spelt with more bytes than this.
const LONGEST_FIGURE: usize = 100;

pub(super) struct Transcript<'m> {
    /// The first is the map. These are the level's own keys, which go above the tables.
    keys: Vec<Entry<'m>>,
    /// The first entry of each opens it. One that is left out has none.
    tables: Vec<Vec<Entry<'m>>>,
    bytes: usize,
}

#[derive(Clone, Copy)]
pub(super) struct TableId(usize);

pub(super) struct Entry<'m> {
    text: String,
    place: &'m Place,
    /// What a note calls it.
    title: String,
    topic: Topic,
}

impl<'m> Entry<'m> {
    pub fn new(text: String, place: &'m Place, title: String) -> Self {
        Self { text, place, title, topic: Topic::Objects }
    }

    pub fn of_property(text: String, property: &'m Property) -> Self {
        Self {
            text,
            place: &property.place,
            title: format!("the property {:?}", property.name),
            topic: Topic::Properties,
        }
    }
}

/// Where an entry is: its table if it is in one, and its index.
type Position = (Option<TableId>, usize);

impl<'m> Transcript<'m> {
    pub fn new(glyphs: &Grid<Glyph>, place: &'m Place) -> Self {
        let text = format!("map = {}", file::drawing(&glyphs.map(|glyph| glyph.to_char())));
        Self { bytes: text.len(), keys: vec![Entry::new(text, place, String::new())], tables: Vec::new() }
    }

    pub fn add_key(&mut self, entry: Entry<'m>) -> Result<(), Error> {
        self.count(&entry)?;
        self.keys.push(entry);
        Ok(())
    }

    pub fn add_table(&mut self, entry: Entry<'m>) -> Result<TableId, Error> {
        self.count(&entry)?;
        self.tables.push(vec![entry]);
        Ok(TableId(self.tables.len() - 1))
    }

    pub fn add_to_table(&mut self, table: TableId, entry: Entry<'m>) -> Result<(), Error> {
        self.count(&entry)?;
        self.tables[table.0].push(entry);
        Ok(())
    }

    pub fn has(&self, table: TableId) -> bool {
        !self.tables[table.0].is_empty()
    }

    fn count(&mut self, entry: &Entry) -> Result<(), Error> {
        self.bytes += entry.text.len() + 1;
        if self.bytes >= FILE_BYTES {
            let limit = FILE_BYTES >> 20;
            let cause = format_args!("with its NPCs and hints, the level is larger than the limit of {limit} MiB");
            return Err(entry.place.error(cause));
        }
        Ok(())
    }

    pub fn load(&mut self, import: &mut Import) -> Result<Level, Error> {
        let mut loaded = 0;
        loop {
            let text: String = self.entries().flat_map(|(_, entry)| [&entry.text, "\n"]).collect();
            let error = match crate::parse(&import.map.place.source.path, &text) {
                Ok(level) => return Ok(level),
                Err(error) => error,
            };
            loaded += text.len();
            let (position, place) = self.at_line(error.line().unwrap_or(1));
            let may_mend = import.is_conversion && loaded < MOST_BYTES_LOADED;
            if !may_mend || !self.mend(position, error.cause(), import) {
                return Err(place.blame(error));
            }
        }
    }

    /// Changes the text so that this error will not come again, if there is a way.
    fn mend(&mut self, position: Position, cause: &str, import: &mut Import) -> bool {
        let left_out = match position {
            // What is wrong with the map itself can only be that a heist on it cannot be won.
            (None, 0) => return self.give_up_heist(cause, import),
            (None, index) => self.keys.remove(index),
            (Some(table), 0) => std::mem::take(&mut self.tables[table.0]).swap_remove(0),
            (Some(table), index) => self.tables[table.0].remove(index),
        };
        import.notes.add(left_out.topic, format_args!("left out {}: {cause}", left_out.title));
        true
    }

    fn give_up_heist(&mut self, cause: &str, import: &mut Import) -> bool {
        const EVADE: &str = "goal = \"evade\"";
        if self.keys.iter().any(|entry| entry.text == EVADE) {
            return false;
        }
        self.keys.retain(|entry| !entry.text.starts_with("goal ="));
        self.keys.push(Entry::new(EVADE.to_owned(), self.keys[0].place, String::new()));
        import.notes.add(Topic::Map, format_args!("set the goal to `evade`, since {cause}"));
        true
    }

    fn entries(&self) -> impl Iterator<Item = (Position, &Entry<'m>)> {
        let tables = self.tables.iter().enumerate().map(|(index, table)| (Some(TableId(index)), table));
        let lists = [(None, &self.keys)].into_iter().chain(tables);
        lists.flat_map(|(table, list)| list.iter().enumerate().map(move |(index, entry)| ((table, index), entry)))
    }

    /// Lines are counted from 1.
    fn at_line(&self, line: usize) -> (Position, &'m Place) {
        let mut lines = 0;
        for (position, entry) in self.entries() {
            lines += entry.text.split('\n').count();
            if lines >= line {
                return (position, entry.place);
            }
        }
        ((None, 0), self.keys[0].place)
    }
}

/// A JSON string is also a TOML string on one line, and so can be a key, but for the DEL that only TOML forbids.
pub(super) fn quoted(text: &str) -> impl Display + use<> {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// A property that is text. Quotes round the whole of it are no part of it, as in a level file.
pub(super) fn prose(text: &str) -> impl Display + use<> {
    let literal = text.starts_with(['"', '\'']).then(|| text.parse::<toml::Value>().ok()).flatten();
    quoted(literal.as_ref().and_then(toml::Value::as_str).unwrap_or(text))
}

/// A property is text unless its author picks a type, so text that reads as a number, a switch or a list is one.
pub(super) fn figure(text: &str) -> toml::Value {
    let parse = |text: &str| {
        let text = text.trim().to_lowercase();
        let literal = if text.contains('\n') { format!("[{}]", text.replace('\n', ",")) } else { text };
        literal.parse::<f64>().map(toml::Value::from).or_else(|_| literal.parse()).ok()
    };
    let value = if text.len() <= LONGEST_FIGURE { parse(text) } else { None };
    value.unwrap_or_else(|| "".into())
}
