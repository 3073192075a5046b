//! The document in a key or a play. A play holds up to a second of both tracks, and a key the whole picture at one tick.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use skulk_shared::{Change, Event, Order, StateHash, Tick, Ticks, View};

use super::format::{Layout, Mapping};
use super::views::{Cue, ViewCoder};
use crate::Moment;
use crate::coding::entropy::{Decoder, Encoder};
use crate::coding::plays::{FIXED_FIELDS, MOST_PLAYS, PlayCoder};
use crate::schema::events::AnyEvent;
use crate::schema::orders::{NAMED_FIELDS, Play};
use crate::schema::{Bytes, Parser, Serializer, Store};

/// The state of both columns' coders. It starts afresh at each key.
pub(crate) struct Columns {
    plays: PlayCoder,
    inputs: Mapping,
    views: ViewCoder,
}

impl Columns {
    pub fn new(layout: &Layout) -> Self {
        Self {
            plays: PlayCoder::new(layout.inputs.len()),
            inputs: Mapping::new(&layout.inputs, &NAMED_FIELDS),
            views: ViewCoder::new(layout),
        }
    }
}

/// A body as it is being written. Its columns must have [`Layout::current`].
#[derive(Default)]
pub(crate) struct BodyEncoder {
    pub ticks: u8,
    views: Vec<u8>,
    orders: TimedList,
    events: TimedList,
    changes: TimedList,
    cues: TimedList,
    plays: Encoder,
    poses: Encoder,
    /// One tick's plays. It is kept only for its capacity.
    rows: Vec<i32>,
}

impl BodyEncoder {
    /// Starts the next tick.
    pub fn step(&mut self, columns: &mut Columns, orders: &[Order], events: &[Event]) {
        self.ticks += 1;
        self.rows.clear();
        let mut plays = 0;
        for (index, order) in (0..=u16::MAX).zip(orders) {
            match *order {
                Order::Play { thief, input } if plays < MOST_PLAYS => {
                    let Play { fixed, named } = Play::new(thief, input, columns.plays.last_heading(plays));
                    self.rows.extend(fixed);
                    self.rows.extend(named);
                    plays += 1;
                }
                _ => (index, order).store(self.orders.entry(self.ticks)),
            }
        }
        _ = columns.plays.code(&mut self.plays, &self.rows);
        events.iter().for_each(|event| event.store(self.events.entry(self.ticks)));
    }

    pub fn change(&mut self, change: &Change) {
        change.store(self.changes.entry(self.ticks));
    }

    pub fn show(&mut self, columns: &mut Columns, view: &View) {
        self.views.push(self.ticks);
        columns.views.observe(view, &mut |name, value| self.cues.entry(self.ticks).record(&[(name, value)]));
        columns.views.code(&mut self.poses);
    }

    /// The document. A key has a layout, and a play has none.
    pub fn finish(self, hash: StateHash, layout: Option<&Layout>) -> Vec<u8> {
        let plays = Bytes(self.plays.finish());
        let poses = Bytes(self.poses.finish());
        let mut fields: Vec<(&str, &dyn Store)> = vec![
            ("views", &self.views),
            ("orders", &self.orders),
            ("events", &self.events),
            ("changes", &self.changes),
            ("cues", &self.cues),
            ("hash", &hash),
            ("plays", &plays),
            ("poses", &poses),
        ];
        if let Some(layout) = layout {
            fields.push(("layout", layout));
        }
        Serializer::document(&fields)
    }
}

/// A list of `[tick, entry]` as it is being written. The tick is counted from the start of the chunk.
#[derive(Default)]
struct TimedList {
    length: usize,
    entries: Serializer,
}

impl TimedList {
    /// Opens an entry, whose value the caller must write.
    fn entry(&mut self, tick: u8) -> &mut Serializer {
        self.length += 1;
        self.entries.list(2);
        tick.store(&mut self.entries);
        &mut self.entries
    }
}

impl Store for TimedList {
    fn store(&self, to: &mut Serializer) {
        to.list(self.length);
        to.append(&self.entries);
    }
}

/// Such a list, as it is being read.
type Timed<T> = VecDeque<(u8, T)>;

/// What a reader wants decoded. A column that is left out cannot be decoded again until the next key.
#[derive(Clone, Copy)]
pub(crate) struct Selection {
    pub plays: bool,
    pub views: bool,
    /// A view that another replaces by this tick is decoded, but not built.
    pub views_from: Tick,
}

/// A body as it is being read, a tick at a time.
pub(crate) struct BodyDecoder {
    start: Tick,
    /// The ticks that are yet to be read, counted from `start`.
    ticks: RangeInclusive<u8>,
    /// The ticks that have a view.
    views: VecDeque<u8>,
    /// All but the plays, each with its index among its tick's orders.
    orders: Timed<(u16, Order)>,
    events: Timed<AnyEvent>,
    changes: Timed<Change>,
    cues: Timed<Cue>,
    /// After the last tick.
    hash: StateHash,
    plays: Decoder,
    poses: Decoder,
}

impl BodyDecoder {
    /// `ticks` is 0 for a key.
    pub fn parse(from: &mut Parser, start: Tick, ticks: u8) -> Option<Self> {
        let mut views = None;
        let mut orders = None;
        let mut events = None;
        let mut changes = None;
        let mut cues = None;
        let mut hash = None;
        let mut plays: Option<Bytes> = None;
        let mut poses: Option<Bytes> = None;
        // The caller has applied the layout already. It has a slot so as not to count as unknown.
        let mut layout: Option<Layout> = None;
        from.record(&mut [
            ("views", &mut views),
            ("orders", &mut orders),
            ("events", &mut events),
            ("changes", &mut changes),
            ("cues", &mut cues),
            ("hash", &mut hash),
            ("plays", &mut plays),
            ("poses", &mut poses),
            ("layout", &mut layout),
        ])?;
        let body = Self {
            start,
            ticks: ticks.min(1)..=ticks,
            views: views?,
            orders: orders?,
            events: events?,
            changes: changes?,
            cues: cues?,
            hash: hash?,
            plays: Decoder::new(plays?.0),
            poses: Decoder::new(poses?.0),
        };
        // Reading can start at a key only because it has a view.
        (ticks > 0 || body.views.front() == Some(&0)).then_some(body)
    }

    /// Sets `met_unknown` if a play has something that this release does not know.
    pub fn next(&mut self, columns: &mut Columns, selection: Selection, met_unknown: &mut bool) -> Option<Moment> {
        let now = self.ticks.next()?;
        let mut moment = Moment {
            tick: self.tick(now),
            changes: due(&mut self.changes, now).collect(),
            hash: self.ticks.is_empty().then_some(self.hash),
            ..Moment::default()
        };
        if selection.plays && now > 0 {
            let order = |row: &[i32]| {
                let (fixed, named) = row.split_first_chunk::<FIXED_FIELDS>().expect("every row has the fixed fields");
                Play { fixed: *fixed, named: columns.inputs.to_known(named.iter().copied()) }.to_order(met_unknown)
            };
            moment.orders = columns.plays.code(&mut self.plays, &[]).map(order).collect();
        }
        for (index, order) in due(&mut self.orders, now) {
            moment.orders.insert(moment.orders.len().min(index.into()), order);
        }
        for event in due(&mut self.events, now) {
            match event {
                AnyEvent::Known(event) => moment.events.push(event),
                AnyEvent::Unknown(event) => moment.unknown_events.push(event),
            }
        }
        if selection.views && self.views.pop_front_if(|at| *at == now).is_some() {
            due(&mut self.cues, now).for_each(|cue| columns.views.follow(cue));
            columns.views.code(&mut self.poses);
            let is_replaced = |next: &u8| *next > now && self.tick(*next) <= selection.views_from;
            if !self.views.front().is_some_and(is_replaced) {
                moment.view = Some(columns.views.view(moment.tick));
            }
        }
        Some(moment)
    }

    fn tick(&self, since_start: u8) -> Tick {
        self.start + Ticks(since_start.into())
    }
}

/// Takes the entries up to this tick off the front of a list.
fn due<T>(list: &mut Timed<T>, now: u8) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || list.pop_front_if(|(at, _)| *at <= now).map(|(_, entry)| entry))
}
