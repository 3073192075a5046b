//! `replay diff`: the first tick at which two replays part.

use std::path::Path;

use serde_json::json;
use skulk_replay::{Clock, Difference, Divergence};
use skulk_tools::rerun;

use super::{done_with, open};
use crate::cli::{Done, Exit, Failure, output};

pub fn run(a: &Path, b: &Path, json: bool) -> Done {
    let mut left = open(a)?;
    let mut right = open(b)?;
    let setting = Difference::in_setting(&left, &right);
    let mut divergence = Divergence::of(&mut left, &mut right);
    done_with(a, left);
    done_with(b, right);

    if let Some(exact) = rerun::exact_difference(open(a)?, open(b)?, &divergence) {
        divergence.picture = Some(exact);
    }

    let differences: Vec<_> = setting.iter().map(|it| ("setting", it)).chain(divergence.in_order()).collect();
    let Some(tick) = differences.first().map(|(_, first)| first.tick) else {
        return if json { Ok(()) } else { output::line("The replays hold the same match.") };
    };
    if !json {
        output::line(format_args!("The replays part at tick {tick} ({}).", Clock(tick)))?;
    }
    for (what, difference) in differences {
        if json {
            let Difference { tick, actor, field, a, b } = difference;
            output::json(&json!({ "in": what, "tick": tick, "actor": actor, "field": field, "a": a, "b": b }))?;
        } else {
            output::line(format_args!("  first {what}: {difference}"))?;
        }
    }
    Err(Failure::silent(Exit::CheckFailed))
}
