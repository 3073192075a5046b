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

/// Many objects, buffered.
pub fn json_lines(mut objects: impl Iterator<Item = impl Serialize>) -> Done {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let write = |object| serde_json::to_writer(&mut out, &object).map_err(io::Error::from).and_then(|()| writeln!(out));
    objects.try_for_each(write).and_then(|()| out.flush()).map_err(unwritten)
}

fn unwritten(error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::silent(Exit::Fine),
        _ => Failure::new(Exit::BadInput, format_args!("cannot write the results: {error}")),
    }
}
