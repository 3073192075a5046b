//! Compresses a chunk's CBOR by guessing each token from its place in the document.
//!
//! A second of play is a few dozen small entries, each much like the last of its sort about the same actor. zstd
//! spends some fifteen bytes on each, and this a third of that. It knows no field by name, so any CBOR passes through.

use std::collections::HashMap;
use std::sync::Arc;

use super::cbor::{ARRAY, BYTES, MAP, TAG, TEXT, Token, UNSIGNED};
use super::entropy::{Coder, Decoder, Encoder, Odds};
use super::tape::Tape;

const SLOTS: usize = 1 << 14;
const MOST_DEPTH: u8 = 24;
/// Numbers this large are mostly coordinates, which often come again in another entry.
const LARGE: u64 = 1 << 10;
const RECENT_BITS: u32 = 5;

/// A hash of what a guess depends on, which picks a slot in a table.
#[derive(Clone, Copy, Default)]
struct Context(u32);

impl Context {
    fn and(self, more: impl Into<u32>) -> Self {
        Self((self.0.rotate_left(13) ^ more.into()).wrapping_add(1).wrapping_mul(0x9e37_79b1))
    }

    fn slot(self) -> usize {
        (self.0 >> (u32::BITS - SLOTS.ilog2())) as usize
    }
}

/// The questions that are asked about a token, each with odds of its own.
#[derive(Clone, Copy)]
enum Question {
    SameAsBefore,
    FollowsTheLast,
    Major,
    IsRecent,
    WhichRecent,
    IsLower,
    Length,
    TopDigits,
    Digit,
    IsNewWord,
    Letter,
}

impl From<Question> for u32 {
    fn from(ask: Question) -> Self {
        (ask as Self) << 24
    }
}

/// The major type and the low bits of the value, which is all that a guess keeps of a token.
impl From<Token> for u32 {
    fn from(token: Token) -> Self {
        (token.value as Self) << 3 | Self::from(token.major)
    }
}

#[derive(Clone, Copy, Default)]
struct Place {
    /// The keys that lead here.
    shape: Context,
    /// The same, with list indices, and with the first number in each map on the way, which is mostly an id.
    spot: Context,
    depth: u8,
}

impl Place {
    fn within(self, shape: u32, spot: u32) -> Self {
        Self { shape: self.shape.and(shape), spot: self.spot.and(spot), depth: self.depth + 1 }
    }
}

/// What has been learnt since the last key.
pub(crate) struct Predictor {
    guesses: Box<[u32]>,
    odds: Box<[Odds]>,
    /// Every text that has been met. A text is coded as its index in this list.
    words: Vec<Arc<[u8]>>,
    numbers: HashMap<Arc<[u8]>, u64>,
    recent: [u64; 1 << RECENT_BITS],
    next_recent: usize,
    /// The last token that was neither a key nor a container, and whether it was a surprise.
    last: (Token, bool),
}

impl Default for Predictor {
    fn default() -> Self {
        let guesses = vec![0; SLOTS].into();
        let odds = vec![Odds::default(); SLOTS].into();
        Self {
            guesses,
            odds,
            words: Vec::new(),
            numbers: HashMap::default(),
            recent: Default::default(),
            next_recent: 0,
            last: Default::default(),
        }
    }
}

impl Predictor {
    pub fn pack(&mut self, mut cbor: &[u8]) -> Vec<u8> {
        // A second has passed, and the tables have left the cache. They come back far faster in order than at random.
        self.guesses.iter().step_by(16).for_each(|guess| _ = std::hint::black_box(*guess));
        self.odds.iter().step_by(16).for_each(|odds| _ = std::hint::black_box(*odds));
        let mut encoder = Encoder::default();
        self.item(&mut encoder, &mut cbor, Place::default()).expect("no chunk is nested so deeply");
        encoder.finish()
    }

    /// Gives none if the bytes are not a packed document.
    pub fn unpack(&mut self, packed: &[u8]) -> Option<Vec<u8>> {
        let mut cbor = Vec::with_capacity(4096);
        self.item(&mut Decoder::new(packed.to_vec()), &mut cbor, Place::default())?;
        Some(cbor)
    }

    /// Codes an item with all that is in it, and gives its first token.
    fn item<'a>(&mut self, coder: &mut impl Coder, tape: &mut impl Tape<'a>, place: Place) -> Option<Token> {
        if place.depth > MOST_DEPTH || coder.is_spent() {
            return None;
        }
        let (token, surprise) = self.token(coder, tape, place)?;
        match token.major {
            ARRAY => {
                for index in 0..token.value {
                    // The entries of the document's own lists are all alike.
                    let index = if place.depth > 1 { index as u32 } else { 0 };
                    self.item(coder, tape, place.within(index.min(1), index))?;
                }
            }
            MAP => {
                let mut key = Token::default();
                let mut subject = None;
                for _ in 0..token.value {
                    let after_key = place.shape.and(key).and(!0_u32);
                    let last = self.last;
                    key =
                        self.item(coder, tape, Place { shape: after_key, spot: after_key, depth: place.depth + 1 })?;
                    self.last = last;
                    let spot = Context(subject.unwrap_or(0)).and(key).0;
                    let value = self.item(coder, tape, place.within(key.into(), spot))?;
                    subject = subject.or((value.major == UNSIGNED).then_some(value.into()));
                }
            }
            TAG => _ = self.item(coder, tape, place.within(0, 0))?,
            _ => self.last = (token, surprise),
        }
        Some(token)
    }

    /// Codes one token and its body, and says whether the first guess at it was wrong.
    fn token<'a>(&mut self, coder: &mut impl Coder, tape: &mut impl Tape<'a>, place: Place) -> Option<(Token, bool)> {
        let (mut wanted, body) = tape.read();
        let slots = [place.spot, place.shape.and(self.last.0)].map(Context::slot);
        let [before, follower] =
            slots.map(|slot| Token { major: self.guesses[slot] as u8 & 7, value: u64::from(self.guesses[slot] >> 3) });
        if wanted.major == TEXT {
            let is_as_before = self.words.get(before.value as usize).is_some_and(|word| **word == *body);
            let known = if is_as_before { Some(before.value) } else { self.numbers.get(body).copied() };
            wanted.value = known.unwrap_or(self.words.len() as u64);
        }

        let history = place.shape.and(u32::from(self.last.1) + 2 * u32::from(before == follower));
        let token = if self.bit(coder, history.and(Question::SameAsBefore), wanted == before) {
            before
        } else if follower != before && self.bit(coder, history.and(Question::FollowsTheLast), wanted == follower) {
            follower
        } else {
            self.literal(coder, place.shape, wanted, before)
        };
        slots.into_iter().for_each(|slot| self.guesses[slot] = token.into());
        if token.major == UNSIGNED && token.value >= LARGE && !self.recent.contains(&token.value) {
            self.next_recent = (self.next_recent + 1) % self.recent.len();
            self.recent[self.next_recent] = token.value;
        }

        if token.major == TEXT {
            if token.value == self.words.len() as u64 {
                self.new_word(coder, body)?;
            }
            let word = self.words.get(usize::try_from(token.value).ok()?)?;
            tape.write(Token { major: TEXT, value: word.len() as u64 }, word)?;
        } else if token.body() == 0 {
            tape.write(token, &[])?;
        } else {
            // Byte strings are columns, which are compressed already.
            let byte = |index| (!coder.is_spent()).then(|| coder.byte(body.get(index as usize).copied().unwrap_or(0)));
            tape.write(token, &(0..token.body()).map(byte).collect::<Option<Vec<_>>>()?)?;
        }
        Some((token, token != before))
    }

    /// Codes a token that no guess was right about.
    fn literal(&mut self, coder: &mut impl Coder, shape: Context, wanted: Token, before: Token) -> Token {
        let major = self.choice(coder, shape.and(Question::Major), 3, wanted.major.into()) as u8;
        let shape = shape.and(major);
        let words = self.words.len() as u64;
        let newest = self.next_recent;
        // Turns an age into an index of the ring, or an index into an age.
        let turn = |place: usize| newest.wrapping_sub(place) % (1 << RECENT_BITS);
        let is_large = wanted.value >= LARGE;
        let found = is_large.then(|| self.recent.iter().position(|value| *value == wanted.value)).flatten().map(turn);

        let value = if major == TEXT && self.bit(coder, shape.and(Question::IsNewWord), wanted.value == words) {
            words
        } else if major == UNSIGNED && self.bit(coder, shape.and(Question::IsRecent), found.is_some()) {
            let age = self.choice(coder, shape.and(Question::WhichRecent), RECENT_BITS, found.unwrap_or(0) as u64);
            self.recent[turn(age as usize)]
        } else if matches!(major, UNSIGNED | BYTES) && major == before.major {
            let is_lower = self.bit(coder, shape.and(Question::IsLower), wanted.value < before.value);
            let gap = self.number(coder, shape.and(is_lower), wanted.value.abs_diff(before.value));
            if is_lower { before.value.wrapping_sub(gap) } else { before.value.wrapping_add(gap) }
        } else {
            self.number(coder, shape, wanted.value)
        };
        Token { major, value }
    }

    fn new_word(&mut self, coder: &mut impl Coder, wanted: &[u8]) -> Option<()> {
        let spelling = Context::default().and(Question::Letter);
        let length = self.number(coder, spelling, wanted.len() as u64);
        let letter = |index| {
            let wanted = wanted.get(index as usize).copied().unwrap_or(0);
            (!coder.is_spent()).then(|| self.choice(coder, spelling, 8, wanted.into()) as u8)
        };
        let word: Arc<[u8]> = (0..length).map(letter).collect::<Option<_>>()?;
        self.numbers.insert(word.clone(), self.words.len() as u64);
        self.words.push(word);
        Some(())
    }

    /// Codes a number's length in bits, and then its digits. A short number's digits are one choice. A long one's are
    /// coded singly, which learns the trailing zeros of a tile's centre.
    fn number(&mut self, coder: &mut impl Coder, context: Context, wanted: u64) -> u64 {
        let length = u64::BITS - wanted.leading_zeros();
        let length = (self.choice(coder, context.and(Question::Length), 7, length.into()) as u32).min(u64::BITS);
        let Some(digits) = length.checked_sub(1) else { return 0 };
        let top_digits = if digits < 8 { digits } else { 0 };
        let rest = digits - top_digits;
        let top = self.choice(coder, context.and(Question::TopDigits).and(length), top_digits, wanted >> rest);
        (0..rest).rev().fold(1 << top_digits | top, |high, place| {
            let context = context.and(Question::Digit).and(place).and((high & 3) as u8);
            high << 1 | u64::from(self.bit(coder, context, wanted >> place & 1 == 1))
        })
    }

    /// Codes the low `bits` of a number, with separate odds for each value.
    fn choice(&mut self, coder: &mut impl Coder, context: Context, bits: u32, wanted: u64) -> u64 {
        let leaf = (0..bits).rev().fold(1_u32, |node, place| {
            node << 1 | u32::from(self.bit(coder, context.and(node), wanted >> place & 1 == 1))
        });
        u64::from(leaf - (1 << bits))
    }

    #[inline]
    fn bit(&mut self, coder: &mut impl Coder, context: Context, wanted: bool) -> bool {
        coder.bit(&mut self.odds[context.slot()], wanted)
    }
}
