//! What a scenario expects, and how to say so.

mod checker;
pub(crate) mod schema;

use std::fmt::{self, Display};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use serde_json::{Map, Value};
use skulk_shared::{Metres, NpcId, Point, ThiefId, Tick};

pub use self::checker::Checker;
use crate::source::Source;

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

#[derive(Clone, Copy, Debug)]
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
                match who {
                    Actor::Npc(id) => write!(f, "NPC {id}")?,
                    Actor::Thief(id) => write!(f, "thief {id}")?,
                }
                let never = if count.is_some() { " never" } else { "" };
                write!(f, "{never} within {:.2} m of {:?}", within.to_f32(), place.to_f32())?;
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
