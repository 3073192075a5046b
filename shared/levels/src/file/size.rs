//! Refuses a file that would take far more memory to parse than any level needs, before it is parsed.

use skulk_shared::limits;
use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};

use crate::Error;
use crate::source::Source;

/// Words, numbers, signs, gaps and line ends. A whole map is one, and so is a plain route. Each takes about 70 bytes to parse.
const MOST_TOKENS: usize = 2_000_000;
/// Each takes about 1,000 bytes to parse.
const MOST_TABLES: usize = 100_000;
/// The `toml` crate refuses lists and tables that nest deeper than this.
const DEEPEST: u32 = 80;

/// `text` is what the parser will be given of the source.
pub(super) fn check(source: &Source, text: &str) -> Result<(), Error> {
    if let Some((at, header)) = source.text.match_indices("\n[[npc]]").nth(limits::NPCS) {
        let cause = format_args!("the level has more NPCs than the limit of {}", limits::NPCS);
        return Err(source.error(at + 1..at + header.len(), cause));
    }
    let text = toml_parser::Source::new(text);
    if let Some(token) = text.lex().nth(MOST_TOKENS) {
        let cause = format_args!("the file has more words, numbers and signs than the limit of {MOST_TOKENS}");
        return Err(source.error(token.span().start()..token.span().end(), cause));
    }

    let mut tables = Vec::new();
    let mut note_table = |event: Event| {
        use EventKind::{ArrayTableOpen, InlineTableOpen, KeySep, StdTableOpen};
        if matches!(event.kind(), StdTableOpen | ArrayTableOpen | InlineTableOpen | KeySep) {
            tables.push(event.span().start());
        }
    };
    parse_document(&text.lex().into_vec(), &mut RecursionGuard::new(&mut note_table, DEEPEST), &mut ());
    match tables.get(MOST_TABLES) {
        Some(&at) => {
            Err(source.error(at..at, format_args!("the file has more tables than the limit of {MOST_TABLES}")))
        }
        None => Ok(()),
    }
}
