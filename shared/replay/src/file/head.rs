//! The first chunk: which match this is.

use std::sync::Arc;

use skulk_shared::{FloorPlan, Level, Seed};

use super::Error;
use super::format::Format;
use crate::coding::zip::{Effort, unzip, zip};
use crate::schema::figures::Figures;
use crate::schema::{Load, Parser, Serializer};

/// What a replay says of its match before it starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// The number of the file's format.
    pub format: u16,
    /// The version of the rules that it was played under.
    pub rules: u32,
    pub seed: Seed,
    /// In seconds since 1970. A simulated match has none.
    pub started: Option<i64>,
    /// Its figures are clamped to today's ranges.
    pub plan: Arc<FloorPlan>,
}

/// The head's document. The picture needs only the plan, so the rest of the level is read on request.
pub(crate) struct Head(Vec<u8>);

impl Head {
    pub fn pack(rules: u32, seed: Seed, started: Option<i64>, level: &Level) -> Vec<u8> {
        let document =
            Serializer::document(&[("rules", &rules), ("seed", &seed), ("started", &started), ("level", level)]);
        zip(&document, Effort::Thorough)
    }

    pub fn unpack(payload: &[u8]) -> Result<Self, Error> {
        unzip(payload).map(Self).ok_or_else(unreadable)
    }

    pub fn header(&self, format: Format) -> Result<Header, Error> {
        let Fields { rules, seed, started, level } = Fields::load(&mut Parser::new(&self.0)).ok_or_else(unreadable)?;
        let PlanOnly(mut plan) = level;
        plan.tuning.clamp_to_ranges();
        Ok(Header { format: format as u16, rules, seed, started, plan: plan.into() })
    }

    /// The level, made fit for today's sim.
    pub fn level(&self) -> Result<Level, Error> {
        let mut level = Fields::<Level>::load(&mut Parser::new(&self.0)).ok_or_else(unreadable)?.level;
        Arc::make_mut(&mut level.plan).tuning.clamp_to_ranges();
        level.kinds.iter_mut().for_each(|kind| kind.traits.clamp_to_ranges());
        level.check().map_err(|flaw| Error::BadLevel(flaw.to_string()))?;
        Ok(level)
    }

    pub fn has_unknown(&self) -> bool {
        let mut parser = Parser::new(&self.0);
        Fields::<Level>::load(&mut parser);
        parser.met_unknown
    }
}

struct Fields<L> {
    rules: u32,
    seed: Seed,
    started: Option<i64>,
    level: L,
}

impl<L: Load> Load for Fields<L> {
    fn load(from: &mut Parser) -> Option<Self> {
        let mut rules = None;
        let mut seed = None;
        let mut started: Option<Option<i64>> = None;
        let mut level = None;
        from.record(&mut [
            ("rules", &mut rules),
            ("seed", &mut seed),
            ("started", &mut started),
            ("level", &mut level),
        ])?;
        Some(Self { rules: rules?, seed: seed?, started: started.flatten(), level: level? })
    }
}

struct PlanOnly(FloorPlan);

impl Load for PlanOnly {
    fn load(from: &mut Parser) -> Option<Self> {
        let mut plan = None;
        from.record(&mut [("plan", &mut plan)])?;
        plan.map(Self)
    }
}

fn unreadable() -> Error {
    Error::BadLevel("a part of it is missing, malformed or too large".to_owned())
}
