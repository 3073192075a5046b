//! A disk in memory that fills, fails, tears writes, flips bits, and forgets what was not synced.

mod calls;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use skulk_disk::Disk;
use skulk_shared::Rng;

use crate::run::PlantedFault;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiskFault {
    /// Only so many more bytes fit.
    Filling {
        free: u64,
    },
    /// Each call fails with this chance, and a write that fails may have been done in part.
    Flaky {
        percent: u32,
    },
    /// One call fails, after this many more.
    Hiccup {
        calls: u32,
    },
    ReadOnly,
    /// No name in the replays folder can be made, changed or removed.
    ReplaysForbidden,
    /// The threads that may call the disk stand still.
    Stalled,
}

/// The contents of files, by path.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

#[derive(Clone)]
pub struct SimulatedDisk(Arc<Mutex<State>>);

pub struct State {
    pub fault: Option<DiskFault>,
    /// The process dies in the call after this many more.
    pub calls_to_live: Option<u32>,
    pub date: SystemTime,
    planted: Option<PlantedFault>,
    /// The code that runs now is on a thread that may wait for the disk.
    may_call: bool,
    /// Only the living process's calls are answered.
    process: ProcessId,
    inodes: Vec<Inode>,
    folders: BTreeSet<PathBuf>,
    names: BTreeMap<PathBuf, InodeId>,
    synced_names: BTreeMap<PathBuf, InodeId>,
    /// What leads from the synced names to the present ones, oldest first.
    journal: Vec<NameChange>,
    rng: Rng,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ProcessId(u32);

#[derive(Clone, Copy)]
struct InodeId(usize);

struct Inode {
    bytes: Vec<u8>,
    synced: Vec<u8>,
    modified: SystemTime,
}

/// A file is made, removed or renamed, in one folder. It reaches the disk whole or not at all.
struct NameChange {
    removed: Option<PathBuf>,
    added: Option<(PathBuf, InodeId)>,
}

impl NameChange {
    fn folder(&self) -> Option<&Path> {
        self.removed.as_ref().or(self.added.as_ref().map(|(path, _)| path))?.parent()
    }

    fn apply(&self, names: &mut BTreeMap<PathBuf, InodeId>) {
        if let Some(path) = &self.removed {
            names.remove(path);
        }
        names.extend(self.added.clone());
    }
}

impl SimulatedDisk {
    pub fn new(rng: Rng, planted: Option<PlantedFault>) -> Self {
        Self(Arc::new(Mutex::new(State {
            fault: None,
            calls_to_live: None,
            date: SystemTime::UNIX_EPOCH,
            planted,
            may_call: false,
            process: ProcessId::default(),
            inodes: Vec::new(),
            folders: BTreeSet::new(),
            names: BTreeMap::new(),
            synced_names: BTreeMap::new(),
            journal: Vec::new(),
            rng,
        })))
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For work on a thread that may wait for the disk. A call from any other could hold up a tick, and fails the run.
    pub fn allow_calls<T>(&self, work: impl FnOnce() -> T) -> T {
        self.state().may_call = true;
        let result = work();
        self.state().may_call = false;
        result
    }

    /// As the living process sees it.
    pub fn mount(&self) -> Disk {
        Disk::new(calls::Mount { disk: self.clone(), process: self.state().process })
    }
}

impl State {
    pub fn process(&self) -> ProcessId {
        self.process
    }

    /// What it had written stays in the system's cache.
    pub fn end_process(&mut self) {
        self.process.0 += 1;
        self.calls_to_live = None;
    }

    pub fn read(&self, path: &Path) -> Option<&[u8]> {
        Some(&self.inodes[self.names.get(path)?.0].bytes)
    }

    pub fn files(&self) -> Files {
        self.names.iter().map(|(path, inode)| (path.clone(), self.inodes[inode.0].bytes.clone())).collect()
    }

    /// What the worst power cut would leave.
    pub fn synced_files(&self) -> Files {
        self.synced_names.iter().map(|(path, inode)| (path.clone(), self.inodes[inode.0].synced.clone())).collect()
    }

    /// The system writes out its cache, as it does by itself from time to time.
    pub fn write_back(&mut self) {
        self.journal.clear();
        self.synced_names.clone_from(&self.names);
        self.inodes.iter_mut().for_each(|inode| inode.synced.clone_from(&inode.bytes));
    }

    /// Of what was not synced, any part may be left. Only the changes to one folder keep their order.
    pub fn cut_power(&mut self) {
        self.end_process();
        let mut cut_short = BTreeSet::new();
        for change in &self.journal {
            if cut_short.contains(&change.folder()) || self.rng.below(3) == 0 {
                cut_short.insert(change.folder());
            } else {
                change.apply(&mut self.synced_names);
            }
        }
        self.names.clone_from(&self.synced_names);
        self.folders.extend(self.names.keys().filter_map(|path| Some(path.parent()?.to_owned())));
        for inode in &mut self.inodes {
            inode.forget_unsynced(&mut self.rng);
        }
        self.write_back();
    }

    pub fn flip_bit(&mut self, path: &Path) {
        let inode = &mut self.inodes[self.names[path].0];
        let place = self.rng.below(inode.bytes.len() as u32) as usize;
        let bit = 1 << self.rng.below(8);
        for byte in [inode.bytes.get_mut(place), inode.synced.get_mut(place)].into_iter().flatten() {
            *byte ^= bit;
        }
    }

    /// Every call starts here, and so can fail or be the process's last.
    fn begin_call(&mut self, process: ProcessId, changes_disk: bool) -> io::Result<()> {
        if process == self.process {
            assert!(self.may_call, "the disk was called from a thread that must not wait");
            match &mut self.calls_to_live {
                Some(0) => self.end_process(),
                Some(calls) => *calls -= 1,
                None => {}
            }
        }
        if let Some(DiskFault::Hiccup { calls }) = &mut self.fault {
            *calls = calls.wrapping_sub(1);
        }
        match self.fault {
            _ if process != self.process => Err(io::Error::other("the process has died")),
            Some(DiskFault::Flaky { percent }) if self.rng.below(100) < percent => {
                Err(io::Error::other("input/output error"))
            }
            Some(DiskFault::Hiccup { calls: u32::MAX }) => Err(io::Error::other("input/output error")),
            Some(DiskFault::ReadOnly) if changes_disk => Err(ErrorKind::ReadOnlyFilesystem.into()),
            _ => Ok(()),
        }
    }

    fn inode_of(&self, path: &Path) -> io::Result<InodeId> {
        self.names.get(path).copied().ok_or(ErrorKind::NotFound.into())
    }

    fn check_folder(&self, folder: &Path) -> io::Result<()> {
        if self.folders.contains(folder) { Ok(()) } else { Err(ErrorKind::NotFound.into()) }
    }

    fn create(&mut self, path: &Path) -> io::Result<InodeId> {
        self.check_folder(path.parent().unwrap())?;
        let inode = InodeId(self.inodes.len());
        self.inodes.push(Inode { bytes: Vec::new(), synced: Vec::new(), modified: self.date });
        self.change_names(NameChange { removed: None, added: Some((path.to_owned(), inode)) });
        Ok(inode)
    }

    fn change_names(&mut self, change: NameChange) {
        change.apply(&mut self.names);
        self.journal.push(change);
    }
}

impl Inode {
    fn forget_unsynced(&mut self, rng: &mut Rng) {
        if self.bytes == self.synced {
            return;
        }
        let safe = self.bytes.iter().zip(&self.synced).take_while(|(new, old)| new == old).count();
        let tear = safe + rng.below((self.bytes.len() - safe) as u32 + 1) as usize;
        match rng.below(5) {
            0 => self.bytes.clone_from(&self.synced),
            1 => self.bytes.truncate(tear),
            // The file's length reached the disk, and only some of its blocks.
            2 => self.bytes[tear..].fill(0),
            3 => self.bytes[safe..tear].fill(0),
            _ => {}
        }
    }
}
