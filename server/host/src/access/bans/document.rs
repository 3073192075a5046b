//! The text of `bans.toml`. A change touches only the ban that it is about, so all that a host has typed stays.

use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Ban;

/// A new file.
pub const NO_BANS: &str =
    "# Each [[ban]] has a key, an address or a name. The server obeys a change within a second.\n";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tables {
    #[serde(default)]
    ban: Vec<Ban>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Mistake {
    line: usize,
    cause: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BanList {
    pub text: String,
    pub bans: Vec<Ban>,
}

impl BanList {
    pub fn empty() -> Self {
        Self { text: NO_BANS.to_owned(), bans: Vec::new() }
    }

    pub fn parse(text: String) -> Result<Self, Mistake> {
        match toml::from_str::<Tables>(&text) {
            Ok(tables) => Ok(Self { text, bans: tables.ban }),
            Err(error) => {
                let before = text.bytes().take(error.span().unwrap_or_default().start);
                let line = before.filter(|byte| *byte == b'\n').count() + 1;
                Err(Mistake { line, cause: skulk_shared::printable(error.message()) })
            }
        }
    }

    pub fn with(&self, ban: &Ban) -> Result<Self, Mistake> {
        if self.bans.contains(ban) {
            return Ok(self.clone());
        }
        let fields = toml::to_string(ban).expect("a ban is a table of strings");
        let mut text = self.text.clone();
        if let Some(array) = self.array().filter(|array| self.is_inline(array)) {
            let fields: Vec<_> = fields.lines().collect();
            text.insert_str(array.span().start + 1, &format!("{{ {} }}, ", fields.join(", ")));
        } else {
            let last_line_end = if text.ends_with('\n') { "" } else { "\n" };
            let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
            text += &format!("{last_line_end}\n[[ban]]\n{fields}").replace('\n', line_end);
        }
        Self::parse(text)
    }

    /// Comments among the lifted bans stay.
    pub fn without(&self, lifted: &[Ban]) -> Result<Self, Mistake> {
        let mut spans = Vec::new();
        if let Some(array) = self.array() {
            let tables = array.get_ref().as_array().into_iter().flatten();
            for (table, _) in tables.zip(&self.bans).filter(|(_, ban)| lifted.contains(ban)) {
                spans.push(table.span());
                if self.is_inline(&array) {
                    spans.extend(self.comma_after(table.span().end));
                } else {
                    let fields = table.get_ref().as_table().into_iter().flatten();
                    spans.extend(fields.map(|(key, value)| key.span().start..value.span().end));
                }
            }
        }
        spans.sort_by_key(|span| span.start);
        let mut text = self.text.clone();
        spans.into_iter().rev().for_each(|span| remove(&mut text, span));
        Self::parse(text)
    }

    /// The value of `ban`, with the place of each of its parts.
    fn array(&self) -> Option<Spanned<DeValue<'_>>> {
        DeTable::parse(&self.text).ok()?.into_inner().remove("ban")
    }

    /// Whether it is written as `ban = [...]`, and not as tables under `[[ban]]`.
    fn is_inline(&self, array: &Spanned<DeValue<'_>>) -> bool {
        !self.text[array.span()].starts_with("[[")
    }

    fn comma_after(&self, place: usize) -> Option<Range<usize>> {
        let rest = self.text[place..].trim_start();
        let start = self.text.len() - rest.len();
        rest.starts_with(',').then_some(start..start + 1)
    }
}

/// A line that is left blank goes too.
fn remove(text: &mut String, span: Range<usize>) {
    let start = text[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
    let end = text[span.end..].find('\n').map_or(text.len(), |newline| span.end + newline + 1);
    let is_alone = text[start..span.start].trim().is_empty() && text[span.end..end].trim().is_empty();
    text.replace_range(if is_alone { start..end } else { span }, "");
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(text: &str) -> BanList {
        BanList::parse(text.to_owned()).unwrap()
    }

    fn ban_of(address: &str) -> Ban {
        Ban { address: address.parse().ok(), ..Ban::default() }
    }

    #[test]
    fn a_change_leaves_the_rest_as_it_was_typed() {
        let typed =
            "\u{feff}# Ours\r\n[[ban]]\r\naddress = '192.0.2.1' # rude\r\n  name='Eve'\r\n[[ ban ]]\r\naddress='::1'";
        let added = list(typed).with(&ban_of("192.0.2.9")).unwrap();
        assert_eq!(added.text, format!("{typed}\r\n\r\n[[ban]]\r\naddress = \"192.0.2.9\"\r\n"));
        assert_eq!(added.with(&ban_of("192.0.2.9")).unwrap(), added);

        let lifted = added.without(&[added.bans[0].clone(), added.bans[2].clone()]).unwrap();
        assert_eq!(lifted.text, "\u{feff}# Ours\r\n # rude\r\n[[ ban ]]\r\naddress='::1'\r\n\r\n");
    }

    #[test]
    fn bans_in_an_inline_array_are_changed_there() {
        for typed in ["ban = [] # ours", "ban = [\n  { address = '192.0.2.1' }, # ours\n  { address = '::1' }\n]"] {
            let mut bans = list(typed).with(&ban_of("192.0.2.9")).unwrap();
            assert_eq!(bans.bans[1..], list(typed).bans);
            while let Some((last, rest)) = bans.bans.clone().split_last() {
                bans = bans.without(std::slice::from_ref(last)).unwrap();
                assert!(bans.bans == rest && bans.text.contains("# ours"), "{}", bans.text);
            }
        }
    }

    #[test]
    fn a_misspelt_ban_is_not_taken_for_none() {
        for (text, words) in [
            ("[[ban]]\nadress = '192.0.2.1'", "line 2: unknown field `adress`"),
            ("[[bans]]\naddress = '192.0.2.1'", "line 1: unknown field `bans`"),
            ("\n[[ban]]\naddress = '192.0.2'", "line 3: `192.0.2` is not an IP address"),
        ] {
            let mistake = BanList::parse(text.to_owned()).unwrap_err().to_string();
            assert!(mistake.starts_with(words), "{mistake}");
        }
    }
}
