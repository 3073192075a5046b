//! Results, on standard output. A reader that stops early, as `head` does, ends the command quietly.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

use super::{Done, Exit, Failure};

pub fn line(text: impl Display) -> Done {
    writeln!(io::stdout(), "{text}").map_err(unwritten)
}

/// One object on one line.
pub fn json(object: &impl Serialize) -> Done {
    line(serde_json::to_string(object)?)
}

fn unwritten(error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::silent(Exit::Fine),
        _ => Failure::new(Exit::BadInput, format_args!("cannot write the results: {error}")),
    }
}
