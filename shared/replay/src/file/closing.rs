//! The last chunk. It is the same in every format, so any unfinished file can be given one.

use skulk_shared::{EndReason, Event, Outcome, Results};

use crate::coding::zip::{Effort, unzip, zip};
use crate::schema::{Parser, Serializer};

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub outcome: Outcome,
    pub score: u32,
    pub results: Results,
    /// Only a replay from 0.1 has none: that release did not record it.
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

pub(crate) struct Closing {
    /// A match that was suspended before its end has none.
    pub verdict: Option<Verdict>,
}

impl Closing {
    pub fn pack(&self) -> Vec<u8> {
        zip(&Serializer::document(&[("verdict", &self.verdict)]), Effort::Thorough)
    }

    pub fn unpack(payload: &[u8]) -> Option<Self> {
        let mut verdict: Option<Option<Verdict>> = None;
        Parser::new(&unzip(payload)?).record(&mut [("verdict", &mut verdict)])?;
        Some(Self { verdict: verdict.flatten() })
    }
}
