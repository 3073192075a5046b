//! People's text, made safe to show.

/// It would move a terminal's cursor, break a line, or turn the text after it round.
pub fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Any text as one line, with a mark in place of each control character.
pub fn printable(text: &str) -> String {
    text.replace(is_control, "\u{fffd}")
}
