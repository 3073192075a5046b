//! Errors, names and times, as the screen words them.

use skulk_protocol::Crew;
use skulk_shared::{TICKS_PER_SECOND, Ticks};

/// An error or a phrase, with a capital and a full stop.
pub fn sentence(words: impl std::fmt::Display) -> String {
    capitalised(format!("{words:#}").trim_start_matches("error: ").trim_end_matches('.')) + "."
}

pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Who played besides the player: "alone", or "with 1 friend and 2 bots".
pub fn company(crew: Crew) -> String {
    let counted = |(count, noun): (u16, &str)| match count {
        0 => None,
        1 => Some(format!("1 {noun}")),
        _ => Some(format!("{count} {noun}s")),
    };
    let others = [(crew.people.saturating_sub(1), "friend"), (crew.bots, "bot")];
    let others: Vec<_> = others.into_iter().filter_map(counted).collect();
    if others.is_empty() { "alone".to_owned() } else { format!("with {}", others.join(" and ")) }
}

/// Minutes and seconds.
pub fn clock(time: Ticks) -> String {
    let seconds = time.0 / TICKS_PER_SECOND;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
