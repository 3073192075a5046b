//! A step of a script, with where it was written and what should come of it.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use skulk_shared::Step;

use crate::Error;
use crate::source::Source;

/// One `[[do]]`.
#[derive(Clone, Debug)]
pub struct ScriptStep {
    pub step: Step,
    /// The scenario tests that the step is impossible.
    pub fails: bool,
    pub(crate) source: Arc<Source>,
    pub(crate) span: Range<usize>,
}

impl ScriptStep {
    /// An error that shows the step's line, and goes on from its name with `complaint`.
    pub fn error(&self, complaint: impl Display) -> Error {
        let Step { thief, act, target, .. } = self.step;
        self.source.error(self.span.clone(), format_args!("thief {thief}'s step `{act} = {target}` {complaint}"))
    }

    /// For a step that was impossible, and should not have been.
    pub fn impossible(&self, obstacle: impl Display) -> Error {
        self.error(format_args!("is impossible: {obstacle}")).help("if that is what it tests, give it `fails = true`")
    }
}
