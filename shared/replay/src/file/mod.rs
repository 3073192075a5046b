//! The structure of a file: checksummed chunks, each of which holds one document.

pub(crate) mod body;
pub(crate) mod checkpoint;
pub(crate) mod chunk;
pub(crate) mod closing;
#[cfg(test)]
mod foreign;
pub(crate) mod format;
pub(crate) mod head;
mod views;

use std::{fmt, io};

use self::format::FORMAT_VERSION;

/// How a file ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With its closing mark, and nothing after it.
    Closed,
    /// Too soon: it is still being written, or its server died, or a copy was broken off.
    Cut,
    /// With something that is not a good chunk, which starts at this byte.
    Damaged { at: u64 },
    /// Nobody knows, since a read failed. The file may be sound.
    Unreadable,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Closed => write!(f, "the replay is whole"),
            Self::Cut => write!(f, "the replay is cut short"),
            Self::Damaged { at } => write!(f, "the replay is damaged after byte {at}"),
            Self::Unreadable => write!(f, "the disk failed to give the rest of the replay"),
        }
    }
}

/// Why nothing of a file can be read. A file that goes bad after its start has an [`Ending`] instead.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("this is not a Skulk replay")]
    NotAReplay,
    #[error("the replay is in format {0}, and this release reads formats up to {FORMAT_VERSION}: update Skulk")]
    UnknownFormat(u16),
    #[error("{0}, before its match starts")]
    NoStart(Ending),
    #[error("the replay's level cannot be used: {0}")]
    BadLevel(String),
}
