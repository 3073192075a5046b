//! A file that is being written, and does not have its name yet.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::{Access, Disk, File, Readers};

const PREFIX: &str = ".skulk-draft-";

/// Dropping it deletes it.
pub struct Draft {
    disk: Disk,
    file: Box<dyn File>,
    path: PathBuf,
    target: PathBuf,
    is_named: bool,
}

impl Disk {
    pub fn draft(&self, path: &Path) -> io::Result<Draft> {
        self.draft_for(path, Readers::Usual)
    }

    /// A draft for `path` with the bytes and the permissions of another file.
    pub fn draft_copy(&self, original: &Path, path: &Path) -> io::Result<Draft> {
        let mut source = self.open(original, Access::Read)?;
        let mut draft = self.draft_for(path, Readers::OwnerOnly)?;
        io::copy(&mut source, &mut draft)?;
        draft.file.copy_permissions(original);
        Ok(draft)
    }

    /// Deletes the drafts that a crash left in a folder. Nothing else may be writing there.
    pub fn remove_drafts(&self, folder: &Path) {
        for path in self.list(folder).unwrap_or_default() {
            if path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX)) {
                _ = self.remove_file(&path);
            }
        }
    }

    pub(crate) fn draft_for(&self, path: &Path, readers: Readers) -> io::Result<Draft> {
        let target = self.link_target(path)?.unwrap_or_else(|| path.to_owned());
        let (path, file) = self.create_unique(&folder_of(&target), PREFIX, readers)?;
        Ok(Draft { disk: self.clone(), file, path, target, is_named: false })
    }
}

impl Draft {
    /// Takes the place of any file that has the name, and that one's owner and permissions.
    pub fn replace(self) -> io::Result<()> {
        if let Some(old) = self.disk.find(&self.target)? {
            if old.is_read_only {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
            }
            self.file.copy_permissions(&self.target);
        }
        self.file.sync()?;
        self.disk.rename(&self.path, &self.target)?;
        self.keep_name();
        Ok(())
    }

    /// Takes the name if it is free, or fails with [`ErrorKind::AlreadyExists`].
    pub fn create(self) -> io::Result<()> {
        self.file.sync()?;
        self.disk.rename_if_free(&self.path, &self.target)?;
        self.keep_name();
        Ok(())
    }

    pub(crate) fn holding(mut self, bytes: &[u8]) -> io::Result<Self> {
        self.write_all(bytes)?;
        Ok(self)
    }

    fn keep_name(mut self) {
        self.is_named = true;
        self.disk.sync_name(&self.target);
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if !self.is_named {
            _ = self.disk.remove_file(&self.path);
        }
    }
}

pub(crate) fn folder_of(path: &Path) -> PathBuf {
    Path::new(".").join(path).with_file_name("")
}
