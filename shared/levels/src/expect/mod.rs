//! What a scenario expects, and how to say so.

mod checker;
pub(crate) mod schema;
mod step;
mod vacuity;

use std::fmt::{self, Display};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use serde_json::{Map, Value};
use skulk_shared::{Metres, NpcId, Point, ThiefId, Tick};

pub use self::checker::Checker;
pub use self::step::ScriptStep;
use crate::Error;
use crate::source::Source;

/// Nothing happens before this.
pub(crate) const FIRST_TICK: Tick = Tick(1);

/// One `[[expect]]`.
#[derive(Clone, Debug)]
pub struct Expectation {
    pub(crate) subject: Subject,
    pub(crate) when: RangeInclusive<Tick>,
    /// With none, at least one.
    pub(crate) count: Option<u32>,
    pub(crate) source: Arc<Source>,
    pub(crate) span: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) enum Subject {
    Event { name: &'static str, fields: Map<String, Value> },
    Near { who: Actor, place: Point, within: Metres },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Actor {
    Npc(NpcId),
    Thief(ThiefId),
}

impl Expectation {
    /// The name and the fields of an event that must happen for this to be met, if there is one.
    pub fn required_event(&self) -> Option<(&'static str, &Map<String, Value>)> {
        match &self.subject {
            Subject::Event { name, fields } if self.count != Some(0) => Some((name, fields)),
            _ => None,
        }
    }

    /// Everyone whom it names.
    fn actors(&self) -> Vec<Actor> {
        let (name, fields) = match &self.subject {
            Subject::Near { who, .. } => return vec![*who],
            Subject::Event { name, fields } => (name, fields),
        };
        let mut actors = Vec::new();
        for (key, value) in fields {
            let ids = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter();
            let ids = ids.filter_map(Value::as_u64);
            if schema::names_npcs(name, key) {
                actors.extend(ids.map(|id| Actor::Npc(NpcId(id as u16))));
            } else if matches!(key.as_str(), "thief" | "by") {
                actors.extend(ids.map(|id| Actor::Thief(ThiefId(id as u8))));
            }
        }
        actors
    }

    /// An error which says that it could not have failed, and why.
    fn untested(&self, why: impl Display) -> Error {
        self.source.error(self.span.clone(), format_args!("expecting {self} tests nothing: {why}"))
    }
}

impl Display for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Npc(id) => write!(f, "NPC {id}"),
            Self::Thief(id) => write!(f, "thief {id}"),
        }
    }
}

impl Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.subject, self.count) {
            (Subject::Event { name, fields }, count) => {
                match count {
                    None => write!(f, "`{name}`")?,
                    Some(0) => write!(f, "no `{name}`")?,
                    Some(count) => write!(f, "{count} of `{name}`")?,
                }
                for (index, (key, value)) in fields.iter().enumerate() {
                    write!(f, "{} {key} = {value}", if index == 0 { " with" } else { "," })?;
                }
            }
            (Subject::Near { who, place, within }, count) => {
                let never = if count.is_some() { " never" } else { "" };
                write!(f, "{who}{never} within {:.2} m of {:?}", within.to_f32(), place.to_f32())?;
            }
        }
        if *self.when.start() > Tick::START {
            write!(f, " after {}", Seconds(*self.when.start()))?;
        }
        if *self.when.end() < Tick::NEVER {
            write!(f, " before {}", Seconds(*self.when.end()))?;
        }
        Ok(())
    }
}

struct Seconds(Tick);

impl Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2} s", self.0.to_f32())
    }
}
