//! The one way that Skulk writes a file: whole, or not at all.
//!
//! The bytes go to a hidden draft beside the file, reach the disk, and only then take the file's name. A full disk, a
//! crash or a power cut leaves the old file as it was. Only a replay that is being recorded is written in place.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Writes a file, in place of any that is there. That one's permissions stay, and so does a link to it.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A pipe or a device holds nothing to lose, and must stay what it is.
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes);
    }
    Draft::new(path)?.holding(bytes)?.replace()
}

/// As [`replace`], but only its owner can read a new file.
pub fn replace_secret(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Draft::with_mode(path, OWNER_ONLY)?.holding(bytes)?.replace()
}

/// Writes a new file, or fails with [`ErrorKind::AlreadyExists`].
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Draft::new(path)?.holding(bytes)?.create()
}

/// Deletes the drafts that a crash left in a folder. Nothing else may be writing there.
pub fn remove_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) {
            _ = fs::remove_file(entry.path());
        }
    }
}

const DRAFT_PREFIX: &str = ".skulk-draft-";
/// Whoever the umask allows.
const USUAL: u32 = 0o666;
const OWNER_ONLY: u32 = 0o600;

/// A file that is written bit by bit, and does not have its name yet. Dropping it deletes it.
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    pub fn new(path: &Path) -> io::Result<Self> {
        Self::with_mode(path, USUAL)
    }

    /// A draft for `path` with the bytes and the permissions of another file.
    pub fn copy_of(original: &Path, path: &Path) -> io::Result<Self> {
        let mut original = File::open(original)?;
        let draft = Self::with_mode(path, OWNER_ONLY)?;
        io::copy(&mut original, &mut draft.file())?;
        // Some file systems have no permissions.
        _ = draft.file().set_permissions(original.metadata()?.permissions());
        Ok(draft)
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Takes the place of any file that has the name, and that one's owner and permissions.
    pub fn replace(self) -> io::Result<()> {
        if let Ok(old) = self.target.metadata() {
            if old.permissions().readonly() {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
            }
            // Some file systems have no permissions, and only root may give a file away.
            _ = self.file().set_permissions(old.permissions());
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                _ = fchown(self.file(), Some(old.uid()), Some(old.gid()));
            }
        }
        self.file().sync_all()?;
        self.file.persist(&self.target)?;
        sync_folder_of(&self.target);
        Ok(())
    }

    /// Takes the name if it is free, or fails with [`ErrorKind::AlreadyExists`].
    pub fn create(self) -> io::Result<()> {
        self.file().sync_all()?;
        self.file.persist_noclobber(&self.target)?;
        sync_folder_of(&self.target);
        Ok(())
    }

    /// It opens the file itself, since the errors of `tempfile` would name the draft, which nobody asked for.
    fn with_mode(path: &Path, #[cfg_attr(not(unix), expect(unused_variables))] mode: u32) -> io::Result<Self> {
        let target = if path.is_symlink() && path.exists() { fs::canonicalize(path)? } else { path.to_owned() };
        let mut options = File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
        let file =
            tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder_of(&target), |name| options.open(name))?;
        Ok(Self { file, target })
    }

    fn holding(self, bytes: &[u8]) -> io::Result<Self> {
        self.file().write_all(bytes)?;
        Ok(self)
    }
}

/// Keeps other processes from reading, changing and replacing the same file, until it is dropped.
#[must_use]
pub struct Lock {
    _file: File,
}

/// Waits for the right to change `path`. The lock is on a hidden file beside it, which outlives each replacement.
pub fn lock(path: &Path) -> io::Result<Lock> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let file = File::create(path.with_file_name(format!(".{name}.lock")))?;
    file.lock()?;
    Ok(Lock { _file: file })
}

fn folder_of(path: &Path) -> PathBuf {
    Path::new(".").join(path).with_file_name("")
}

/// Makes the new name last through a power cut, on the systems that let a folder be synced.
fn sync_folder_of(path: &Path) {
    _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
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

        Draft::copy_of(&original, &copy).unwrap().create().unwrap();
        assert_eq!((fs::read_to_string(&copy).unwrap().as_str(), mode(&copy)), ("bytes", 0o640));
    }

    #[test]
    fn only_drafts_are_cleared_away() {
        let folder = tempfile::tempdir().unwrap();
        create(&folder.path().join(".kept"), b"").unwrap();
        std::mem::forget(Draft::new(&folder.path().join("crashed")).unwrap());
        remove_drafts(folder.path());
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
