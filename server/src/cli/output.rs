//! All that a command prints. No control character gets through, whatever a file or a server has put in the text.
//!
//! Results go to standard output. A reader that stops early, as `head` does, ends the command quietly.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;
use skulk_shared::{printable_json, printable_lines};

use super::{Done, Exit, Failure};

pub fn line(text: impl Display) -> Done {
    writeln!(io::stdout(), "{}", printable_lines(&text.to_string())).map_err(unwritten)
}

/// One object on one line.
pub fn json(object: &impl Serialize) -> Done {
    json_lines(std::iter::once(object))
}

/// Many objects, buffered.
pub fn json_lines(objects: impl Iterator<Item = impl Serialize>) -> Done {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let mut json = Vec::new();
    for object in objects {
        json.clear();
        serde_json::to_writer(&mut json, &object)?;
        writeln!(out, "{}", printable_json(str::from_utf8(&json)?)).map_err(unwritten)?;
    }
    out.flush().map_err(unwritten)
}

/// An error, a warning or a note, on standard error. If that cannot be written, the command goes on without it.
pub fn remark(text: impl Display) {
    _ = writeln!(io::stderr(), "{}", printable_lines(&text.to_string()));
}

fn unwritten(error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::silent(Exit::Fine),
        _ => Failure::new(Exit::BadInput, format_args!("cannot write the results: {error}")),
    }
}
