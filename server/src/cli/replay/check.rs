//! `replay verify` and `replay rebase`, which play inputs again, many files at a time.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Context;
use skulk_disk::Disk;
use skulk_replay::{Clock, Divergence, Error, Reader};
use skulk_shared::Tick;
use skulk_tools::rerun::{self, Unrecordable, Unverified, Verified};

use super::{done_with, open};
use crate::cli::files::shown;
use crate::cli::{Done, Exit, Failure, output, progress};

pub fn verify(files: &[PathBuf]) -> Done {
    each(files, |path| match rerun::verify(path) {
        Ok(Verified { length, hash }) => Ok(format!("ok, {length} ticks ({}), hash {hash}", Clock(length))),
        Err(fault) => {
            let exit = match fault {
                Unverified::Unreadable(Error::NoStart(_)) => Exit::CheckFailed,
                Unverified::Unreadable(_) => Exit::BadInput,
                Unverified::OtherRules(_) | Unverified::LaterRules(_) | Unverified::LaterRelease(_) => Exit::OtherRules,
                Unverified::Incomplete { .. }
                | Unverified::Diverged(_)
                | Unverified::DamagedCheckpoint(_)
                | Unverified::FalseCheckpoint { .. } => Exit::CheckFailed,
            };
            Err(Failure::new(exit, format_args!("{}: {fault}", shown(path))))
        }
    })
}

pub fn rebase(files: &[PathBuf]) -> Done {
    each(files, |path| {
        let new = rerun::rerecord(open(path)?, Tick::NEVER)
            .map_err(|cause| Failure::new(refusal_exit(&cause), format_args!("{}: {cause}", shown(path))))?;
        let mut old = open(path)?;
        let divergence = Divergence::of(&mut old, Reader::new(&new[..])?);
        old.skim();
        old.check_reads().with_context(|| shown(path))?;
        done_with(path, old);
        let kept = replace(path, &new).with_context(|| format!("cannot replace {}", shown(path)))?;
        Ok(format!("{}\n  the old file is {}", rerun::what_changed(&divergence), shown(&kept)))
    })
}

/// The exit status when a replay's inputs are not recorded anew.
pub fn refusal_exit(cause: &Unrecordable) -> Exit {
    match cause {
        Unrecordable::Unreadable(_) => Exit::BadInput,
        Unrecordable::LaterRules(_) | Unrecordable::UnknownParts => Exit::OtherRules,
    }
}

fn each(files: &[PathBuf], work: impl Fn(&Path) -> Done<String> + Sync) -> Done {
    let mut exits = Vec::new();
    let bar = progress::bar(files.len() as u64, "replays");
    let work = |path| work(PathBuf::as_path(path)).map(|result| format!("{}: {result}", shown(path)));
    progress::in_order(&bar, files.iter(), work, |result| {
        result.map_err(|failure| exits.push(failure.report())).map_or(Ok(()), output::line)
    })?;
    Failure::lowest(exits)
}

/// Gives where the old file now is. No earlier one is overwritten, and a failure leaves all as it was.
fn replace(path: &Path, new: &[u8]) -> io::Result<PathBuf> {
    let endings = std::iter::once("old".to_owned()).chain((2..).map(|count| format!("old{count}")));
    let kept = endings.map(|ending| path.with_added_extension(ending)).find(|name| !name.exists());
    let kept = kept.expect("the names are endless");
    Disk::native().draft_copy(path, &kept)?.create()?;
    if let Err(error) = skulk_disk::replace(path, new) {
        _ = fs::remove_file(&kept);
        return Err(error);
    }
    Ok(kept)
}
