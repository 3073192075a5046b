//! The frame round each chunk: kind, ticks, length, payload and checksum.
//!
//! Each checksum is seeded with the one before, so a chunk that is lost, moved or from another file is noticed too.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use skulk_shared::{Tick, Ticks, limits};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::format::Format;
use super::{Ending, Error};

/// A transfer as text changes the line ending, and so shows at once.
const MAGIC: &[u8; 8] = b"SKULK\r\n\x1a";
const PREAMBLE: usize = MAGIC.len() + size_of::<u16>();
/// Kind, ticks and length.
const FRONT: usize = 6;
const CHECKSUM: usize = 4;
/// The longest match that is read. It may be raised, and never lowered.
const LONGEST_MATCH: Ticks = Ticks::seconds(4 * 60 * 60);
const _: () = assert!(limits::MATCH.0 <= LONGEST_MATCH.0);

pub(crate) const HEAD: u8 = b'H';
/// The whole picture at one tick. Reading can start at one.
pub(crate) const KEY: u8 = b'K';
/// Up to a second of both tracks.
pub(crate) const PLAY: u8 = b'P';
/// The match's saved state at the tick of the key before it.
pub(crate) const CHECKPOINT: u8 = b'S';
pub(crate) const CLOSE: u8 = b'C';

/// A place between two chunks, where reading or writing can go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bookmark {
    /// In bytes from the start of the file.
    pub offset: u64,
    pub tick: Tick,
    checksum: u32,
}

impl Bookmark {
    const FIRST: Self = Self { offset: PREAMBLE as u64, tick: Tick::START, checksum: 0 };

    /// The place after a chunk that starts here. `frame` is all of that chunk but its checksum.
    fn after(self, frame: &[u8]) -> Self {
        Self {
            offset: self.offset + (frame.len() + CHECKSUM) as u64,
            tick: self.tick + Ticks(frame[1].into()),
            checksum: checksum(frame, self.checksum),
        }
    }
}

pub(crate) struct Sink {
    pub bytes: Vec<u8>,
    place: Bookmark,
}

impl Sink {
    pub fn new(format: u16) -> Self {
        Self { bytes: [&MAGIC[..], &format.to_le_bytes()].concat(), place: Bookmark::FIRST }
    }

    pub fn at(place: Bookmark) -> Self {
        Self { bytes: Vec::new(), place }
    }

    /// Where the last chunk ended.
    pub fn tick(&self) -> Tick {
        self.place.tick
    }

    pub fn put(&mut self, kind: u8, ticks: u8, payload: &[u8]) {
        let start = self.bytes.len();
        self.bytes.extend([kind, ticks]);
        self.bytes.extend((payload.len() as u32).to_le_bytes());
        self.bytes.extend(payload);
        self.place = self.place.after(&self.bytes[start..]);
        self.bytes.extend(self.place.checksum.to_le_bytes());
    }
}

/// The front of a chunk. [`Source::payload`] gives the rest.
pub(crate) struct Chunk {
    pub kind: u8,
    pub ticks: u8,
}

pub(crate) struct Source<R> {
    input: R,
    format: Format,
    frame: Vec<u8>,
    place: Bookmark,
    /// The cause of the last [`Ending::Unreadable`].
    read_error: Option<Arc<io::Error>>,
}

impl<R: Read> Source<R> {
    pub fn new(mut input: R) -> Result<Self, Error> {
        let mut preamble = Vec::new();
        input.by_ref().take(PREAMBLE as u64).read_to_end(&mut preamble)?;
        match preamble.strip_prefix(MAGIC) {
            Some(&[low, high]) => {
                let number = u16::from_le_bytes([low, high]);
                let format = Format::numbered(number).ok_or(Error::UnknownFormat(number))?;
                Ok(Self { input, format, frame: Vec::new(), place: Bookmark::FIRST, read_error: None })
            }
            None if !MAGIC.starts_with(&preamble) => Err(Error::NotAReplay),
            _ => Err(Error::NoStart(Ending::Cut)),
        }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn place(&self) -> Bookmark {
        self.place
    }

    pub fn next(&mut self) -> Result<Chunk, Ending> {
        self.frame.clear();
        self.fill(FRONT as u64)?;
        self.fill(u64::from(last_word(&self.frame)) + CHECKSUM as u64)?;
        let frame = &self.frame[..self.frame.len() - CHECKSUM];
        let after = self.place.after(frame);
        if after.checksum != last_word(&self.frame) || after.tick.elapsed() > LONGEST_MATCH {
            return Err(self.damaged());
        }
        self.place = after;
        Ok(Chunk { kind: frame[0], ticks: frame[1] })
    }

    /// The payload of the chunk that [`Self::next`] has just given.
    pub fn payload(&self) -> &[u8] {
        &self.frame[FRONT..self.frame.len() - CHECKSUM]
    }

    /// Whether the file stops here, as it must after a closing mark.
    pub fn expect_end(&mut self) -> Ending {
        match self.fill(1) {
            Err(Ending::Cut) => Ending::Closed,
            Err(unreadable) => unreadable,
            Ok(()) => self.damaged(),
        }
    }

    /// The buffer grows only as bytes arrive, so a damaged length costs no more than the file holds.
    fn fill(&mut self, wanted: u64) -> Result<(), Ending> {
        match self.input.by_ref().take(wanted).read_to_end(&mut self.frame) {
            Ok(read) if read as u64 == wanted => Ok(()),
            Ok(_) => Err(Ending::Cut),
            Err(error) => {
                self.read_error = Some(Arc::new(error));
                Err(Ending::Unreadable)
            }
        }
    }

    /// Why reading ended so, if the disk is the cause.
    pub fn read_error(&self, ending: Ending) -> Option<io::Error> {
        let cause = self.read_error.clone().filter(|_| ending == Ending::Unreadable)?;
        Some(io::Error::new(cause.kind(), cause))
    }

    /// For a file that ends before its match starts.
    pub fn no_start(&self, ending: Ending) -> Error {
        self.read_error(ending).map_or(Error::NoStart(ending), Error::Io)
    }

    fn damaged(&self) -> Ending {
        Ending::Damaged { at: self.place.offset }
    }
}

impl<R: Read + Seek> Source<R> {
    /// Whether all that follows `place` is the start of one chunk, as a crash in the middle of a write leaves it.
    pub fn is_torn_at(&mut self, place: Bookmark) -> io::Result<bool> {
        self.go_to(place)?;
        let mut rest = Vec::new();
        self.input.read_to_end(&mut rest)?;
        // After a power cut, some file systems give zeros for the bytes that never reached the disk.
        let written = rest.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1);
        let has_whole_chunk = first_chunk(&rest[..written]).is_some();
        // A damaged length also makes a chunk seem too long for the file, but then good chunks follow it.
        Ok(!has_whole_chunk && !(CHECKSUM..rest.len()).any(|at| is_good_chunk(&rest[..at], &rest[at..])))
    }

    pub fn go_to(&mut self, place: Bookmark) -> io::Result<()> {
        self.place = place;
        self.input.seek(SeekFrom::Start(place.offset)).map(drop)
    }
}

fn last_word(bytes: &[u8]) -> u32 {
    u32::from_le_bytes(*bytes.last_chunk().expect("four bytes have just been read"))
}

/// The frame and checksum that `bytes` start with, if they hold as much as the frame's length says.
fn first_chunk(bytes: &[u8]) -> Option<&[u8]> {
    let length = usize::try_from(last_word(bytes.get(..FRONT)?)).ok()?;
    bytes.get(..length.checked_add(FRONT + CHECKSUM)?)
}

/// Whether `bytes` start with a chunk whose checksum follows from the one that ends `before`.
fn is_good_chunk(before: &[u8], bytes: &[u8]) -> bool {
    first_chunk(bytes)
        .filter(|chunk| [KEY, PLAY, CHECKPOINT, CLOSE].contains(&chunk[0]))
        .is_some_and(|chunk| checksum(&chunk[..chunk.len() - CHECKSUM], last_word(before)) == last_word(chunk))
}

/// A checkpoint's payload is left out, and has a checksum of its own. So damage to it costs none of the match.
fn checksum(frame: &[u8], last: u32) -> u32 {
    let covered = if frame[0] == CHECKPOINT { &frame[..FRONT] } else { frame };
    xxh3_64_with_seed(covered, last.into()) as u32
}
