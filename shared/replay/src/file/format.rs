//! The formats, by number, and the layout of the two columns.
//!
//! A column is a run of bare numbers, so a reader must know how many there are even of those that it cannot use.
//! Format 1 had one fixed layout. In format 2 each key states its own, which lets a later release add to it.

use crate::schema::tables::records;
use crate::schema::{Parser, actors, orders};

/// The format that is written. A new input, actor, event or field needs no new one: see `docs/replays.md`.
pub const FORMAT_VERSION: u16 = Format::Two as u16;

/// The most names in any one list of a layout. It bounds the work that a few bytes of a column can ask for.
const MOST_NAMES: usize = 32;

#[derive(Clone, Copy)]
pub(crate) enum Format {
    /// As release 0.1 wrote it.
    One = 1,
    Two = 2,
}

impl Format {
    pub fn numbered(number: u16) -> Option<Self> {
        [Self::One, Self::Two].into_iter().find(|format| *format as u16 == number)
    }

    /// The layout of the columns from this key to the next.
    pub fn layout(self, key: &[u8]) -> Option<Layout> {
        match self {
            Self::One => Some(Layout::of_format_1()),
            Self::Two => {
                let mut layout = None;
                Parser::new(key).record(&mut [("layout", &mut layout)])?;
                layout.filter(Layout::is_within_limits)
            }
        }
    }
}

/// Names the numbers in the two columns, in the order that they are coded.
pub(crate) struct Layout {
    /// The numbers of a play, after the fixed ones.
    pub inputs: Vec<String>,
    /// Each category of actor, with the dials of its pose.
    pub actors: Vec<(String, Vec<String>)>,
}

records! {
    Layout {
        "inputs" => inputs: Vec<String>,
        "actors" => actors: Vec<(String, Vec<String>)>,
    }
}

impl Layout {
    /// The one that this release writes.
    pub fn current() -> Self {
        Self::new(&orders::NAMED_FIELDS, &actors::CATEGORIES)
    }

    /// This is frozen.
    fn of_format_1() -> Self {
        let dials = &["head", "gauge", "progress"];
        Self::new(&["buttons", "range", "delay"], &[("thief", dials), ("npc", dials), ("missile", dials)])
    }

    pub fn new(inputs: &[&str], actors: &[(&str, &[&str])]) -> Self {
        let owned = |names: &[&str]| names.iter().map(|name| name.to_string()).collect();
        Self {
            inputs: owned(inputs),
            actors: actors.iter().map(|(category, dials)| (category.to_string(), owned(dials))).collect(),
        }
    }

    /// Whether it names anything that this release does not know.
    pub fn has_unknown(&self) -> bool {
        let all_known = |names: &[String], known: &[&str]| names.iter().all(|name| known.contains(&name.as_str()));
        let is_known = |(category, dials): &(String, Vec<String>)| {
            actors::CATEGORIES.iter().any(|(known, _)| known == category) && all_known(dials, &actors::DIALS)
        };
        !(all_known(&self.inputs, &orders::NAMED_FIELDS) && self.actors.iter().all(is_known))
    }

    fn is_within_limits(&self) -> bool {
        let mut lengths =
            self.actors.iter().map(|(_, dials)| dials.len()).chain([self.inputs.len(), self.actors.len()]);
        lengths.all(|length| length <= MOST_NAMES)
    }
}

/// For each number that a file has, its index among those that this release knows.
pub(crate) struct Mapping(Vec<Option<usize>>);

impl Mapping {
    pub fn new(stored: &[String], known: &[&str]) -> Self {
        Self(stored.iter().map(|name| known.iter().position(|known| known == name)).collect())
    }

    /// Puts a file's numbers in this release's order. One that the file lacks is 0.
    pub fn to_known<const N: usize>(&self, stored: impl Iterator<Item = i32>) -> [i32; N] {
        let mut known = [0; N];
        for (index, value) in self.0.iter().zip(stored) {
            if let Some(index) = index {
                known[*index] = value;
            }
        }
        known
    }

    /// The number that the file has at this index.
    pub fn to_stored(&self, known: &[i32], index: usize) -> i32 {
        self.0[index].map_or(0, |index| known[index])
    }
}
