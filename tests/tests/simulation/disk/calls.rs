//! The simulated disk's answers to a process's calls.

use std::fs::TryLockError;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::MutexGuard;

use skulk_disk::{Access, File, FileSystem, Metadata, Readers};

use super::{DiskFault, InodeId, NameChange, ProcessId, SimulatedDisk, State};
use crate::run::PlantedFault;

#[derive(Clone)]
pub struct Mount {
    pub disk: SimulatedDisk,
    pub process: ProcessId,
}

struct OpenFile {
    mount: Mount,
    inode: InodeId,
    position: usize,
}

impl Mount {
    fn reading(&self) -> io::Result<MutexGuard<'_, State>> {
        let mut state = self.disk.state();
        state.begin_call(self.process, false).map(|()| state)
    }

    fn writing(&self) -> io::Result<MutexGuard<'_, State>> {
        let mut state = self.disk.state();
        state.begin_call(self.process, true).map(|()| state)
    }

    fn naming(&self, folder: &Path) -> io::Result<MutexGuard<'_, State>> {
        let state = self.writing()?;
        if state.fault == Some(DiskFault::ReplaysForbidden) && folder.ends_with("replays") {
            return Err(ErrorKind::PermissionDenied.into());
        }
        Ok(state)
    }

    fn file(&self, inode: InodeId) -> Box<dyn File> {
        Box::new(OpenFile { mount: self.clone(), inode, position: 0 })
    }
}

impl FileSystem for Mount {
    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn File>> {
        let mut state = match access {
            Access::Read => self.reading()?,
            Access::Write => self.writing()?,
            Access::Create => self.naming(path.parent().unwrap())?,
        };
        let inode = match state.inode_of(path) {
            Err(_) if access == Access::Create => state.create(path)?,
            found => found?,
        };
        if access == Access::Write && state.planted == Some(PlantedFault::TruncatesOnOpen) {
            state.inodes[inode.0].bytes.clear();
        }
        Ok(self.file(inode))
    }

    fn create_unique(&self, folder: &Path, prefix: &str, _: Readers) -> io::Result<(PathBuf, Box<dyn File>)> {
        let mut state = self.naming(folder)?;
        let path = folder.join(format!("{prefix}{}", state.inodes.len()));
        let inode = state.create(&path)?;
        Ok((path, self.file(inode)))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let mut state = self.naming(to.parent().unwrap())?;
        if state.planted == Some(PlantedFault::ConfirmsUnsavedBans)
            && to.ends_with("bans.toml")
            && state.names.contains_key(to)
        {
            return Ok(());
        }
        let added = Some((to.to_owned(), state.inode_of(from)?));
        state.change_names(NameChange { removed: Some(from.to_owned()), added });
        Ok(())
    }

    fn rename_if_free(&self, from: &Path, to: &Path) -> io::Result<()> {
        if self.reading()?.names.contains_key(to) {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.rename(from, to)
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        let mut state = self.naming(path.parent().unwrap())?;
        state.inode_of(path)?;
        state.change_names(NameChange { removed: Some(path.to_owned()), added: None });
        Ok(())
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let state = self.reading()?;
        if state.folders.contains(path) {
            return Ok(Metadata { length: 0, modified: None, is_read_only: false });
        }
        let inode = &state.inodes[state.inode_of(path)?.0];
        Ok(Metadata { length: inode.bytes.len() as u64, modified: Some(inode.modified), is_read_only: false })
    }

    fn link_target(&self, _: &Path) -> io::Result<Option<PathBuf>> {
        Ok(None)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let state = self.reading()?;
        state.check_folder(folder)?;
        let mut paths = Vec::from_iter(state.names.keys().filter(|path| path.parent() == Some(folder)).cloned());
        if state.planted == Some(PlantedFault::ForgetsSeatings) {
            paths.retain(|path| path.extension().is_none_or(|extension| extension != "seats"));
        }
        Ok(paths)
    }

    fn create_folder(&self, folder: &Path) -> io::Result<()> {
        if !self.reading()?.folders.contains(folder) {
            self.writing()?.folders.insert(folder.to_owned());
        }
        Ok(())
    }

    fn remove_folder(&self, folder: &Path) -> io::Result<()> {
        if !self.list(folder)?.is_empty() {
            return Err(ErrorKind::DirectoryNotEmpty.into());
        }
        self.writing()?.folders.remove(folder);
        Ok(())
    }

    fn sync_folder(&self, folder: &Path) -> io::Result<()> {
        let state = &mut *self.writing()?;
        for change in state.journal.extract_if(.., |change| change.folder() == Some(folder)) {
            change.apply(&mut state.synced_names);
        }
        Ok(())
    }

    fn check_writable(&self, folder: &Path) -> io::Result<()> {
        self.naming(folder)?.check_folder(folder)
    }

    fn free_bytes(&self, _: &Path) -> io::Result<u64> {
        match self.reading()?.fault {
            Some(DiskFault::Filling { free }) => Ok(free),
            _ => Ok(u64::MAX),
        }
    }
}

impl File for OpenFile {
    fn length(&self) -> io::Result<u64> {
        Ok(self.mount.reading()?.inodes[self.inode.0].bytes.len() as u64)
    }

    fn set_length(&self, length: u64) -> io::Result<()> {
        self.mount.writing()?.inodes[self.inode.0].bytes.resize(length as usize, 0);
        Ok(())
    }

    fn sync(&self) -> io::Result<()> {
        let mut state = self.mount.writing()?;
        if state.planted != Some(PlantedFault::NeverSyncs) {
            let inode = &mut state.inodes[self.inode.0];
            inode.synced.clone_from(&inode.bytes);
        }
        Ok(())
    }

    /// There is one process at a time.
    fn try_lock(&self) -> Result<(), TryLockError> {
        self.mount.reading().map(drop).map_err(TryLockError::Error)
    }

    fn copy_permissions(&self, _: &Path) {}
}

impl Read for OpenFile {
    /// It gives a little at a time, so that a read can fail in the middle of a small file.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let state = self.mount.reading()?;
        let rest = state.inodes[self.inode.0].bytes.get(self.position..).unwrap_or_default();
        let count = Read::take(rest, 512).read(buffer)?;
        self.position += count;
        Ok(count)
    }
}

impl Write for OpenFile {
    /// Half of all writes are short, so that a failure or a crash in the next call leaves them torn.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let state = &mut *self.mount.writing()?;
        let is_short = bytes.len() > 1 && (state.fault.is_some() || state.calls_to_live.is_some());
        let mut count = if is_short && state.rng.below(2) == 0 { bytes.len() / 2 } else { bytes.len() };
        if let Some(DiskFault::Filling { free }) = &mut state.fault {
            if *free == 0 {
                return Err(ErrorKind::StorageFull.into());
            }
            count = count.min(*free as usize);
            *free -= count as u64;
        }
        let inode = &mut state.inodes[self.inode.0];
        let end = self.position + count;
        inode.bytes.resize(inode.bytes.len().max(end), 0);
        inode.bytes[self.position..end].copy_from_slice(&bytes[..count]);
        inode.modified = state.date;
        self.position = end;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for OpenFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(step) => (self.position as u64).checked_add_signed(step),
            SeekFrom::End(step) => self.length()?.checked_add_signed(step),
        };
        self.position = position.ok_or(ErrorKind::InvalidInput)? as usize;
        Ok(self.position as u64)
    }
}
