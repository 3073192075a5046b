//! What an author is told was left out of a map, or made up.

use std::collections::BTreeMap;
use std::fmt::Display;

use crate::error::one_line;

/// The most notes that are kept on one topic.
const MOST_NOTES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Topic {
    Map,
    Files,
    Tiles,
    Objects,
    Properties,
}

#[derive(Default)]
pub(super) struct Notes(BTreeMap<Topic, Vec<String>>);

impl Notes {
    /// The same note is kept once.
    pub fn add(&mut self, topic: Topic, note: impl Display) {
        let notes = self.0.entry(topic).or_default();
        if notes.len() > MOST_NOTES {
            return;
        }
        let note = one_line(note);
        if notes.contains(&note) {
            return;
        }
        notes.push(if notes.len() < MOST_NOTES { note } else { format!("left out more {topic} than these") });
    }

    pub fn into_lines(self) -> Vec<String> {
        self.0.into_values().flatten().collect()
    }
}

/// The first few of some names, in quotes.
pub(super) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(MOST_NOTES).map(|name| format!("{name:?}")).collect();
    shown.join(", ") + if names.next().is_some() { " and more" } else { "" }
}
