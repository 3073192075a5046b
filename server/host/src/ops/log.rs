//! The log, on standard error. Nothing waits for it, and no text in it can pass for another field or line.

use std::fmt;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use skulk_shared::{log_value, printable, printable_json};
use tracing::field::{Field, Visit};
use tracing_subscriber::field::RecordFields;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::FormatFields;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::prelude::*;

/// How many lines may wait for a slow reader. Any more are dropped, and counted.
const BACKLOG: usize = 4096;
/// How long a flush waits for a reader that takes nothing.
const FLUSH_TIME: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub enum Form {
    Plain,
    Json,
}

enum Entry {
    Line(String),
    Flush(mpsc::Sender<()>),
}

/// The queue of the thread that writes the log.
#[derive(Clone)]
pub struct Log {
    form: Form,
    entries: SyncSender<Entry>,
    dropped: Arc<AtomicU64>,
}

impl Log {
    /// Starts the thread.
    pub fn new(form: Form) -> io::Result<Self> {
        let (entries, queue) = mpsc::sync_channel(BACKLOG);
        let log = Self { form, entries, dropped: Arc::default() };
        let dropped = log.dropped.clone();
        std::thread::Builder::new().name("skulk-log".into()).spawn(move || write_out(queue, &dropped))?;
        Ok(log)
    }

    /// From now on `tracing` and panics go to this log.
    pub fn install(&self, filter: Targets) {
        let writer = self.clone();
        let lines = tracing_subscriber::fmt::layer().with_writer(move || writer.clone()).with_target(false);
        let subscriber = tracing_subscriber::registry().with(filter);
        match self.form {
            Form::Plain => subscriber.with(lines.with_ansi(io::stderr().is_terminal()).fmt_fields(QuotedFields)).init(),
            Form::Json => subscriber.with(lines.json().flatten_event(true)).init(),
        }
        std::panic::set_hook(Box::new(|panic| {
            let at = panic.location().map(tracing::field::display);
            let cause = panic.payload_as_str();
            tracing::error!(at, cause, "a thread panicked");
        }));
    }

    /// Waits a short while for all that has been logged to be written.
    pub fn settle(&self) {
        let (done, written) = mpsc::channel();
        if self.entries.try_send(Entry::Flush(done)).is_ok() {
            _ = written.recv_timeout(FLUSH_TIME);
        }
    }
}

/// Each write is one whole line.
impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let line = String::from_utf8_lossy(bytes);
        let line = match self.form {
            Form::Plain => line.into_owned(),
            Form::Json => printable_json(&line).into_owned(),
        };
        if self.entries.try_send(Entry::Line(line)).is_err() {
            self.dropped.fetch_add(1, Ordering::Relaxed);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_out(queue: Receiver<Entry>, dropped: &AtomicU64) {
    for entry in queue {
        match entry {
            Entry::Line(line) if io::stderr().write_all(line.as_bytes()).is_err() => {
                dropped.fetch_add(1, Ordering::Relaxed);
            }
            Entry::Line(_) => match dropped.swap(0, Ordering::Relaxed) {
                0 => {}
                lines => tracing::warn!(lines, "the log could not be written for a while, and lacks some lines"),
            },
            Entry::Flush(done) => _ = done.send(()),
        }
    }
}

/// The plain form's fields: the message, and then `key=value` with the value quoted where it must be.
pub struct QuotedFields;

impl<'writer> FormatFields<'writer> for QuotedFields {
    fn format_fields<R: RecordFields>(&self, mut writer: Writer<'writer>, fields: R) -> fmt::Result {
        let mut words = Words::default();
        fields.record(&mut words);
        writer.write_str(&words.0.join(" "))
    }
}

#[derive(Default)]
struct Words(Vec<String>);

/// A line from a library that uses the `log` crate carries its source file and line as fields.
fn is_bookkeeping(field: &Field) -> bool {
    field.name().starts_with("log.")
}

impl Visit for Words {
    fn record_str(&mut self, field: &Field, value: &str) {
        if !is_bookkeeping(field) {
            self.0.push(format!("{field}={value:?}"));
        }
    }

    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        if is_bookkeeping(field) {
            return;
        }
        let value = format!("{value:?}");
        self.0.push(if field.name() == "message" {
            printable(&value)
        } else {
            format!("{field}={}", log_value(&value))
        });
    }
}
