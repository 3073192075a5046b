//! The system's own files.

use std::fs::{self, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::{Access, File, FileSystem, Metadata, Readers};

pub struct Native;

impl FileSystem for Native {
    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn File>> {
        let mut options = fs::File::options();
        options.read(true).write(access != Access::Read).create(access == Access::Create);
        Ok(Box::new(options.open(path)?))
    }

    /// It opens the file itself, since the errors of `tempfile` would name a file that nobody asked for.
    fn create_unique(
        &self,
        folder: &Path,
        prefix: &str,
        #[cfg_attr(not(unix), expect(unused_variables))] readers: Readers,
    ) -> io::Result<(PathBuf, Box<dyn File>)> {
        let mut options = fs::File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, if readers == Readers::Usual { 0o666 } else { 0o600 });
        let (file, path) =
            tempfile::Builder::new().prefix(prefix).make_in(folder, |name| options.open(name))?.keep()?;
        Ok((path, Box::new(file)))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn rename_if_free(&self, from: &Path, to: &Path) -> io::Result<()> {
        let mut from = TempPath::try_from_path(from)?;
        from.disable_cleanup(true);
        Ok(from.persist_noclobber(to)?)
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let found = path.metadata()?;
        Ok(Metadata {
            length: found.len(),
            modified: found.modified().ok(),
            is_read_only: found.permissions().readonly(),
        })
    }

    fn link_target(&self, path: &Path) -> io::Result<Option<PathBuf>> {
        if path.is_symlink() && path.exists() { fs::canonicalize(path).map(Some) } else { Ok(None) }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
    }

    fn create_folder(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)
    }

    fn remove_folder(&self, folder: &Path) -> io::Result<()> {
        fs::remove_dir(folder)
    }

    fn sync_folder(&self, folder: &Path) -> io::Result<()> {
        fs::File::open(folder)?.sync_all()
    }

    /// It writes nothing, so that an idle server lets its disk rest.
    #[cfg(unix)]
    fn check_writable(&self, folder: &Path) -> io::Result<()> {
        use rustix::fs::Access;
        // The final dot makes a file that has the folder's name an error.
        Ok(rustix::fs::access(folder.join("."), Access::WRITE_OK | Access::EXEC_OK)?)
    }

    #[cfg(not(unix))]
    fn check_writable(&self, folder: &Path) -> io::Result<()> {
        crate::Disk::native().draft(&folder.join("probe")).map(drop)
    }

    fn free_bytes(&self, folder: &Path) -> io::Result<u64> {
        fs4::available_space(folder)
    }
}

impl File for fs::File {
    fn length(&self) -> io::Result<u64> {
        Ok(self.metadata()?.len())
    }

    fn set_length(&self, length: u64) -> io::Result<()> {
        self.set_len(length)
    }

    fn sync(&self) -> io::Result<()> {
        self.sync_all()
    }

    fn try_lock(&self) -> Result<(), TryLockError> {
        fs::File::try_lock(self)
    }

    fn copy_permissions(&self, original: &Path) {
        let Ok(original) = original.metadata() else { return };
        // Some file systems have no permissions, and only root may give a file away.
        _ = self.set_permissions(original.permissions());
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            _ = fchown(self, Some(original.uid()), Some(original.gid()));
        }
    }
}
