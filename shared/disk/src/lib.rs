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
    replace_for(Readers::Usual, path, bytes)
}

/// As [`replace`], but only its owner can read a new file.
pub fn replace_secret(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_for(Readers::Owner, path, bytes)
}

/// Writes a new file, or fails with [`ErrorKind::AlreadyExists`].
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    draft(path, Readers::Usual, bytes)?.persist_noclobber(path)?;
    sync_folder_of(path);
    Ok(())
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

#[derive(Clone, Copy)]
enum Readers {
    /// Whoever the umask allows.
    Usual,
    Owner,
}

fn replace_for(readers: Readers, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        old => Some(old?),
    };
    // A pipe or a device holds nothing to lose, and must stay what it is.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    let path = if old.is_some() { fs::canonicalize(path)? } else { path.to_owned() };
    let draft = draft(&path, readers, bytes)?;
    if let Some(old) = old {
        if old.permissions().readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        // Some file systems have no permissions, and only root may give a file away.
        _ = draft.as_file().set_permissions(old.permissions());
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            _ = fchown(draft.as_file(), Some(old.uid()), Some(old.gid()));
        }
    }
    draft.persist(&path)?;
    sync_folder_of(&path);
    Ok(())
}

/// It is deleted when dropped. Its errors do not name it, since nobody asked for it.
fn draft(path: &Path, readers: Readers, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut options = File::options();
    options.write(true).create_new(true);
    if let Readers::Owner = readers {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let mut draft = tempfile::Builder::new().prefix(".draft-").make_in(folder_of(path), |name| options.open(name))?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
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
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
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
