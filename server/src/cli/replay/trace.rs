//! `replay events` and `replay trace`: a whole match, as lines of JSON.

use std::path::Path;

use skulk_shared::Ticks;
use skulk_tools::rerun::ExactMoments;
use skulk_tools::trace;

use super::{done_with, open};
use crate::cli::files::shown;
use crate::cli::{Done, output};

pub fn events(path: &Path) -> Done {
    let mut replay = open(path)?.without_plays().without_views();
    output::json_lines(replay.by_ref().flat_map(|moment| moment.events_as_json().collect::<Vec<_>>()))?;
    done_with(path, replay);
    Ok(())
}

pub fn run(path: &Path, every: Ticks) -> Done {
    let mut moments = ExactMoments::new(open(path)?, every);
    if !moments.is_exact() {
        output::remark(format_args!("note: {} is from other rules, so these are its picture's samples", shown(path)));
    }
    output::json_lines(trace::lines(&mut moments, every))?;
    if let Some(tick) = moments.diverged() {
        output::remark(format_args!(
            "warning: {} does not verify; from tick {tick} on, these are its picture's samples",
            shown(path)
        ));
    }
    done_with(path, moments.into_replay());
    Ok(())
}
