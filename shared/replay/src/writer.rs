//! Recording. A writer only makes bytes: whoever holds it appends them to a file, on a thread that may block.

use skulk_shared::{Change, Event, Known, Level, Order, Seed, StateHash, Tick, Ticks, View};

use crate::file::body::{Draft, Memory};
use crate::file::chunk::{self, Sink};
use crate::file::pack::{to_cbor, zip};
use crate::file::predict::Predictor;
use crate::file::{Closing, Head};
use crate::{Bookmark, Verdict};

/// The picture has a view this often.
pub const PICTURE_PERIOD: Ticks = Ticks(6);

/// A seek decodes every pose since the last key, so keys come sooner in a crowd.
fn key_period(view: &View) -> Ticks {
    Ticks::seconds((4000 / (1 + view.thieves.len() + view.npcs.len()) as u32).clamp(5, 120))
}

pub struct Writer {
    sink: Sink,
    predictor: Predictor,
    memory: Memory,
    draft: Draft,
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
        let mut sink = Sink::new();
        sink.put(chunk::HEAD, 0, &zip(&to_cbor(&Head { rules, seed, started, level })));
        Self::on(sink, known, view, hash)
    }

    /// Goes on with a file that has been cut back to `place`, from the whole world as it is there.
    pub fn resume(place: Bookmark, known: &Known, view: &View, hash: StateHash) -> Self {
        Self::on(Sink::at(place), known, view, hash)
    }

    fn on(sink: Sink, known: &Known, view: &View, hash: StateHash) -> Self {
        let mut writer = Self {
            sink,
            predictor: Predictor::default(),
            memory: Memory::default(),
            draft: Draft::default(),
            last_key: Tick::default(),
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
        self.draft.step(&mut self.memory, orders, events);
        self.draft.change(changes.iter().cloned());
        let tick = self.sink.tick() + Ticks(self.draft.ticks.into());
        if view.tick == tick {
            self.draft.show(&mut self.memory, view);
        }
        self.verdict = self.verdict.or_else(|| Verdict::among(events));

        if tick.every(Ticks::SECOND) {
            let hash = hash();
            self.flush(hash);
            if tick - self.last_key >= key_period(view) {
                (self.predictor, self.memory) = Default::default();
                self.key(known, view, hash);
            }
        }
    }

    /// Seals the ticks since the last whole second, if there are any.
    pub fn flush(&mut self, hash: StateHash) {
        if self.draft.ticks > 0 {
            self.seal(chunk::PLAY, hash);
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

    /// Profiles never change, so only the first key holds them.
    fn key(&mut self, known: &Known, view: &View, hash: StateHash) {
        self.last_key = self.sink.tick();
        let first = self.last_key == Tick::START;
        self.draft.change(known.whole().into_iter().filter(|change| first || !matches!(change, Change::Npc { .. })));
        self.draft.show(&mut self.memory, view);
        self.seal(chunk::KEY, hash);
    }

    fn seal(&mut self, kind: u8, hash: StateHash) {
        let draft = std::mem::take(&mut self.draft);
        self.sink.put(kind, draft.ticks, &self.predictor.pack(&to_cbor(&draft.finish(hash))));
    }
}

fn closed(mut sink: Sink, verdict: Option<Verdict>) -> Vec<u8> {
    sink.put(chunk::CLOSE, 0, &zip(&to_cbor(&Closing { verdict })));
    sink.bytes
}

/// The bytes that end a file whose last chunk ends at `place`.
pub fn closing_mark(place: Bookmark, verdict: Option<Verdict>) -> Vec<u8> {
    closed(Sink::at(place), verdict)
}
