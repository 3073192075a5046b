//! Changing the end of a replay on disk, to go on with its match or to close it. Nothing good in it is ever lost.

use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use skulk_disk::{Access, Disk, File};
use skulk_replay::{Bookmark, Ending, Reader};
use skulk_room::game::{Game, ResumeError};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Replay(#[from] skulk_replay::Error),
    #[error("the replay is damaged, and is kept as it was found")]
    Damaged,
    #[error(transparent)]
    Unresumable(ResumeError),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Replay(error.into())
    }
}

impl From<ResumeError> for Error {
    fn from(error: ResumeError) -> Self {
        match error {
            ResumeError::Unreadable(error) => Self::Replay(error),
            error => Self::Unresumable(error),
        }
    }
}

impl Error {
    /// The disk is at fault and not the file, so a later try may work.
    pub fn may_pass(&self) -> bool {
        matches!(self, Self::Replay(skulk_replay::Error::Io(error)) if error.kind() != io::ErrorKind::NotFound)
    }
}

pub fn open(disk: &Disk, path: &Path) -> Result<Reader<BufReader<Box<dyn File>>>, Error> {
    Ok(Reader::new(BufReader::new(disk.open(path, Access::Read)?))?)
}

/// Where writing can go on: after all but a closing mark or a torn chunk.
pub fn good_end(disk: &Disk, path: &Path) -> Result<Bookmark, Error> {
    open(disk, path)?.append_point()?.ok_or(Error::Damaged)
}

/// [`Game::resume`] for a file, which it only reads.
pub fn resume(disk: &Disk, path: &Path) -> Result<(Game, u64), Error> {
    let good_length = good_end(disk, path)?.offset;
    let (game, keep) = Game::resume(open(disk, path)?)?;
    if keep != good_length {
        return Err(Error::Damaged);
    }
    Ok((game, keep))
}

/// Makes `path` the first `keep` bytes of `old` and then `tail`, whole or not at all.
pub fn splice(disk: &Disk, path: &Path, old: &mut dyn File, keep: u64, tail: &[u8]) -> io::Result<()> {
    let mut draft = disk.draft(path)?;
    old.rewind()?;
    io::copy(&mut old.take(keep), &mut draft)?;
    draft.write_all(tail)?;
    draft.replace()
}

/// Gives its closing mark to a replay that will not be resumed.
pub fn close(disk: &Disk, path: &Path) -> Result<(), Error> {
    let mut replay = open(disk, path)?;
    if replay.skim() == Ending::Closed {
        return Ok(());
    }
    let keep = replay.append_point()?.ok_or(Error::Damaged)?.offset;
    let mut replay = open(disk, path)?.without_plays().without_views();
    replay.finish();
    replay.check_reads()?;
    if replay.bookmark().offset != keep {
        return Err(Error::Damaged);
    }
    let closing_mark = skulk_replay::closing_mark(replay.bookmark(), replay.verdict());
    Ok(splice(disk, path, &mut *disk.open(path, Access::Read)?, keep, &closing_mark)?)
}
