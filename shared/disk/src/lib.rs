//! The one way that Skulk writes a file: whole, or not at all.
//!
//! The bytes go to a hidden draft beside the file, reach the disk, and only then take the file's name. A full disk, a
//! crash or a power cut leaves the old file as it was. Only a replay that is being recorded is written in place.
//!
//! A server is handed its [`Disk`], so that a simulation can give it one that fails.

mod draft;
mod file_system;
mod native;

use std::fs;
use std::io::{self, ErrorKind};
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

pub use self::draft::Draft;
pub use self::file_system::{Access, File, FileSystem, Metadata, Readers};

/// A [`FileSystem`], with the safe ways to use one.
#[derive(Clone)]
pub struct Disk(Arc<dyn FileSystem>);

impl Disk {
    pub fn new(file_system: impl FileSystem + 'static) -> Self {
        Self(Arc::new(file_system))
    }

    pub fn native() -> Self {
        Self::new(native::Native)
    }

    /// None if nothing has that name. A disk that cannot tell gives an error, so that it never passes for an empty one.
    pub fn find(&self, path: &Path) -> io::Result<Option<Metadata>> {
        match self.metadata(path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            found => found.map(Some),
        }
    }

    pub fn exists(&self, path: &Path) -> io::Result<bool> {
        Ok(self.find(path)?.is_some())
    }

    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(path, Access::Read)?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn read_text(&self, path: &Path) -> io::Result<String> {
        io::read_to_string(self.open(path, Access::Read)?)
    }

    /// Writes a file, in place of any that is there. That one's permissions stay, and so does a link to it.
    pub fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.draft(path)?.holding(bytes)?.replace()
    }

    /// As [`Self::replace`], but only its owner can read a new file.
    pub fn replace_secret(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.draft_for(path, Readers::OwnerOnly)?.holding(bytes)?.replace()
    }

    /// Makes a file's name last through a power cut. Not every system can, so a failure is no error.
    pub fn sync_name(&self, path: &Path) {
        _ = self.sync_folder(&draft::folder_of(path));
    }
}

impl Deref for Disk {
    type Target = dyn FileSystem;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

/// [`Disk::replace`] on the system's files, for a path that a user gave.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A pipe or a device holds nothing to lose, and must stay what it is.
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes);
    }
    Disk::native().replace(path, bytes)
}

/// [`Disk::replace_secret`] on the system's files.
pub fn replace_secret(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Disk::native().replace_secret(path, bytes)
}

/// Writes a new file, or fails with [`ErrorKind::AlreadyExists`].
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Disk::native().draft(path)?.holding(bytes)?.create()
}

/// Keeps other processes from reading, changing and replacing the same file, until it is dropped.
#[must_use]
pub struct Lock {
    _file: fs::File,
}

/// Waits for the right to change `path`. The lock is on a hidden file beside it, which outlives each replacement.
pub fn lock(path: &Path) -> io::Result<Lock> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let file = fs::File::create(path.with_file_name(format!(".{name}.lock")))?;
    file.lock()?;
    Ok(Lock { _file: file })
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn mode(path: &Path) -> u32 {
        path.metadata().unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn a_replaced_file_keeps_its_permissions_and_its_link() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("file");
        let link = folder.path().join("link");
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
        symlink(&file, &link).unwrap();

        replace(&link, b"new").unwrap();
        assert_eq!((fs::read_to_string(&file).unwrap().as_str(), mode(&file)), ("new", 0o640));
        assert!(link.is_symlink());
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }

    #[test]
    fn a_read_only_or_taken_name_is_refused_and_no_draft_stays() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("file");
        create(&file, b"old").unwrap();
        fs::set_permissions(&file, PermissionsExt::from_mode(0o444)).unwrap();

        assert_eq!(create(&file, b"new").unwrap_err().kind(), ErrorKind::AlreadyExists);
        assert_eq!(replace(&file, b"new").unwrap_err().kind(), ErrorKind::PermissionDenied);
        assert_eq!(fs::read_to_string(&file).unwrap(), "old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn a_copy_has_the_permissions_of_its_original() {
        let folder = tempfile::tempdir().unwrap();
        let original = folder.path().join("original");
        let copy = folder.path().join("copy");
        fs::write(&original, "bytes").unwrap();
        fs::set_permissions(&original, PermissionsExt::from_mode(0o640)).unwrap();

        Disk::native().draft_copy(&original, &copy).unwrap().create().unwrap();
        assert_eq!((fs::read_to_string(&copy).unwrap().as_str(), mode(&copy)), ("bytes", 0o640));
    }

    #[test]
    fn only_drafts_are_cleared_away() {
        let folder = tempfile::tempdir().unwrap();
        create(&folder.path().join(".kept"), b"").unwrap();
        std::mem::forget(Disk::native().draft(&folder.path().join("crashed")).unwrap());
        Disk::native().remove_drafts(folder.path());
        assert_eq!(Vec::from_iter(folder.path().read_dir().unwrap().map(|it| it.unwrap().file_name())), [".kept"]);
    }

    #[test]
    fn only_its_owner_reads_a_secret() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("secret");
        replace_secret(&file, b"secret").unwrap();
        assert_eq!(mode(&file), 0o600);
    }

    #[test]
    fn no_change_under_a_lock_is_lost() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("count");
        create(&file, b"").unwrap();
        let add_one = || {
            let _lock = lock(&file).unwrap();
            replace(&file, (fs::read_to_string(&file).unwrap() + "1").as_bytes()).unwrap();
        };
        std::thread::scope(|scope| (0..8).for_each(|_| _ = scope.spawn(|| (0..5).for_each(|_| add_one()))));
        assert_eq!(file.metadata().unwrap().len(), 40);
    }
}
