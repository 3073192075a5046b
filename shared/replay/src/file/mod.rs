//! The format, from the outside in: checksummed chunks, which hold packed CBOR, which holds two dense columns.

pub(crate) mod body;
pub(crate) mod chunk;
mod entropy;
#[cfg(test)]
mod foreign;
pub(crate) mod pack;
mod plays;
mod poses;
pub(crate) mod predict;
mod salvage;
mod tape;

use std::sync::Arc;
use std::{fmt, io};

use serde::{Deserialize, Serialize};
use skulk_shared::{EndReason, Event, FloorPlan, Outcome, Results, Seed};

pub use chunk::Bookmark;

/// It changes only when an older reader could not simply skip what is new.
pub const FORMAT_VERSION: u16 = 1;

/// What a replay says of its match before it starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// The version of the rules that it was played under.
    pub rules: u32,
    pub seed: Seed,
    /// In seconds since 1970. A simulated match has none.
    pub started: Option<i64>,
    pub plan: Arc<FloorPlan>,
}

/// The first chunk. The picture reads only the plan out of its level, so the rest is free to change with the rules.
#[derive(Serialize, Deserialize)]
pub(crate) struct Head<L> {
    pub rules: u32,
    pub seed: Seed,
    pub started: Option<i64>,
    pub level: L,
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub outcome: Outcome,
    pub score: u32,
    pub results: Results,
    /// Only a replay from 0.1 has none: that release did not record it.
    #[serde(default)]
    pub reason: Option<EndReason>,
}

impl Verdict {
    pub(crate) fn among(events: &[Event]) -> Option<Self> {
        events.iter().find_map(|event| match *event {
            Event::MatchEnded { outcome, score, results, reason } => Some(Self { outcome, score, results, reason }),
            _ => None,
        })
    }
}

/// The last chunk. A match that was suspended before its end has no verdict.
#[derive(Serialize, Deserialize)]
pub(crate) struct Closing {
    pub verdict: Option<Verdict>,
}

/// How a file ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With its closing mark, and nothing after it.
    Closed,
    /// Too soon: it is still being written, or its server died, or a copy was broken off.
    Cut,
    /// With something that is not a good chunk, which starts at this byte.
    Damaged { at: u64 },
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Closed => write!(f, "the replay is whole"),
            Self::Cut => write!(f, "the replay is cut short"),
            Self::Damaged { at } => write!(f, "the replay is damaged after byte {at}"),
        }
    }
}

/// Why a file gives nothing at all. One that goes bad later has an [`Ending`] instead.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("this is not a Skulk replay")]
    NotAReplay,
    #[error("the replay is in format {0}, and this release reads format {FORMAT_VERSION}: update Skulk")]
    UnknownFormat(u16),
    #[error("{0}, before its match starts")]
    NoStart(Ending),
    #[error("the replay's level cannot be used: {0}")]
    BadLevel(String),
}
