//! Errors, names and times, as the screen words them.

use skulk_shared::{TICKS_PER_SECOND, Ticks};

/// An error or a phrase, with a capital and a full stop.
pub fn sentence(words: impl std::fmt::Display) -> String {
    capitalised(format!("{words:#}").trim_start_matches("error: ").trim_end_matches('.')) + "."
}

pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Minutes and seconds.
pub fn clock(time: Ticks) -> String {
    let seconds = time.0 / TICKS_PER_SECOND;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
