//! The text of a level file.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::Error;

/// The size of the largest level file.
pub const FILE_BYTES: usize = 8 << 20;

#[derive(Debug)]
pub(crate) struct Source {
    pub path: PathBuf,
    /// With no byte-order mark, and plain line ends.
    pub text: String,
}

impl Source {
    pub fn new(path: &Path, text: &str) -> Result<Self, Error> {
        if text.len() > FILE_BYTES {
            return Err(Error::new(too_large()).in_file(path));
        }
        Ok(Self {
            path: path.to_owned(),
            text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"),
        })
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
                let (text, at) = (String::from_utf8_lossy(&bytes), error.valid_up_to());
                let error = Error::new("the file is not UTF-8 text").help("save it again, with the encoding UTF-8");
                // UTF-16, or no text at all, has no line that is worth showing.
                Err(if bytes.contains(&0) { error } else { error.pointing(&text, at..at + 1) }.in_file(path))
            }
        }
    }

    pub fn error(&self, span: Range<usize>, cause: impl Display) -> Error {
        Error::new(cause).in_file(&self.path).pointing(&self.text, span)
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
