//! Recording. A writer only makes bytes: whoever holds it appends them to a file, on a thread that may block.

use skulk_shared::{Change, Event, Known, Level, Order, Seed, StateHash, Tick, Ticks, View};

use crate::coding::predict::Predictor;
use crate::file::body::{BodyEncoder, Columns};
use crate::file::chunk::{self, Sink};
use crate::file::closing::Closing;
use crate::file::format::Layout;
use crate::file::head::Head;
use crate::{Bookmark, FORMAT_VERSION, SavedGame, Verdict};

/// The picture has a view this often.
pub const PICTURE_PERIOD: Ticks = Ticks(6);

/// A seek decodes every pose since the last key, so keys come sooner in a crowd.
fn key_period(view: &View) -> Ticks {
    Ticks::seconds((4500 / (1 + view.thieves.len() + view.npcs.len()) as u32).clamp(5, 120))
}

/// Writes [`FORMAT_VERSION`], and no older format.
pub struct Writer {
    sink: Sink,
    predictor: Predictor,
    columns: Columns,
    body: BodyEncoder,
    last_key: Tick,
    verdict: Option<Verdict>,
}

impl Writer {
    /// Starts a file, from the whole world at tick 0. See [`crate::Header`] for the first three.
    pub fn new(
        rules: u32,
        seed: Seed,
        started: Option<i64>,
        level: &Level,
        known: &Known,
        view: &View,
        hash: StateHash,
    ) -> Self {
        let mut sink = Sink::new(FORMAT_VERSION);
        sink.put(chunk::HEAD, 0, &Head::pack(rules, seed, started, level));
        Self::on(sink, known, view, hash)
    }

    /// Goes on with a file in today's format that has been cut back to `place`, from the whole world as it is there.
    pub fn resume(place: Bookmark, known: &Known, view: &View, hash: StateHash) -> Self {
        Self::on(Sink::at(place), known, view, hash)
    }

    fn on(sink: Sink, known: &Known, view: &View, hash: StateHash) -> Self {
        let mut writer = Self {
            sink,
            predictor: Predictor::default(),
            columns: Columns::new(&Layout::current()),
            body: BodyEncoder::default(),
            last_key: Tick::START,
            verdict: None,
        };
        writer.key(known, view, hash);
        writer
    }

    /// Adds the next tick. `view` is recorded if it is of this tick, and `hash` is asked for once a second.
    pub fn record(
        &mut self,
        orders: &[Order],
        events: &[Event],
        changes: &[Change],
        known: &Known,
        view: &View,
        hash: impl FnOnce() -> StateHash,
    ) {
        self.body.step(&mut self.columns, orders, events);
        changes.iter().for_each(|change| self.body.change(change));
        let tick = self.sink.tick() + Ticks(self.body.ticks.into());
        if view.tick == tick {
            self.body.show(&mut self.columns, view);
        }
        self.verdict = self.verdict.or_else(|| Verdict::among(events));

        if tick.every(Ticks::SECOND) {
            let hash = hash();
            self.flush(hash);
            if tick - self.last_key >= key_period(view) {
                self.key(known, view, hash);
            }
        }
    }

    /// Adds a checkpoint of the last recorded tick, after a key for reading to start at.
    pub fn checkpoint(&mut self, saved: &SavedGame, known: &Known, view: &View, hash: StateHash) {
        self.flush(hash);
        if self.last_key != self.sink.tick() {
            self.key(known, view, hash);
        }
        self.sink.put(chunk::CHECKPOINT, 0, &saved.pack());
    }

    /// Seals the ticks since the last whole second, if there are any.
    pub fn flush(&mut self, hash: StateHash) {
        if self.body.ticks > 0 {
            self.seal(chunk::PLAY, hash, None);
        }
    }

    /// The bytes that are ready to be appended to the file.
    pub fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.sink.bytes)
    }

    /// The rest of the file, with its closing mark.
    pub fn close(mut self, hash: StateHash) -> Vec<u8> {
        self.flush(hash);
        closed(self.sink, self.verdict)
    }

    fn key(&mut self, known: &Known, view: &View, hash: StateHash) {
        let layout = Layout::current();
        self.predictor = Predictor::default();
        self.columns = Columns::new(&layout);
        self.last_key = self.sink.tick();
        for change in known.whole() {
            // Profiles never change, so only the first key holds them.
            if self.last_key == Tick::START || !matches!(change, Change::Npc { .. }) {
                self.body.change(&change);
            }
        }
        self.body.show(&mut self.columns, view);
        self.seal(chunk::KEY, hash, Some(&layout));
    }

    fn seal(&mut self, kind: u8, hash: StateHash, layout: Option<&Layout>) {
        let body = std::mem::take(&mut self.body);
        self.sink.put(kind, body.ticks, &self.predictor.pack(&body.finish(hash, layout)));
    }
}

fn closed(mut sink: Sink, verdict: Option<Verdict>) -> Vec<u8> {
    sink.put(chunk::CLOSE, 0, &Closing { verdict }.pack());
    sink.bytes
}

/// The bytes that end a file, in any format, whose last chunk ends at `place`.
pub fn closing_mark(place: Bookmark, verdict: Option<Verdict>) -> Vec<u8> {
    closed(Sink::at(place), verdict)
}
