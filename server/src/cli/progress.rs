//! Long work: on all cores, with its results in order, and a progress bar when standard error is a terminal.

use std::collections::BTreeMap;
use std::sync::mpsc;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::iter::{ParallelBridge, ParallelIterator};

use super::Done;

pub fn bar(length: u64, noun: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left").expect("the template is good");
    ProgressBar::new(length).with_style(style).with_message(noun).with_finish(ProgressFinish::AndClear)
}

/// Does `work` on each job, and hands each result to `then` as soon as those before it have been.
pub fn in_order<Job: Send, Out: Send>(
    bar: &ProgressBar,
    jobs: impl Iterator<Item = Job> + Send,
    work: impl Fn(Job) -> Out + Send + Sync,
    mut then: impl FnMut(Out) -> Done,
) -> Done {
    // Bounded, so that workers wait for a slow consumer; they stop when it does.
    let (finished, results) = mpsc::sync_channel(rayon::current_num_threads());
    std::thread::scope(|scope| {
        scope
            .spawn(move || jobs.enumerate().par_bridge().try_for_each(|(at, job)| finished.send((at, work(job))).ok()));
        let mut early = BTreeMap::new();
        let mut next = 0;
        for (at, result) in results {
            bar.inc(1);
            early.insert(at, result);
            while let Some(result) = early.remove(&next) {
                bar.suspend(|| then(result))?;
                next += 1;
            }
        }
        bar.finish_and_clear();
        Ok(())
    })
}
