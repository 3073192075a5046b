//! Names as people see them: what shows of one, and which pass for each other.

use icu_normalizer::uts46::Uts46MapperBorrowed;
use icu_properties::CodePointSetData;
use icu_properties::props::{DefaultIgnorableCodePoint, VariationSelector};

/// A Braille cell with no dots. It is not white space, but is drawn as a space.
const BLANK_CELL: char = '\u{2800}';

/// Latin letters, each with the Cyrillic and Greek ones that look like it as a capital or as a small letter.
const LOOK_ALIKES: [(char, &str); 22] = [
    ('a', "аαɑ"),
    ('b', "вβ"),
    ('c', "сϲ"),
    ('d', "ԁ"),
    ('e', "еε"),
    ('g', "ɡ"),
    ('h', "нһη"),
    ('i', "іιı"),
    ('j', "јϳ"),
    ('k', "кκ"),
    ('l', "ӏ"),
    ('m', "мμ"),
    ('n', "ν"),
    ('o', "оο"),
    ('p', "рρ"),
    ('q', "ԛ"),
    ('s', "ѕ"),
    ('t', "тτ"),
    ('w', "ԝ"),
    ('x', "хχ"),
    ('y', "уυү"),
    ('z', "ζ"),
];

/// Names that pass for each other have the same key. They may differ in case, in invisible characters, in how a letter
/// is encoded, and in letters of another alphabet that look the same.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameKey(String);

impl NameKey {
    pub fn of(text: &str) -> Self {
        let shown = visible(text);
        let mapper = Uts46MapperBorrowed::new();
        let folded = mapper.map_normalize(shown.chars().filter(|character| !is_invisible(*character)));
        Self(visible(&folded.map(as_latin).collect::<String>()))
    }
}

/// The text with one plain space between words, and with no invisible character that does nothing.
pub(crate) fn visible(text: &str) -> String {
    let mut shown = String::new();
    let mut after_space = false;
    for character in text.chars() {
        if character.is_whitespace() && !skulk_shared::is_control(character) || character == BLANK_CELL {
            after_space = !shown.is_empty();
        } else if !is_invisible(character) {
            if std::mem::take(&mut after_space) {
                shown.push(' ');
            }
            shown.push(character);
        } else if shapes_a_letter(character) && !after_space && shown.ends_with(can_be_shaped) {
            shown.push(character);
        }
    }
    shown
}

fn is_invisible(character: char) -> bool {
    // The interlinear annotation marks have no shape either, though Unicode does not list them.
    CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
        || matches!(character, '\u{fff9}'..='\u{fffb}')
}

/// Emoji, Persian and the scripts of India are spelt with these.
fn shapes_a_letter(character: char) -> bool {
    matches!(character, '\u{200c}' | '\u{200d}') || CodePointSetData::new::<VariationSelector>().contains(character)
}

fn can_be_shaped(character: char) -> bool {
    !character.is_ascii() && !skulk_shared::is_control(character)
}

fn as_latin(letter: char) -> char {
    LOOK_ALIKES.iter().find(|(_, others)| others.contains(letter)).map_or(letter, |(latin, _)| *latin)
}

#[cfg(test)]
mod tests {
    use crate::{BadText, Name};

    fn name(text: &str) -> Name {
        text.parse().unwrap()
    }

    #[test]
    fn what_cannot_be_seen_is_dropped() {
        for mark in
            "\u{200b}\u{200c}\u{200d}\u{200e}\u{200f}\u{ad}\u{61c}\u{2060}\u{3164}\u{fe0f}\u{feff}\u{e0041}".chars()
        {
            assert_eq!(name(&format!("{mark}ma{mark}in {mark}")), Name::main_room(), "{mark:?}");
            assert_eq!(mark.to_string().parse::<Name>(), Err(BadText::Empty("a name")));
        }
        assert_eq!(name("a \u{a0}\u{2800}b\u{2800}").as_str(), "a b");
    }

    #[test]
    fn names_that_pass_for_each_other_have_one_key() {
        for (one, other) in [
            ("main", "MAIN"),
            ("main", "ｍａｉｎ"),
            ("main", "𝗆𝖺𝗂𝗇"),
            ("main", "m\u{430}\u{456}n"),
            ("Bo", "\u{392}\u{3bf}"),
            ("Zo\u{eb}", "Zoe\u{308}"),
            ("Вор", "вор\u{200d}"),
        ] {
            assert_eq!(name(one).key(), name(other).key(), "{other}");
        }
        for (one, other) in [("Zoe", "Zoë"), ("bot-1", "bot-l"), ("a b", "ab"), ("東京", "大阪"), ("🦊", "🐈")]
        {
            assert_ne!(name(one).key(), name(other).key());
        }
    }

    #[test]
    fn names_that_are_spelt_with_joiners_keep_them() {
        for text in ["🐈\u{200d}⬛", "❤\u{fe0f}", "علی\u{200c}رضا"] {
            assert_eq!(name(text).as_str(), text);
        }
    }
}
