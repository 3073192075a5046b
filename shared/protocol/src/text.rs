//! Text that people choose. Once it has one of these types, it is safe in a log, a terminal or on screen.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use skulk_shared::is_control;

use crate::NameKey;
use crate::name::visible;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadText {
    #[error("{0} cannot be empty")]
    Empty(&'static str),
    #[error("{0} can have at most {1} characters")]
    TooLong(&'static str, usize),
    #[error("{0} cannot hold the control character {1:?}")]
    Control(&'static str, char),
}

fn check<'a>(text: &'a str, what: &'static str, limit: usize) -> Result<&'a str, BadText> {
    let text = text.trim();
    match text.chars().find(|character| is_control(*character)) {
        Some(control) => Err(BadText::Control(what, control)),
        None if text.is_empty() => Err(BadText::Empty(what)),
        None if text.chars().count() > limit => Err(BadText::TooLong(what, limit)),
        None => Ok(text),
    }
}

macro_rules! text {
    ($($(#[$doc:meta])* $name:ident($what:literal, $limit:literal, $tidy:path, $read:path);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            /// In characters.
            pub const LIMIT: usize = $limit;

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl FromStr for $name {
            type Err = BadText;

            fn from_str(text: &str) -> Result<Self, BadText> {
                check(&$tidy(text), $what, $limit).map(|text| Self(text.to_owned()))
            }
        }

        impl TryFrom<String> for $name {
            type Error = BadText;

            fn try_from(text: String) -> Result<Self, BadText> {
                $read(&text)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    )*};
}

text! {
    /// A player's or a room's. Invisible characters are dropped from it.
    Name("a name", 24, visible, Name::from_stored);
    ChatLine("a chat line", 240, str::to_owned, str::parse);
    /// What a private server asks of its players. Case does not matter.
    JoinCode("a join code", 64, str::to_ascii_uppercase, str::parse);
}

impl Name {
    /// The room of an address that names none.
    pub fn main_room() -> Self {
        Self("main".to_owned())
    }

    /// Compare these to tell whether one name passes for another.
    pub fn key(&self) -> NameKey {
        NameKey::of(&self.0)
    }

    /// 0.1 took names of which nothing shows, and seats, bans and settings may hold them.
    fn from_stored(text: &str) -> Result<Self, BadText> {
        match text.parse() {
            Err(BadText::Empty(_)) if !text.trim().is_empty() => Ok(Self("?".to_owned())),
            name => name,
        }
    }

    /// This name with a number after it, shortened to fit.
    pub fn numbered(&self, number: usize) -> Self {
        let suffix = format!(" {number}");
        Self(visible(&self.0.chars().take(Self::LIMIT - suffix.len()).chain(suffix.chars()).collect::<String>()))
    }
}

impl JoinCode {
    /// Letters and digits that cannot be mistaken for each other.
    const ALPHABET: &[u8; 32] = b"ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
    const RANDOM_LENGTH: usize = 10;

    /// It keeps fifty of the bits.
    pub fn from_random(bytes: [u8; Self::RANDOM_LENGTH]) -> Self {
        Self(bytes.iter().map(|byte| char::from(Self::ALPHABET[usize::from(byte % 32)])).collect())
    }

    /// Whether [`Self::from_random`] can give this very text.
    pub fn may_be_random(text: &str) -> bool {
        text.len() == Self::RANDOM_LENGTH && text.bytes().all(|byte| Self::ALPHABET.contains(&byte))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_count_characters_in_any_script() {
        assert!("Ж".repeat(24).parse::<Name>().is_ok());
        assert_eq!("Ж".repeat(25).parse::<Name>(), Err(BadText::TooLong("a name", 24)));
        assert_eq!(" \t".parse::<Name>(), Err(BadText::Empty("a name")));
        assert_eq!("Ж".repeat(24).parse::<Name>().unwrap().numbered(12).as_str().chars().count(), 24);
    }

    #[test]
    fn control_characters_are_refused_and_never_echoed() {
        for text in ["a\u{1b}[2Jb", "a\nb", "a\u{9b}b", "a\u{202e}b", "a\0"] {
            let refusal = text.parse::<ChatLine>().unwrap_err().to_string();
            assert!(refusal.contains("control character") && !refusal.contains(is_control), "{refusal:?}");
            assert!(!skulk_shared::printable(text).contains(is_control));
        }
    }
}
