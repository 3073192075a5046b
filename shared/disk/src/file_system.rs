//! The calls that storage is built from. The system answers them, or a simulation does.

use std::fs::TryLockError;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub trait FileSystem: Send + Sync {
    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn File>>;

    /// Makes an empty file in the folder, with a new name that starts with the prefix.
    fn create_unique(&self, folder: &Path, prefix: &str, readers: Readers) -> io::Result<(PathBuf, Box<dyn File>)>;

    /// In place of any file that has the name.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;

    /// Fails with [`io::ErrorKind::AlreadyExists`] if the name is taken.
    fn rename_if_free(&self, from: &Path, to: &Path) -> io::Result<()>;

    fn remove_file(&self, path: &Path) -> io::Result<()>;

    /// It follows links.
    fn metadata(&self, path: &Path) -> io::Result<Metadata>;

    /// The file that a link leads to. Any other path gives none.
    fn link_target(&self, path: &Path) -> io::Result<Option<PathBuf>>;

    /// The paths of what a folder holds.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    /// With any folders above it. It is no error if it is there already.
    fn create_folder(&self, folder: &Path) -> io::Result<()>;

    /// Only if it is empty.
    fn remove_folder(&self, folder: &Path) -> io::Result<()>;

    /// Makes the names in a folder last through a power cut, on the systems that can.
    fn sync_folder(&self, folder: &Path) -> io::Result<()>;

    /// Fails unless new files may be made in the folder.
    fn check_writable(&self, folder: &Path) -> io::Result<()>;

    /// On the folder's disk.
    fn free_bytes(&self, folder: &Path) -> io::Result<u64>;
}

/// An open file. It can still be read and written after its name has been removed.
pub trait File: Read + Write + Seek + Send + Sync {
    fn length(&self) -> io::Result<u64>;

    fn set_length(&self, length: u64) -> io::Result<()>;

    /// Waits until its bytes would last through a power cut.
    fn sync(&self) -> io::Result<()>;

    /// The lock lasts until the file is closed, however the process ends.
    fn try_lock(&self) -> Result<(), TryLockError>;

    /// Takes another file's owner and permissions, as far as the system allows.
    fn copy_permissions(&self, original: &Path);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// To read and write a file that is there.
    Write,
    /// The same, but a missing file is made.
    Create,
}

/// Who may read a new file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readers {
    /// Whoever the umask allows.
    Usual,
    OwnerOnly,
}

#[derive(Clone, Copy, Debug)]
pub struct Metadata {
    pub length: u64,
    pub modified: Option<SystemTime>,
    pub is_read_only: bool,
}
