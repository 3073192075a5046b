//! Reading from start to end, with one chunk in memory at a time.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use skulk_shared::{FloorPlan, Level, Tick};

use crate::file::body::{BodyDecoder, ChunkBody, Columns, Memory};
use crate::file::chunk::{self, Source};
use crate::file::pack::{from_cbor, unzip};
use crate::file::predict::Predictor;
use crate::file::{Closing, Head};
use crate::{Bookmark, Ending, Error, Header, Moment, Verdict};

/// An iterator over the good part of a replay: a [`Moment`] for each tick, from tick 0.
pub struct Reader<R = BufReader<File>> {
    header: Header,
    head: Vec<u8>,
    source: Source<R>,
    predictor: Predictor,
    memory: Memory,
    columns: Columns,
    decoder: Option<BodyDecoder>,
    /// The start of the last key.
    key: Bookmark,
    /// The end of the last good chunk, the closing mark aside.
    good: Bookmark,
    ending: Option<Ending>,
    verdict: Option<Verdict>,
}

/// Which chunks to parse.
#[derive(Clone, Copy, PartialEq)]
enum Opening {
    All,
    /// A key is only unpacked, since the chunks after it are packed against it.
    Plays,
    None,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::new(BufReader::new(File::open(path)?))
    }
}

impl<R: Read> Reader<R> {
    pub fn new(input: R) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct PlanAlone {
            plan: Arc<FloorPlan>,
        }

        let mut source = Source::new(input)?;
        let first = source.next().map_err(Error::NoStart)?;
        if first.kind != chunk::HEAD || first.ticks != 0 {
            return Err(Error::NotAReplay);
        }
        let head = unzip(first.payload).map_err(bad_level)?;
        let Head { rules, seed, started, level: PlanAlone { plan } } = from_cbor(&head).map_err(bad_level)?;
        plan.tuning.check().map_err(bad_level)?;

        let header = Header { rules, seed, started, plan };
        let columns = Columns { plays: true, poses: true, bound_for: Tick::START };
        let (key, good) = (source.place(), source.place());
        let mut reader = Self {
            header,
            head,
            source,
            predictor: Predictor::default(),
            memory: Memory::default(),
            columns,
            decoder: None,
            key,
            good,
            ending: None,
            verdict: None,
        };
        reader.load_key().map_err(Error::NoStart)?;
        Ok(reader)
    }

    /// Quicker, for those who only look: moments then hold joins and leaves, but no `Play` orders.
    pub fn without_plays(mut self) -> Self {
        self.columns.plays = false;
        self
    }

    /// Quicker, for those who need no views.
    pub fn without_views(mut self) -> Self {
        self.columns.poses = false;
        self
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The level that the inputs were played on, checked for the sim.
    pub fn level(&self) -> Result<Arc<Level>, Error> {
        let Head::<Level> { level, .. } = from_cbor(&self.head).map_err(bad_level)?;
        level.check().map_err(bad_level)?;
        Ok(level.into())
    }

    /// Reads whatever is left, and says how the file ends.
    pub fn finish(&mut self) -> Ending {
        self.for_each(drop);
        self.skim()
    }

    /// The same, far quicker: it goes by the checksums, and opens nothing but the closing mark.
    pub fn skim(&mut self) -> Ending {
        self.decoder = None;
        loop {
            match self.ending {
                Some(ending) => return ending,
                None => self.ending = self.load(Opening::None).err(),
            }
        }
    }

    /// The end of the good part that has been read so far, before any closing mark.
    pub fn bookmark(&self) -> Bookmark {
        self.good
    }

    /// How the match ended, if reading has got that far.
    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict
    }

    pub(crate) fn last_key(&self) -> Bookmark {
        self.key
    }

    fn load_key(&mut self) -> Result<(), Ending> {
        let at = self.source.place().offset;
        if self.load(Opening::All)? == chunk::KEY { Ok(()) } else { Err(Ending::Damaged { at }) }
    }

    /// Takes in the next chunk, and gives its kind. One of an unknown kind is passed over.
    fn load(&mut self, opening: Opening) -> Result<u8, Ending> {
        let start = self.source.place();
        let damaged = Ending::Damaged { at: start.offset };
        let chunk::Chunk { kind, ticks, payload } = self.source.next()?;
        if (kind == chunk::PLAY) != (ticks > 0) {
            return Err(damaged);
        }
        match kind {
            chunk::KEY | chunk::PLAY if opening != Opening::None => {
                if kind == chunk::KEY {
                    (self.predictor, self.memory) = Default::default();
                }
                let cbor = self.predictor.unpack(payload).ok_or(damaged)?;
                if kind == chunk::PLAY || opening == Opening::All {
                    let body = ChunkBody::parse(&cbor).ok().filter(|it| kind == chunk::PLAY || it.opens_with_a_view());
                    self.decoder = Some(BodyDecoder::new(body.ok_or(damaged)?, start.tick, ticks));
                }
                self.key = if kind == chunk::KEY { start } else { self.key };
            }
            chunk::CLOSE => {
                let cbor = unzip(payload).map_err(|_| damaged)?;
                self.verdict = from_cbor(&cbor).ok().and_then(|closing: Closing| closing.verdict);
                return Err(self.source.expect_end());
            }
            _ => {}
        }
        self.good = self.source.place();
        Ok(kind)
    }

    fn unfold(&mut self) -> Option<Moment> {
        self.decoder.as_mut()?.next(&mut self.memory, self.columns)
    }
}

impl<R: Read + Seek> Reader<R> {
    /// Where writing can go on at the cost of no more than the closing mark, or one chunk that a crash tore. There is
    /// no such place in a damaged file.
    pub fn append_point(mut self) -> io::Result<Option<Bookmark>> {
        let is_sound = self.skim() == Ending::Closed || self.source.is_torn_at(self.good)?;
        Ok(is_sound.then_some(self.good))
    }

    /// The next moment is then that key's, and holds all that is known but the profiles.
    pub(crate) fn go_to(&mut self, key: Bookmark) -> io::Result<()> {
        self.source.go_to(key)?;
        self.decoder = None;
        self.ending = self.load_key().err();
        Ok(())
    }

    /// Of the views up to this tick, only the last is wanted.
    pub(crate) fn head_for(&mut self, tick: Tick) {
        self.columns.bound_for = tick;
    }

    pub(crate) fn with_views(mut self) -> Self {
        self.columns.poses = true;
        self
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Moment;

    fn next(&mut self) -> Option<Moment> {
        loop {
            if let Some(moment) = self.unfold() {
                self.verdict = self.verdict.or_else(|| Verdict::among(&moment.events));
                return Some(moment);
            }
            if self.ending.is_some() {
                return None;
            }
            match self.load(if self.columns.poses { Opening::All } else { Opening::Plays }) {
                // A key only repeats the tick before it, but the columns start afresh from it.
                Ok(chunk::KEY) => _ = self.unfold(),
                Ok(_) => {}
                Err(ending) => self.ending = Some(ending),
            }
        }
    }
}

fn bad_level(cause: impl ToString) -> Error {
    Error::BadLevel(skulk_shared::printable(&cause.to_string()))
}
