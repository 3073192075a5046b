//! All that the game writes to standard error. File names and values in it cannot steer the terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use bevy::log::tracing_subscriber::{self, EnvFilter};
use skulk_host::ops::log::{Form, Log, QuotedFields};
use skulk_shared::printable_lines;

/// `RUST_LOG` adds to it. The graphics and window libraries warn of much that players cannot act on.
const USUAL_FILTER: &str = "warn,wgpu=off,wgpu_hal=off,winit=error,bevy_shader=error";

static LOG: OnceLock<Log> = OnceLock::new();

/// The log also has the lines of the player's own server.
pub fn start_log() -> io::Result<()> {
    let log = Log::new(Form::Plain)?;
    let log = LOG.get_or_init(|| log);
    let wanted = std::env::var(EnvFilter::DEFAULT_ENV).unwrap_or_default();
    let subscriber = tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::builder().parse_lossy(format!("{USUAL_FILTER},{}", wanted.trim())))
        .with_writer(|| log.clone());
    let subscriber = if io::stderr().is_terminal() { subscriber } else { subscriber.with_ansi(false) };
    subscriber.fmt_fields(QuotedFields).init();
    Ok(())
}

/// Waits a short while for the log to be written.
pub fn flush_log() {
    if let Some(log) = LOG.get() {
        log.settle();
    }
}

pub fn print_error(message: &str) {
    let message = printable_lines(message.trim_start_matches("error: ").trim_end());
    // The exit status tells of the failure even when nobody reads this.
    _ = writeln!(io::stderr(), "error: {message}");
}
