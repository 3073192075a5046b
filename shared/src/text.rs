//! Outside text, made safe for a terminal or a log.

use std::borrow::Cow;
use std::fmt::Write;

/// It would move a terminal's cursor, break a line, or turn the text after it round.
pub fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Any text as one line, with a mark in place of each control character.
pub fn printable(text: &str) -> String {
    text.replace(is_control, "\u{fffd}")
}

/// The same for a message of several lines, whose line breaks and tabs stay.
pub fn printable_lines(text: &str) -> String {
    text.replace(is_more_than_layout, "\u{fffd}")
}

/// The same JSON value, with the control characters escaped that JSON allows bare in a string.
pub fn printable_json(json: &str) -> Cow<'_, str> {
    let is_plain_ascii = json.is_ascii() && !json.contains('\u{7f}');
    if is_plain_ascii {
        return json.into();
    }
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if is_more_than_layout(character) {
            _ = write!(escaped, "\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

/// The value of a log's `key=value`. It is quoted and escaped unless it is one visible word.
pub fn log_value(text: &str) -> Cow<'_, str> {
    let quoted = format!("{text:?}");
    let has_escapes = quoted.len() != text.len() + 2;
    let is_one_word =
        !text.is_empty() && !text.contains(|character: char| character.is_whitespace() || character == '=');
    if is_one_word && !has_escapes { text.into() } else { quoted.into() }
}

fn is_more_than_layout(character: char) -> bool {
    is_control(character) && !matches!(character, '\n' | '\t')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_line_breaks_and_tabs_pass_in_a_message() {
        assert_eq!(printable_lines("a\n\tb\r\u{1b}[2J\u{9b}\u{202e}"), "a\n\tb\u{fffd}\u{fffd}[2J\u{fffd}\u{fffd}");
    }

    #[test]
    fn json_keeps_its_value() {
        assert_eq!(printable_json("[\"Зоя\u{9b}\u{202e}\"]\n"), "[\"Зоя\\u009b\\u202e\"]\n");
        assert_eq!(printable_json("\"\u{7f}\""), "\"\\u007f\"");
    }

    #[test]
    fn a_log_value_cannot_pass_for_another_field_or_word() {
        for (text, shown) in [
            ("main", "main"),
            ("Зоя", "Зоя"),
            ("", r#""""#),
            ("x address=203.0.113.9", r#""x address=203.0.113.9""#),
            ("\"main\"", r#""\"main\"""#),
            ("main\u{200b}", r#""main\u{200b}""#),
            ("a\nb\u{1b}", r#""a\nb\u{1b}""#),
        ] {
            assert_eq!(log_value(text), shown);
        }
    }
}
