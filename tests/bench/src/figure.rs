//! Taking figures and printing them.

use std::fmt::Display;
use std::time::Duration;

use cpu_time::ThreadTime;
use serde::Serialize;

/// Lower is better.
#[derive(Serialize)]
pub struct Figure {
    name: String,
    unit: &'static str,
    ours: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    peer: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    peer_name: Option<&'static str>,
}

impl Figure {
    pub fn new(name: impl Display, unit: &'static str, ours: f64) -> Self {
        Self { name: name.to_string(), unit, ours, peer: None, peer_name: None }
    }

    pub fn beside(self, peer_name: &'static str, peer: f64) -> Self {
        Self { peer: Some(peer), peer_name: Some(peer_name), ..self }
    }
}

pub struct Report {
    json: bool,
    brief: bool,
    failed: bool,
}

impl Report {
    pub fn new(json: bool, brief: bool) -> Self {
        Self { json, brief, failed: false }
    }

    /// How much work to do.
    pub fn size<T>(&self, full: T, brief: T) -> T {
        if self.brief { brief } else { full }
    }

    pub fn add(&self, figure: Figure) {
        if self.json {
            return println!("{}", serde_json::json!(figure));
        }
        let Figure { name, unit, ours, peer, peer_name } = figure;
        let beside = peer.zip(peer_name).map(|(peer, name)| format!("   {name}: {peer:.3}"));
        println!("{name:<56} {ours:>10.3} {unit}{}", beside.unwrap_or_default());
    }

    /// A wrong result. No time is ever one.
    pub fn fail(&mut self, why: impl Display) {
        eprintln!("failed: {why}");
        self.failed = true;
    }

    pub fn has_failed(&self) -> bool {
        self.failed
    }
}

/// The CPU time that some work takes on this thread, which a busy machine disturbs far less than the clock.
pub fn cpu_time(work: impl FnOnce()) -> Duration {
    let start = ThreadTime::now();
    work();
    start.elapsed()
}

/// The least CPU time of several runs.
pub fn best_of(runs: usize, mut work: impl FnMut()) -> Duration {
    (0..runs).map(|_| cpu_time(&mut work)).min().unwrap_or_default()
}

/// Microseconds for each of `count` things.
pub fn micros_each(time: Duration, count: usize) -> f64 {
    time.as_secs_f64() * 1e6 / count as f64
}
