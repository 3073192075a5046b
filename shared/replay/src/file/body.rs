//! What one chunk holds: up to a second of both tracks, or for a key, no time at all and the whole picture.

use std::collections::VecDeque;
use std::io;

use serde::{Deserialize, Serialize};
use skulk_shared::{Change, Event, Order, StateHash, Tick, Ticks, View};

use super::entropy::{Decoder, Encoder};
use super::pack::from_cbor;
use super::plays::{MOST_PLAYS, Plays};
use super::poses::{Cast, Cue};
use super::salvage::salvage;
use crate::{Moment, UnknownEvent};

/// Each entry opens with its tick, counted from the start of the chunk.
pub(super) type Timed<T> = VecDeque<(u8, T)>;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ChunkBody {
    /// The ticks that have a view.
    views: VecDeque<u8>,
    /// All but the plays, each with its index among its tick's orders.
    orders: Timed<(u16, Order)>,
    events: Timed<Event>,
    changes: Timed<Change>,
    cues: Timed<Cue>,
    /// After the last tick.
    hash: StateHash,
    #[serde(with = "bytes")]
    plays: Vec<u8>,
    #[serde(with = "bytes")]
    poses: Vec<u8>,
    #[serde(skip)]
    unknown: Timed<UnknownEvent>,
}

impl ChunkBody {
    /// A chunk from a later release takes the slow way, which leaves out what this one cannot read.
    pub fn parse(cbor: &[u8]) -> io::Result<Self> {
        from_cbor(cbor).or_else(|_| {
            let mut chunk = from_cbor(cbor)?;
            let unknown = salvage(&mut chunk);
            Ok(Self { unknown, ..chunk.deserialized().map_err(io::Error::other)? })
        })
    }

    /// As a key must.
    pub fn opens_with_a_view(&self) -> bool {
        self.views.front() == Some(&0)
    }
}

/// What the columns have learnt since the last key.
#[derive(Default)]
pub(crate) struct Memory {
    plays: Box<Plays>,
    cast: Cast,
}

/// A body as it is being written.
#[derive(Default)]
pub(crate) struct Draft {
    pub ticks: u8,
    body: ChunkBody,
    plays: Encoder,
    poses: Encoder,
}

impl Draft {
    /// Starts the next tick.
    pub fn step(&mut self, memory: &mut Memory, orders: &[Order], events: &[Event]) {
        self.ticks += 1;
        let mut plays = Vec::with_capacity(orders.len());
        for (index, order) in (0..=u16::MAX).zip(orders) {
            match order {
                Order::Play { thief, input } if plays.len() < MOST_PLAYS => plays.push((*thief, *input)),
                _ => self.body.orders.push_back((self.ticks, (index, order.clone()))),
            }
        }
        memory.plays.code(&mut self.plays, &mut plays);
        self.body.events.extend(events.iter().map(|event| (self.ticks, event.clone())));
    }

    pub fn change(&mut self, changes: impl Iterator<Item = Change>) {
        self.body.changes.extend(changes.map(|change| (self.ticks, change)));
    }

    pub fn show(&mut self, memory: &mut Memory, view: &View) {
        self.body.views.push_back(self.ticks);
        memory.cast.observe(view, |cue| self.body.cues.push_back((self.ticks, cue)));
        memory.cast.code(&mut self.poses);
    }

    pub fn finish(self, hash: StateHash) -> ChunkBody {
        ChunkBody { hash, plays: self.plays.finish(), poses: self.poses.finish(), ..self.body }
    }
}

/// Which of the two columns to decode. Once one is left out, it makes no sense until the next key.
#[derive(Clone, Copy)]
pub(crate) struct Columns {
    pub plays: bool,
    pub poses: bool,
    /// A view that another replaces by this tick is decoded, but not given.
    pub bound_for: Tick,
}

/// A body as it is being read, a tick at a time.
pub(crate) struct BodyDecoder {
    start: Tick,
    ticks: std::ops::RangeInclusive<u8>,
    body: ChunkBody,
    plays: Decoder,
    poses: Decoder,
}

impl BodyDecoder {
    pub fn new(mut body: ChunkBody, start: Tick, ticks: u8) -> Self {
        let [plays, poses] = [&mut body.plays, &mut body.poses].map(|it| Decoder::new(std::mem::take(it)));
        Self { start, ticks: ticks.min(1)..=ticks, body, plays, poses }
    }

    pub fn next(&mut self, memory: &mut Memory, columns: Columns) -> Option<Moment> {
        let now = self.ticks.next()?;
        let body = &mut self.body;
        let tick = self.start + Ticks(now.into());

        let mut plays = Vec::new();
        if columns.plays && now > 0 {
            memory.plays.code(&mut self.plays, &mut plays);
        }
        let mut orders: Vec<_> = plays.into_iter().map(|(thief, input)| Order::Play { thief, input }).collect();
        for (index, order) in due(&mut body.orders, now) {
            orders.insert(orders.len().min(index.into()), order);
        }

        let mut view = None;
        if columns.poses && body.views.pop_front_if(|at| *at == now).is_some() {
            due(&mut body.cues, now).for_each(|cue| memory.cast.follow(cue));
            memory.cast.code(&mut self.poses);
            let is_replaced = |next: &u8| *next > now && self.start + Ticks((*next).into()) <= columns.bound_for;
            view = (!body.views.front().is_some_and(is_replaced)).then(|| memory.cast.view(tick));
        }
        Some(Moment {
            tick,
            orders,
            events: due(&mut body.events, now).collect(),
            unknown_events: due(&mut body.unknown, now).collect(),
            changes: due(&mut body.changes, now).collect(),
            view,
            hash: self.ticks.is_empty().then_some(body.hash),
        })
    }
}

fn due<T>(list: &mut Timed<T>, now: u8) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || list.pop_front_if(|(at, _)| *at <= now).map(|(_, entry)| entry))
}

/// A CBOR byte string, where serde would write a list of numbers.
mod bytes {
    use ciborium::Value;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(bytes)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
        Value::deserialize(from)?.into_bytes().map_err(|_| D::Error::custom("a column must be a byte string"))
    }
}
