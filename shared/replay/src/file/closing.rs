//! The last chunk. It is the same in every format, so any unfinished file can be given one.

use skulk_shared::{EndReason, Event, Outcome, Results};

use crate::coding::zip::{Effort, unzip_at_most, zip};
use crate::schema::{Parser, Serializer};

/// The largest closing mark that is read, unpacked. It may be raised, and never lowered.
const MOST_BYTES: usize = 1 << 20;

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

    /// Sets `met_unknown` if it holds something that this release does not know.
    pub fn unpack(payload: &[u8], met_unknown: &mut bool) -> Option<Self> {
        let mut verdict: Option<Option<Verdict>> = None;
        let document = unzip_at_most(payload, MOST_BYTES)?;
        let mut parser = Parser::new(&document);
        parser.record(&mut [("verdict", &mut verdict)])?;
        *met_unknown |= parser.met_unknown;
        Some(Self { verdict: verdict.flatten() })
    }
}
