//! The tokens of CBOR (RFC 8949), with definite lengths only.

pub(crate) const UNSIGNED: u8 = 0;
pub(crate) const NEGATIVE: u8 = 1;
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
    pub const FALSE: Self = Self { major: SIMPLE, value: 20 };
    pub const TRUE: Self = Self { major: SIMPLE, value: 21 };
    pub const NULL: Self = Self { major: SIMPLE, value: 22 };

    /// How many bytes of its own follow it: those of a string, or of a float.
    pub fn body(self) -> u64 {
        match (self.major, self.value) {
            (BYTES | TEXT, length) => length,
            (SIMPLE, width @ 24..=27) => 1 << (width - 24),
            _ => 0,
        }
    }

    /// How many items it holds.
    pub fn children(self) -> u64 {
        match self.major {
            ARRAY => self.value,
            MAP => self.value.saturating_mul(2),
            TAG => 1,
            _ => 0,
        }
    }

    /// Takes a token and its body off the front of `cbor`.
    #[inline]
    pub fn read<'a>(cbor: &mut &'a [u8]) -> Option<(Self, &'a [u8])> {
        let first = *cbor.split_off_first()?;
        let major = first >> 5;
        let value = match first & 31 {
            short if short < 24 || major == SIMPLE => short.into(),
            width @ 24..=27 => {
                let bytes = cbor.split_off(..1_usize << (width - 24))?;
                bytes.iter().fold(0, |high, low| high << 8 | u64::from(*low))
            }
            _ => return None,
        };
        let token = Self { major, value };
        let body = cbor.split_off(..usize::try_from(token.body()).ok()?)?;
        Some((token, body))
    }

    #[inline]
    pub fn write(self, body: &[u8], cbor: &mut Vec<u8>) {
        let Self { major, value } = self;
        if value < 24 || major == SIMPLE {
            cbor.push(major << 5 | value as u8 & 31);
        } else {
            let width = (value.ilog2() / 8 + 1).next_power_of_two();
            cbor.push(major << 5 | (24 + width.ilog2() as u8));
            cbor.extend_from_slice(&value.to_be_bytes()[8 - width as usize..]);
        }
        cbor.extend_from_slice(body);
    }
}
