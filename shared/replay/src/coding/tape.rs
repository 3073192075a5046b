//! The document that the predictor walks. Packing reads it and unpacking writes it, so one walk serves both.

use super::MOST_UNPACKED;
use super::cbor::Token;

pub(super) trait Tape<'a> {
    /// When packing, the next token and its body. When unpacking, a placeholder.
    fn read(&mut self) -> (Token, &'a [u8]);
    /// When unpacking, appends a token, and fails if the document grows too large. When packing, it does nothing.
    fn write(&mut self, token: Token, body: &[u8]) -> Option<()>;
}

impl<'a> Tape<'a> for &'a [u8] {
    #[inline]
    fn read(&mut self) -> (Token, &'a [u8]) {
        Token::read(self).expect("only CBOR that this crate wrote is packed")
    }

    fn write(&mut self, _: Token, _: &[u8]) -> Option<()> {
        Some(())
    }
}

impl Tape<'static> for Vec<u8> {
    fn read(&mut self) -> (Token, &'static [u8]) {
        (Token::default(), &[])
    }

    #[inline]
    fn write(&mut self, token: Token, body: &[u8]) -> Option<()> {
        token.write(body, self);
        (self.len() <= MOST_UNPACKED).then_some(())
    }
}
