//! CBOR as a run of tokens. As with a coder, reading and writing share a trait, so one walk serves both.

use super::pack::MOST_UNPACKED;

pub(crate) const UNSIGNED: u8 = 0;
pub(crate) const BYTES: u8 = 2;
pub(crate) const TEXT: u8 = 3;
pub(crate) const ARRAY: u8 = 4;
pub(crate) const MAP: u8 = 5;
pub(crate) const TAG: u8 = 6;
const SIMPLE: u8 = 7;

/// The head of a CBOR item: its major type, and its value or length.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Token {
    pub major: u8,
    pub value: u64,
}

impl Token {
    /// How many bytes of its own follow it: those of a string, or of a float.
    pub fn body(self) -> u64 {
        match (self.major, self.value) {
            (BYTES | TEXT, length) => length,
            (SIMPLE, width @ 24..=27) => 1 << (width - 24),
            _ => 0,
        }
    }
}

pub(crate) trait Tape<'a> {
    /// The next token and its body, when packing; nothing of use, when unpacking.
    fn read(&mut self) -> (Token, &'a [u8]);
    /// Does nothing, when packing. None if the document has grown too large.
    fn write(&mut self, token: Token, body: &[u8]) -> Option<()>;
}

/// CBOR that was written here, and so is well formed and has definite lengths.
impl<'a> Tape<'a> for &'a [u8] {
    #[inline]
    fn read(&mut self) -> (Token, &'a [u8]) {
        let mut take = |count| self.split_off(..count).expect("the CBOR is well formed");
        let first = take(1)[0];
        let (major, short) = (first >> 5, first & 31);
        let value = match short {
            24.. if major != SIMPLE => take(1 << (short - 24)).iter().fold(0, |high, low| high << 8 | u64::from(*low)),
            _ => short.into(),
        };
        let token = Token { major, value };
        (token, take(token.body() as usize))
    }

    fn write(&mut self, _: Token, _: &[u8]) -> Option<()> {
        Some(())
    }
}

impl Tape<'static> for Vec<u8> {
    fn read(&mut self) -> (Token, &'static [u8]) {
        Default::default()
    }

    #[inline]
    fn write(&mut self, Token { major, value }: Token, body: &[u8]) -> Option<()> {
        if value < 24 || major == SIMPLE {
            self.push(major << 5 | value as u8 & 31);
        } else {
            let width = (value.ilog2() / 8 + 1).next_power_of_two();
            self.push(major << 5 | (24 + width.ilog2() as u8));
            self.extend_from_slice(&value.to_be_bytes()[8 - width as usize..]);
        }
        self.extend_from_slice(body);
        (self.len() <= MOST_UNPACKED).then_some(())
    }
}
