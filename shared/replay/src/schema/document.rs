//! Documents: CBOR in which a record is a map from names to values, and a variant is a name or a map with one entry.
//!
//! The parser skips a field or a list entry that it cannot read, and notes that it did. That is what lets a later
//! release add to a file.

use serde_json::Value;

use crate::coding::cbor::{ARRAY, BYTES, MAP, NEGATIVE, TEXT, Token, UNSIGNED};

/// The most entries in all of a document's lists together, the cells of grids aside. Like each limit on a list, it may
/// be raised, and never lowered.
const MOST_ENTRIES: u64 = 1 << 23;
/// An entry that is kept as JSON takes far more memory than any other, and so counts as this many.
const JSON_WEIGHT: u64 = 64;

/// A value that can be written to a document.
pub(crate) trait Store {
    fn store(&self, to: &mut Serializer);
}

/// A value that can be read from a document.
pub(crate) trait Load: Sized {
    /// The most of these in one list.
    const MOST_IN_LIST: u64 = MOST_ENTRIES;

    /// Gives none for an item that this release cannot read. The parser may then be anywhere within that item.
    fn load(from: &mut Parser) -> Option<Self>;
}

/// A record's fields, each under its stored name.
pub(crate) type Record<'a> = [(&'a str, &'a dyn Store)];

#[derive(Default)]
pub(crate) struct Serializer {
    cbor: Vec<u8>,
}

impl Serializer {
    /// A whole document.
    pub fn document(fields: &Record) -> Vec<u8> {
        let mut to = Self { cbor: Vec::with_capacity(4096) };
        to.record(fields);
        to.cbor
    }

    pub fn token(&mut self, token: Token) {
        token.write(&[], &mut self.cbor);
    }

    pub fn integer(&mut self, value: i128) {
        let (major, value) = if value < 0 { (NEGATIVE, !value) } else { (UNSIGNED, value) };
        self.token(Token { major, value: value as u64 });
    }

    pub fn text(&mut self, text: &str) {
        Token { major: TEXT, value: text.len() as u64 }.write(text.as_bytes(), &mut self.cbor);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        Token { major: BYTES, value: bytes.len() as u64 }.write(bytes, &mut self.cbor);
    }

    /// Opens a list. Its entries must follow.
    pub fn list(&mut self, length: usize) {
        self.token(Token { major: ARRAY, value: length as u64 });
    }

    pub fn record(&mut self, fields: &Record) {
        self.token(Token { major: MAP, value: fields.len() as u64 });
        for (name, value) in fields {
            self.text(name);
            value.store(self);
        }
    }

    /// Opens a variant that has a value. The value must follow.
    pub fn variant(&mut self, name: &str) {
        self.token(Token { major: MAP, value: 1 });
        self.text(name);
    }

    /// Adds the items that another serializer has written.
    pub fn append(&mut self, items: &Self) {
        self.cbor.extend_from_slice(&items.cbor);
    }
}

/// Where [`Parser::record`] puts a field. It stays `None` if the field is missing or unreadable.
pub(crate) trait Slot {
    /// Gives whether the item could be read.
    fn fill(&mut self, from: &mut Parser) -> bool;
}

impl<T: Load> Slot for Option<T> {
    fn fill(&mut self, from: &mut Parser) -> bool {
        *self = T::load(from);
        self.is_some()
    }
}

#[derive(Clone)]
pub(crate) struct Parser<'a> {
    rest: &'a [u8],
    /// How many more entries its lists may have. It is none once a limit is broken, which fails the whole document.
    allowance: Option<u64>,
    /// Something has been met that this release does not know.
    pub met_unknown: bool,
}

impl<'a> Parser<'a> {
    pub fn new(document: &'a [u8]) -> Self {
        Self { rest: document, allowance: Some(MOST_ENTRIES), met_unknown: false }
    }

    pub fn token(&mut self) -> Option<Token> {
        Token::read(&mut self.rest).map(|(token, _)| token)
    }

    /// Goes back to where a copy of it stands. What has been read since still counts towards the limits.
    pub fn go_back_to(&mut self, earlier: &Self) {
        self.rest = earlier.rest;
    }

    /// Takes the next item if it is null, and gives whether it was.
    pub fn null(&mut self) -> bool {
        let mut ahead = self.clone();
        let is_null = ahead.token() == Some(Token::NULL);
        if is_null {
            *self = ahead;
        }
        is_null
    }

    pub fn integer(&mut self) -> Option<i128> {
        match self.token()? {
            Token { major: UNSIGNED, value } => Some(value.into()),
            Token { major: NEGATIVE, value } => Some(!i128::from(value)),
            _ => None,
        }
    }

    pub fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.string(TEXT)?).ok()
    }

    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        self.string(BYTES)
    }

    /// Opens a list, and gives its length. That comes from the file, so allocate nothing by it.
    pub fn list(&mut self) -> Option<u64> {
        self.length(ARRAY)
    }

    /// Gives each entry of a list to `read`, and skips those that it cannot read. The list may have `most` entries,
    /// each of which counts as `weight` towards [`MOST_ENTRIES`].
    pub fn entries(&mut self, most: u64, weight: u64, read: &mut dyn FnMut(&mut Self) -> bool) -> Option<()> {
        (0..self.bounded_length(ARRAY, most, weight)?).try_for_each(|_| self.read_or_skip(&mut *read))
    }

    /// Puts each field of a record into the slot with its name, and skips the others.
    pub fn record(&mut self, slots: &mut [(&str, &mut dyn Slot)]) -> Option<()> {
        // The fields mostly come in the slots' order, so each search starts after the last find.
        let mut next = 0;
        for _ in 0..self.length(MAP)? {
            let name = self.string(TEXT)?;
            let found = (next..slots.len()).chain(0..next).find(|index| slots[*index].0.as_bytes() == name);
            self.read_or_skip(|from| found.is_some_and(|index| slots[index].1.fill(from)))?;
            next = found.map_or(next, |index| index + 1);
        }
        Some(())
    }

    /// Gives a variant's name, and whether a value follows.
    pub fn variant(&mut self) -> Option<(&'a str, bool)> {
        match Token::read(&mut self.rest)? {
            (Token { major: TEXT, .. }, name) => Some((str::from_utf8(name).ok()?, false)),
            (Token { major: MAP, value: 1 }, _) => Some((self.text()?, true)),
            _ => None,
        }
    }

    /// Any item that is nested no deeper than `depth`, as JSON. What no release writes, such as a float, is null.
    pub fn json(&mut self, depth: u8) -> Option<Value> {
        let depth = depth.checked_sub(1)?;
        let token = self.clone().token()?;
        match token.major {
            UNSIGNED | NEGATIVE => serde_json::Number::from_i128(self.integer()?).map(Value::Number),
            TEXT => self.text().map(Value::from),
            BYTES => self.bytes().map(Value::from),
            ARRAY => (0..self.bounded_length(ARRAY, MOST_ENTRIES, JSON_WEIGHT)?).map(|_| self.json(depth)).collect(),
            MAP => (0..self.bounded_length(MAP, MOST_ENTRIES, JSON_WEIGHT)?)
                .map(|_| Some((self.text()?, self.json(depth)?)))
                .collect(),
            _ => {
                self.skip()?;
                Some(if matches!(token, Token::TRUE | Token::FALSE) {
                    (token == Token::TRUE).into()
                } else {
                    Value::Null
                })
            }
        }
    }

    fn string(&mut self, major: u8) -> Option<&'a [u8]> {
        Token::read(&mut self.rest).filter(|(token, _)| token.major == major).map(|(_, body)| body)
    }

    fn length(&mut self, major: u8) -> Option<u64> {
        self.token().filter(|token| token.major == major).map(|token| token.value)
    }

    fn bounded_length(&mut self, major: u8, most: u64, weight: u64) -> Option<u64> {
        let length = self.length(major)?;
        self.allowance = if length <= most { self.allowance?.checked_sub(length * weight) } else { None };
        self.allowance.and(Some(length))
    }

    /// Moves past the next item, whether or not `read` can read it. It fails only if the CBOR is malformed, or a limit
    /// is broken.
    fn read_or_skip(&mut self, read: impl FnOnce(&mut Self) -> bool) -> Option<()> {
        let start = self.rest;
        let was_read = read(self);
        self.allowance?;
        if was_read {
            return Some(());
        }
        self.rest = start;
        self.met_unknown = true;
        self.skip()
    }

    /// It counts and does not recurse, so no nesting overflows the stack.
    fn skip(&mut self) -> Option<()> {
        let mut items = 1_u64;
        while items > 0 {
            items = (items - 1).checked_add(self.token()?.children())?;
        }
        Some(())
    }
}
