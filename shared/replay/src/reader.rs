//! Reading from start to end, with one chunk in memory at a time.

use std::io::{self, Read, Seek};
use std::sync::Arc;

use skulk_shared::{Level, Tick};

use crate::coding::predict::Predictor;
use crate::file::body::{BodyDecoder, Columns, Selection};
use crate::file::chunk::{self, Chunk, Source};
use crate::file::closing::Closing;
use crate::file::head::Head;
use crate::schema::Parser;
use crate::{Bookmark, Checkpoint, Ending, Error, Header, Moment, Verdict};

/// An iterator over the good part of a replay, in any format: a [`Moment`] for each tick, from tick 0.
///
/// It reads in small pieces, so give it a buffered reader.
pub struct Reader<R> {
    header: Header,
    head: Head,
    source: Source<R>,
    selection: Selection,
    /// What has been learnt since the last key.
    models: Option<(Predictor, Columns)>,
    body: Option<BodyDecoder>,
    first_key: Bookmark,
    /// The start of the last key that was met.
    last_key: Bookmark,
    /// The tick of the last checkpoint that was met.
    last_checkpoint: Option<Tick>,
    /// The end of the last good chunk, the closing mark aside.
    good: Bookmark,
    ending: Option<Ending>,
    verdict: Option<Verdict>,
    met_unknown: bool,
}

/// How far keys and plays are opened.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    /// Only their checksums are checked.
    Skim,
    /// Of a key, only as much is read as the plays after it need.
    Plays,
    All,
}

impl<R: Read> Reader<R> {
    pub fn new(input: R) -> Result<Self, Error> {
        let mut source = Source::new(input)?;
        let first = source.next().map_err(|ending| source.no_start(ending))?;
        if first.kind != chunk::HEAD || first.ticks != 0 {
            return Err(Error::NotAReplay);
        }
        let head = Head::unpack(source.payload())?;
        let start = source.place();
        let mut reader = Self {
            header: head.header(source.format())?,
            head,
            source,
            selection: Selection { plays: true, views: true, views_from: Tick::START },
            models: None,
            body: None,
            first_key: start,
            last_key: start,
            last_checkpoint: None,
            good: start,
            ending: None,
            verdict: None,
            met_unknown: false,
        };
        reader.load_key().map_err(|ending| reader.source.no_start(ending))?;
        Ok(reader)
    }

    /// Skips the column of inputs, which is quicker. Moments then hold joins and leaves, but no `Play` orders.
    pub fn without_plays(mut self) -> Self {
        self.selection.plays = false;
        self
    }

    /// Skips the column of poses, which is quicker. Moments then hold no views.
    pub fn without_views(mut self) -> Self {
        self.selection.views = false;
        self
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The level that the inputs were played on, with its figures clamped to today's ranges and checked for the sim.
    pub fn level(&self) -> Result<Arc<Level>, Error> {
        self.head.level().map(Arc::new)
    }

    /// Whether the head, or what has been read since, holds something that this release does not know and has skipped.
    pub fn met_unknown(&self) -> bool {
        self.met_unknown || self.head.has_unknown()
    }

    /// Reads whatever is left, and says how the file ends.
    pub fn finish(&mut self) -> Ending {
        self.for_each(drop);
        self.skim()
    }

    /// The same, far quicker: it goes by the checksums, and opens nothing but the closing mark.
    pub fn skim(&mut self) -> Ending {
        self.skim_with(&mut |_| ())
    }

    /// Skims whatever is left, and gives its checkpoints in order.
    pub fn checkpoints(&mut self) -> io::Result<Vec<Checkpoint>> {
        let mut checkpoints = Vec::new();
        self.skim_with(&mut |checkpoint| checkpoints.push(checkpoint));
        self.check_reads().map(|()| checkpoints)
    }

    /// Fails if reading has stopped at an error of the disk. What has been read is then not all that there is.
    pub fn check_reads(&self) -> io::Result<()> {
        self.ending.and_then(|ending| self.source.read_error(ending)).map_or(Ok(()), Err)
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
        self.last_key
    }

    fn skim_with(&mut self, found: &mut dyn FnMut(Checkpoint)) -> Ending {
        self.body = None;
        loop {
            if let Some(ending) = self.ending {
                return ending;
            }
            match self.load(Depth::Skim) {
                Ok(chunk::CHECKPOINT) => {
                    found(Checkpoint { key: self.last_key, payload: self.source.payload().into() })
                }
                Ok(_) => {}
                Err(ending) => self.ending = Some(ending),
            }
        }
    }

    fn load_key(&mut self) -> Result<(), Ending> {
        let at = self.source.place().offset;
        if self.load(Depth::All)? == chunk::KEY { Ok(()) } else { Err(Ending::Damaged { at }) }
    }

    /// Takes in the next chunk, and gives its kind.
    fn load(&mut self, depth: Depth) -> Result<u8, Ending> {
        let start = self.source.place();
        let damaged = Ending::Damaged { at: start.offset };
        let Chunk { kind, ticks } = self.source.next()?;
        if (kind == chunk::PLAY) != (ticks > 0) {
            return Err(damaged);
        }
        match kind {
            chunk::KEY => {
                if depth != Depth::Skim {
                    self.open_key(start.tick, depth).ok_or(damaged)?;
                }
                self.last_key = start;
            }
            chunk::PLAY => {
                if depth != Depth::Skim {
                    self.open_play(start.tick, ticks).ok_or(damaged)?;
                }
            }
            chunk::CHECKPOINT => {
                if start.tick != self.last_key.tick || self.last_checkpoint == Some(start.tick) {
                    return Err(damaged);
                }
                self.last_checkpoint = Some(start.tick);
            }
            chunk::CLOSE => {
                self.verdict = Closing::unpack(self.source.payload(), &mut self.met_unknown).ok_or(damaged)?.verdict;
                return Err(self.source.expect_end());
            }
            _ => self.met_unknown = true,
        }
        self.good = self.source.place();
        Ok(kind)
    }

    fn open_key(&mut self, tick: Tick, depth: Depth) -> Option<()> {
        let mut predictor = Predictor::default();
        let document = predictor.unpack(self.source.payload())?;
        let layout = self.source.format().layout(&document)?;
        self.met_unknown |= layout.has_unknown();
        self.models = Some((predictor, Columns::new(&layout)));
        if depth == Depth::All { self.parse(&document, tick, 0) } else { Some(()) }
    }

    fn open_play(&mut self, start: Tick, ticks: u8) -> Option<()> {
        let (predictor, _) = self.models.as_mut()?;
        let document = predictor.unpack(self.source.payload())?;
        self.parse(&document, start, ticks)
    }

    fn parse(&mut self, document: &[u8], start: Tick, ticks: u8) -> Option<()> {
        let mut parser = Parser::new(document);
        self.body = Some(BodyDecoder::parse(&mut parser, start, ticks)?);
        self.met_unknown |= parser.met_unknown;
        Some(())
    }

    /// The next moment of the chunk that is open.
    fn decode(&mut self) -> Option<Moment> {
        let (_, columns) = self.models.as_mut()?;
        self.body.as_mut()?.next(columns, self.selection, &mut self.met_unknown)
    }
}

impl<R: Read + Seek> Reader<R> {
    /// Where writing can go on at the cost of no more than the closing mark, or one chunk that a crash tore. There is
    /// no such place in a damaged file.
    pub fn append_point(mut self) -> io::Result<Option<Bookmark>> {
        let ending = self.skim();
        self.check_reads()?;
        let is_sound = ending == Ending::Closed || self.source.is_torn_at(self.good)?;
        Ok(is_sound.then_some(self.good))
    }

    /// Goes back to tick 0.
    pub fn rewind(&mut self) -> io::Result<()> {
        self.go_to(self.first_key)
    }

    /// Goes to one of this file's checkpoints. The next moment is of its tick, and has no orders or events.
    pub fn go_to_checkpoint(&mut self, checkpoint: &Checkpoint) -> io::Result<()> {
        self.go_to(checkpoint.key)
    }

    /// The next moment is then that key's, and holds all that is known but the profiles.
    pub(crate) fn go_to(&mut self, key: Bookmark) -> io::Result<()> {
        self.source.go_to(key)?;
        self.body = None;
        self.last_checkpoint = None;
        self.ending = self.load_key().err();
        self.check_reads()
    }

    /// Of the views up to this tick, only the last is wanted.
    pub(crate) fn skip_views_before(&mut self, tick: Tick) {
        self.selection.views_from = tick;
    }

    pub(crate) fn with_views(mut self) -> Self {
        self.selection.views = true;
        self
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Moment;

    fn next(&mut self) -> Option<Moment> {
        loop {
            if let Some(moment) = self.decode() {
                self.verdict = self.verdict.or_else(|| Verdict::among(&moment.events));
                return Some(moment);
            }
            if self.ending.is_some() {
                return None;
            }
            match self.load(if self.selection.views { Depth::All } else { Depth::Plays }) {
                // A key repeats the tick before it. Its moment is decoded only to start the poses afresh.
                Ok(chunk::KEY) => _ = self.decode(),
                Ok(_) => {}
                Err(ending) => self.ending = Some(ending),
            }
        }
    }
}
