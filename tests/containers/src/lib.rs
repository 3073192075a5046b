//! The server as a host runs it, from `docker/compose.yaml`, for tests. It is reached only through 127.0.0.1.
//!
//! `scripts/test` builds the image, and names it in `SKULK_TEST_IMAGE`.

mod bots;
mod image;
mod server;

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub use bots::Bots;
pub use image::Image;
pub use server::Server;

/// Long enough for a machine that is busy with other work.
const PATIENCE: Duration = Duration::from_secs(90);

/// Runs `docker`, which must succeed, and gives what it printed.
#[track_caller]
pub fn docker(arguments: &[&str]) -> String {
    printed(Command::new("docker").args(arguments))
}

/// Asks until there is an answer.
#[track_caller]
pub fn eventually<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(start.elapsed() < PATIENCE, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(400));
    }
}

/// What a command printed, or else how it failed.
fn attempt(command: &mut Command) -> Result<String, String> {
    let output = command.stdin(Stdio::null()).output().map_err(|error| format!("{command:?}: {error}"))?;
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).trim().to_owned());
    if output.status.success() { Ok(out) } else { Err(format!("{command:?}: {}\n{out}\n{err}", output.status)) }
}

#[track_caller]
fn printed(command: &mut Command) -> String {
    match attempt(command) {
        Ok(out) => out,
        Err(failure) => panic!("{failure}"),
    }
}
