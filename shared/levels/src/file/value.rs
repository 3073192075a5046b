//! TOML values that know where they were written, read as the types of a level.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};

use skulk_shared::{Area, Ticks, Tile, limits};
use strum::IntoEnumIterator;
use toml::Spanned;
use toml::de::DeValue;

use crate::Error;
use crate::source::Source;

/// The keys of a file's top level, which are easily written under a table by mistake.
pub(super) const TOP_KEYS: &[&str] = &[
    "format", "name", "briefing", "goal", "map", "rules", "kinds", "npc", "hint", "seed", "seconds", "inputs", "do",
    "expect",
];

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    pub source: &'a Source,
    /// The key that it, or the list that it is in, was given for.
    pub key: &'a str,
    key_at: usize,
    pub toml: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub fn root(source: &'a Source, toml: &'a Spanned<DeValue<'a>>) -> Self {
        Self { source, key: "", key_at: 0, toml }
    }

    pub fn span(self) -> Range<usize> {
        self.toml.span()
    }

    pub fn error(self, cause: impl Display) -> Error {
        self.source.error(self.span(), cause)
    }

    pub fn key_error(self, cause: impl Display) -> Error {
        self.source.error(self.key_at..self.key_at + self.key.len(), cause)
    }

    pub fn must_be(self, what: impl Display) -> Error {
        self.error(format_args!("`{}` must be {what}", self.key))
    }

    pub fn unknown_key<S: AsRef<str>>(self, known: impl IntoIterator<Item = S>) -> Error {
        let error = self.key_error(format_args!("unknown key `{}`", self.key));
        if TOP_KEYS.contains(&self.key) {
            error.help(format_args!("the level's own `{}` goes above the first [table]", self.key))
        } else {
            error.suggest(self.key, known)
        }
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.toml.get_ref().as_table()?.get_key_value(key).map(|entry| self.child(entry))
    }

    pub fn require(self, key: &str) -> Result<Self, Error> {
        self.get(key).ok_or_else(|| self.error(format_args!("this `{}` needs `{key}`", self.key)))
    }

    /// The value at `key`, if there is one, as `read` understands it.
    pub fn optional<T>(self, key: &str, read: impl FnOnce(Self) -> Result<T, Error>) -> Result<Option<T>, Error> {
        self.get(key).map(read).transpose()
    }

    /// A table's values, in the file's order.
    pub fn entries(self) -> Result<Vec<Self>, Error> {
        let table = self.toml.get_ref().as_table().ok_or_else(|| self.must_be("a table"))?;
        let mut entries: Vec<_> = table.iter().map(|entry| self.child(entry)).collect();
        entries.sort_by_key(|entry| entry.key_at);
        Ok(entries)
    }

    /// Checks that this is a table with no other keys.
    pub fn only(self, keys: &[&str]) -> Result<(), Error> {
        self.entries()?
            .into_iter()
            .find(|entry| !keys.contains(&entry.key))
            .map_or(Ok(()), |entry| Err(entry.unknown_key(keys)))
    }

    fn child(self, (key, toml): (&'a Spanned<toml::de::DeString<'a>>, &'a Spanned<DeValue<'a>>)) -> Self {
        Self { key: key.get_ref(), key_at: key.span().start, toml, ..self }
    }

    pub fn list(self) -> Option<Vec<Self>> {
        Some(self.toml.get_ref().as_array()?.iter().map(|toml| Self { toml, ..self }).collect())
    }

    /// Each `[[key]]`. A lone `[key]` is one of them.
    pub fn tables(self, key: &str) -> Vec<Self> {
        self.get(key).map_or_else(Vec::new, |value| value.list().unwrap_or_else(|| vec![value]))
    }

    pub fn string(self) -> Result<&'a str, Error> {
        self.toml.get_ref().as_str().ok_or_else(|| self.must_be("text in quotes"))
    }

    /// Text for players to read, on one line however it was wrapped.
    pub fn prose(self, longest: usize) -> Result<String, Error> {
        prose(self.string()?, longest).map_err(|what| self.must_be(what))
    }

    /// One of an enum's names, in any case.
    pub fn word<T: IntoEnumIterator + Display>(self) -> Result<T, Error> {
        let word = self.string()?.trim();
        T::iter().find(|choice| choice.to_string().eq_ignore_ascii_case(word)).ok_or_else(|| {
            let choices = T::iter().map(|choice| choice.to_string());
            self.error(format_args!("unknown {} `{word}`", self.key)).suggest(word, choices)
        })
    }

    pub fn number(self) -> Result<f64, Error> {
        let number = match self.toml.get_ref() {
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => self.integer().map(|integer| integer as f64),
        };
        number.filter(|number: &f64| number.is_finite()).ok_or_else(|| self.must_be("a number, with no quotes"))
    }

    pub fn number_in(self, range: RangeInclusive<f64>) -> Result<f64, Error> {
        let number = self.number()?;
        let refusal = || self.must_be(format_args!("from {} to {}, not {number}", range.start(), range.end()));
        if range.contains(&number) { Ok(number) } else { Err(refusal()) }
    }

    /// A number, or a switch as 0 or 1.
    pub fn figure(self) -> Result<f64, Error> {
        self.toml.get_ref().as_bool().map_or_else(|| self.number(), |switch| Ok(switch.into()))
    }

    /// `7` or `7.0`.
    pub fn integer(self) -> Option<i128> {
        match self.toml.get_ref() {
            DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix()).ok(),
            DeValue::Float(float) => {
                float.as_str().parse().ok().filter(|number: &f64| number.fract() == 0.0).map(|number| number as i128)
            }
            _ => None,
        }
    }

    pub fn whole<T: TryFrom<i128> + PartialOrd + Display>(self, range: RangeInclusive<T>) -> Result<T, Error> {
        let whole = self.integer().and_then(|integer| T::try_from(integer).ok()).filter(|whole| range.contains(whole));
        let unquoted = if self.toml.get_ref().is_str() { ", with no quotes" } else { "" };
        whole.ok_or_else(|| {
            self.must_be(format_args!("a whole number from {} to {}{unquoted}", range.start(), range.end()))
        })
    }

    pub fn seconds(self) -> Result<Ticks, Error> {
        self.number_in(0.0..=limits::MATCH.to_f32().into()).map(Ticks::new)
    }

    pub fn pair(self) -> Option<[Self; 2]> {
        self.list()?.try_into().ok()
    }

    pub fn tile(self, map: Area) -> Result<Tile, Error> {
        let whole = |value: Self| i32::try_from(value.integer()?).ok();
        let tile = self.pair().and_then(|[x, y]| Some(Tile::new(whole(x)?, whole(y)?)));
        let tile = tile.ok_or_else(|| self.must_be("a tile: two whole numbers, as in [3, 2]"))?;
        on_map(tile, map, self.source, self.span())
    }
}

/// `span` is where the tile was written.
pub(super) fn on_map(tile: Tile, map: Area, source: &Source, span: Range<usize>) -> Result<Tile, Error> {
    if map.contains(tile) {
        return Ok(tile);
    }
    let error = source.error(span, format_args!("{tile} is off the map"));
    Err(error.help(format_args!("a tile is [x, y], from {} at the top left to {}", map.min, map.max)))
}

/// Text on one line, or else what it must be.
pub(super) fn prose(text: &str, longest: usize) -> Result<String, String> {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if text.chars().count() > longest {
        Err(format!("no longer than {longest} characters"))
    } else if text.contains(skulk_shared::is_control) {
        Err("free of control characters".to_owned())
    } else {
        Ok(text)
    }
}
