//! `replay explain`: the story of all that cost a match or its rank.

use std::path::Path;

use skulk_replay::{Clock, Summary};
use skulk_shared::printable;

use super::info::how_it_ended;
use super::{open, warn_unless_whole};
use crate::cli::{Done, output};

pub fn run(path: &Path) -> Done {
    let Summary { header, length, result, reason, ending, names, story, .. } = Summary::of(open(path)?);
    warn_unless_whole(path, ending, length);
    let names = names.exact();
    let end = result.map_or("unfinished", |(outcome, ..)| how_it_ended(outcome, reason));
    output::line(format_args!(
        "{}, seed {}: {end} after {}",
        printable(&header.plan.name),
        header.seed,
        Clock(length)
    ))?;
    if story.incidents().is_empty() {
        return output::line("\nThere was no alarm, capture or bust.");
    }
    story.incidents().iter().try_for_each(|incident| {
        let lines = incident.lines(&names).into_iter().map(|(tick, line)| format!("\n{:>9}  {line}", Clock(tick)));
        output::line(format_args!("\n{}  {}{}", Clock(incident.tick), incident.title(&names), String::from_iter(lines)))
    })
}
