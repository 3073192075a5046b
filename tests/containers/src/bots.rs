//! Bots that play from outside the server's container, through its published port.

use std::process::Command;

use serde_json::Value;

use crate::{Image, attempt, docker};

/// They leave by themselves after this long, should the test be killed.
const SECONDS: &str = "600";

pub struct Bots {
    container: String,
}

impl Bots {
    pub fn join(image: &Image, invite: &str, count: u64) -> Self {
        let run = ["run", "--pull=never", "--detach", "--network=host", "--no-healthcheck", image.name()];
        let bots = ["bots", invite, "--count", &count.to_string(), "--seconds", SECONDS, "--json"];
        Self { container: docker(&[&run[..], &bots].concat()) }
    }

    /// Gives their totals.
    pub fn leave(self) -> Value {
        docker(&["stop", &self.container]);
        serde_json::from_str(&docker(&["logs", &self.container])).expect("the bots print their totals")
    }
}

impl Drop for Bots {
    fn drop(&mut self) {
        _ = attempt(Command::new("docker").args(["rm", "--force", "--volumes", &self.container]));
    }
}
