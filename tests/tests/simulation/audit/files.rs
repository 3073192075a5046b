//! No stored file is destroyed: a replay only grows, and the server's identity never changes.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::Path;

use skulk_room::MatchId;

use super::{data_folder, good_end, is_only_copy, is_replay, match_of, places_of};
use crate::disk::{Files, State};
use crate::violation::{Checked, ensure};

const IDENTITY: [&str; 3] = ["format", "certificate.pem", "admin-token"];

/// The bytes that each file must start with from now on, by its name.
type Prefixes = BTreeMap<OsString, Vec<u8>>;

#[derive(Default)]
pub struct FileAudit {
    written: Prefixes,
    /// All that a power cut must leave.
    synced: Prefixes,
    /// The server may delete these.
    expired: BTreeSet<MatchId>,
}

impl FileAudit {
    /// While no process runs, a damaged replay must also stay just as it is.
    pub fn check(&mut self, disk: &State, is_running: bool) -> Checked {
        let files = disk.files();
        for (name, prefix) in &self.written {
            let mut places = places_of(name).into_iter().chain([data_folder().join(name)]);
            let is_whole = places.any(|path| files.get(&path).is_some_and(|bytes| bytes.starts_with(prefix)));
            let is_gone = !places_of(name).iter().any(|path| files.contains_key(path));
            let has_expired = match_of(Path::new(name)).is_some_and(|id| self.expired.contains(&id));
            ensure!(
                DestroyedFile,
                is_whole || has_expired && is_gone,
                "{name:?} has lost some of its first {} bytes",
                prefix.len()
            );
        }
        note(&mut self.written, &files, !is_running);
        note(&mut self.synced, &disk.synced_files(), false);
        Ok(())
    }

    pub fn excuse_unsynced(&mut self) {
        self.written.clone_from(&self.synced);
    }

    /// The disk has changed one of the match's files.
    pub fn excuse(&mut self, id: &MatchId) {
        for prefixes in [&mut self.written, &mut self.synced] {
            prefixes.retain(|name, _| match_of(Path::new(name)).as_ref() != Some(id));
        }
    }

    pub fn expire(&mut self, id: MatchId) {
        self.expired.insert(id);
    }
}

fn note(prefixes: &mut Prefixes, files: &Files, keeps_damaged: bool) {
    for (path, bytes) in files {
        let name = path.file_name().unwrap();
        let known = prefixes.get(name).map_or(0, Vec::len);
        let length = if bytes.len() <= known {
            continue;
        } else if is_replay(path) {
            let stays_whole = keeps_damaged && is_only_copy(files, path);
            good_end(bytes).map(|end| end.offset as usize).or(stays_whole.then_some(bytes.len()))
        } else {
            IDENTITY.iter().any(|file| name == *file).then_some(bytes.len())
        };
        if let Some(length) = length.filter(|length| *length > known) {
            prefixes.insert(name.to_owned(), bytes[..length].to_vec());
        }
    }
}
