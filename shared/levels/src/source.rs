//! The text of a level file.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::Error;

/// The size of the largest level file.
pub const FILE_BYTES: usize = 8 << 20;

#[derive(Debug)]
pub(crate) struct Source {
    pub path: PathBuf,
    /// With no byte-order mark, and plain line ends.
    pub text: String,
    /// Found at the first error, so that each further one takes no time.
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(path: &Path, text: &str) -> Result<Self, Error> {
        if text.len() > FILE_BYTES {
            return Err(Error::new(too_large()).in_file(path));
        }
        Ok(Self::verbatim(path, text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")))
    }

    fn verbatim(path: &Path, text: String) -> Self {
        Self { path: path.to_owned(), text, line_starts: OnceLock::new() }
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        let bytes =
            read_bounded(path).map_err(|why| Error::new(format!("cannot read the file: {why}")).in_file(path))?;
        match str::from_utf8(&bytes) {
            Ok(text) => Self::new(path, text),
            Err(_) if path.extension().is_some_and(|extension| extension == "skulk") => {
                let error = Error::new("this is a replay, and not a level").in_file(path);
                Err(error.help("`skulk watch` shows it, and a scenario's `inputs` plays it again"))
            }
            Err(error) => {
                let at = error.valid_up_to();
                let source = Self::verbatim(path, String::from_utf8_lossy(&bytes).into_owned());
                let error = Error::new("the file is not UTF-8 text").help("save it again, with the encoding UTF-8");
                // UTF-16, or no text at all, has no line that is worth showing.
                Err(if bytes.contains(&0) { error.in_file(path) } else { error.pointing(&source, at..at + 1) })
            }
        }
    }

    pub fn error(&self, span: Range<usize>, cause: impl Display) -> Error {
        Error::new(cause).pointing(self, span)
    }

    /// The line that a byte is on, counted from 1.
    pub fn line_of(&self, at: usize) -> usize {
        self.line_starts().partition_point(|start| *start as usize <= at)
    }

    /// The bytes of a line, without its end.
    pub fn line(&self, number: usize) -> Range<usize> {
        let start_of = |index| self.line_starts().get(index).map(|start: &u32| *start as usize);
        let start = start_of(number.saturating_sub(1)).unwrap_or(self.text.len());
        start..start_of(number.max(1)).map_or(self.text.len(), |next| next - 1)
    }

    fn line_starts(&self) -> &[u32] {
        let after_each_end = self.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        self.line_starts.get_or_init(|| [0].into_iter().chain(after_each_end).collect())
    }
}

/// Reads a file, or gives up once it is past the limit.
fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > FILE_BYTES { Err(io::Error::other(too_large())) } else { Ok(bytes) }
}

fn too_large() -> String {
    format!("the file is larger than the limit of {} MiB", FILE_BYTES >> 20)
}
