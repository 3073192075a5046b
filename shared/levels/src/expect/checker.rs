//! Holds a match to a scenario's expectations.

use std::collections::BTreeSet;

use serde_json::{Map, Value};
use skulk_shared::{Event, Metres, Tick, View};

use super::{Actor, Expectation, Seconds, Subject};
use crate::Error;

/// An event's decimals are rounded to the rules' steps. This is more than that rounding, and less than a length's step.
const ROUNDING: f64 = 0.000_18;

/// Is shown a match tick by tick, and then says which expectations it did not meet.
#[derive(Debug)]
pub struct Checker {
    tallies: Vec<Tally>,
    /// Everyone who has been on the map.
    cast: BTreeSet<Actor>,
}

#[derive(Debug)]
struct Tally {
    expected: Expectation,
    hits: u32,
    first_hit: Option<Tick>,
    /// When the event first came at the wrong time.
    first_miss: Option<Tick>,
    /// How close the actor came, and when.
    nearest: Option<(Metres, Tick)>,
}

impl Checker {
    pub fn new(expectations: &[Expectation]) -> Self {
        let tally = |expected| Tally { expected, hits: 0, first_hit: None, first_miss: None, nearest: None };
        Self { tallies: expectations.iter().cloned().map(tally).collect(), cast: BTreeSet::new() }
    }

    /// Whether [`Self::view`] is of any use, since a view of the whole world has a cost.
    pub fn needs_views(&self) -> bool {
        self.tallies.iter().any(|tally| matches!(tally.expected.subject, Subject::Near { .. }))
    }

    /// Takes the sim's own events of one tick.
    pub fn events(&mut self, tick: Tick, events: &[Event]) {
        for event in events {
            if let Event::Joined { thief } = event {
                self.cast.insert(Actor::Thief(*thief));
            }
        }
        for tally in &mut self.tallies {
            let Subject::Event { name, fields } = &tally.expected.subject else { continue };
            let alike = events.iter().filter(|event| event.name() == *name && has(&event.to_json(tick), fields));
            for _ in 0..alike.count() {
                tally.count(tick);
            }
        }
    }

    /// Takes a view of the whole world, with true ids.
    pub fn view(&mut self, view: &View) {
        for tally in self.tallies.iter_mut().filter(|tally| tally.expected.when.contains(&view.tick)) {
            let Subject::Near { who, place, within } = tally.expected.subject else { continue };
            let at = match who {
                Actor::Npc(id) => view.npc(id).map(|npc| npc.at),
                Actor::Thief(id) => view.thief(id).map(|thief| thief.motion.at),
            };
            let Some(gap) = at.map(|at| at.distance(place)) else { continue };
            tally.nearest = tally.nearest.into_iter().chain([(gap, view.tick)]).min();
            if gap <= within {
                tally.count(view.tick);
            }
        }
    }

    /// Takes a view of the whole world, to learn which NPCs are in the match. Show it each NPC at least once.
    pub fn meet_npcs(&mut self, view: &View) {
        self.cast.extend(view.npcs.iter().map(|npc| Actor::Npc(npc.id)));
    }

    /// An error for each expectation that is met only because the match, which ended at `end`, never put it to the test.
    pub fn untested(&self, end: Tick) -> Vec<Error> {
        let untested = |expected: &Expectation| {
            let absent = expected.actors().into_iter().find(|actor| !self.cast.contains(actor));
            let absent = absent.map(|actor| expected.untested(format_args!("{actor} was never in the match")));
            absent.or_else(|| expected.missed_by(end))
        };
        self.tallies.iter().filter(|tally| tally.is_met()).filter_map(|tally| untested(&tally.expected)).collect()
    }

    /// An error for each expectation that is not met, which shows its line.
    pub fn failures(&self) -> Vec<Error> {
        self.tallies.iter().filter_map(Tally::failure).collect()
    }
}

impl Tally {
    fn count(&mut self, tick: Tick) {
        if self.expected.when.contains(&tick) {
            self.hits += 1;
            self.first_hit.get_or_insert(tick);
        } else {
            self.first_miss.get_or_insert(tick);
        }
    }

    fn is_met(&self) -> bool {
        self.expected.count.map_or(self.hits > 0, |count| self.hits == count)
    }

    fn failure(&self) -> Option<Error> {
        let Self { expected, hits, .. } = self;
        if self.is_met() {
            return None;
        }
        let found = match (&expected.subject, self.nearest, self.first_hit, self.first_miss) {
            (_, Some((gap, tick)), ..) => format!("the nearest was {:.2} m, at {}", gap.to_f32(), Seconds(tick)),
            (Subject::Near { .. }, ..) => "they were not on the map then".to_owned(),
            (_, _, Some(tick), _) => format!("there were {hits}, the first at {}", Seconds(tick)),
            (_, _, _, Some(tick)) => format!("it came at {}", Seconds(tick)),
            _ => "it never came".to_owned(),
        };
        Some(expected.source.error(expected.span.clone(), format_args!("expected {expected}, but {found}")))
    }
}

fn has(actual: &Map<String, Value>, wanted: &Map<String, Value>) -> bool {
    wanted.iter().all(|(key, wanted)| actual.get(key).is_some_and(|actual| is(actual, wanted)))
}

fn is(actual: &Value, wanted: &Value) -> bool {
    match (actual, wanted) {
        (Value::Object(actual), Value::Object(wanted)) => has(actual, wanted),
        // Whole numbers name a tile, which stands for every position in it.
        (Value::Array(actual), Value::Array(wanted)) if wanted.iter().all(Value::is_i64) => {
            actual.iter().map(|number| number.as_f64().map(f64::floor)).eq(wanted.iter().map(Value::as_f64))
        }
        (Value::Array(actual), Value::Array(wanted)) => {
            actual.len() == wanted.len() && actual.iter().zip(wanted).all(|(actual, wanted)| is(actual, wanted))
        }
        (Value::Number(actual), Value::Number(wanted)) => {
            actual.as_f64().zip(wanted.as_f64()).is_some_and(|(actual, wanted)| (actual - wanted).abs() < ROUNDING)
        }
        _ => actual == wanted,
    }
}
