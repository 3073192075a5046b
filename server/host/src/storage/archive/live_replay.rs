//! One match's replay on its way to its file.
//!
//! The file stays open, so its bytes can still be read when someone has moved or deleted it. It is then written again.

use std::io::{self, BufReader, Read, SeekFrom};
use std::path::{Path, PathBuf};

use skulk_disk::{Access, Disk, File};

use crate::storage::replay_file;

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// The same bytes can be tried again.
    #[error(transparent)]
    Disk(#[from] io::Error),
    /// The rest would be a file with no head, or with a hole.
    #[error("{0}")]
    Lost(&'static str),
}

pub struct LiveReplay {
    disk: Disk,
    path: PathBuf,
    file: Option<Box<dyn File>>,
    /// How many bytes at the start of the file are good.
    length: u64,
    /// How many bytes of a closing mark or a torn chunk follow them. They stay until there is more to write.
    /// With none, they are yet to be measured.
    old_tail: Option<u64>,
    held: Vec<u8>,
}

/// How a write reached the file.
enum Written {
    InPlace,
    /// The open file is no longer the one that has the name.
    AsNewFile,
}

impl LiveReplay {
    pub fn new(disk: Disk, path: PathBuf) -> Self {
        Self { disk, path, file: None, length: 0, old_tail: Some(0), held: Vec::new() }
    }

    /// Goes on after this many bytes of the file.
    pub fn resumed(disk: Disk, path: PathBuf, length: u64) -> Self {
        Self { length, old_tail: None, ..Self::new(disk, path) }
    }

    pub fn hold(&mut self, bytes: &[u8]) {
        self.held.extend_from_slice(bytes);
    }

    pub fn held_bytes(&self) -> usize {
        self.held.len()
    }

    /// Frees its descriptor until the next write.
    pub fn close_file(&mut self) {
        self.file = None;
    }

    /// Makes the file at its path hold all that has been recorded.
    pub fn write(&mut self) -> Result<(), WriteError> {
        if self.length == 0 && self.held.is_empty() {
            return Ok(());
        }
        let mut file = match self.file.take() {
            Some(file) => file,
            None => self.open()?,
        };
        let written = self.write_to(&mut *file);
        match written {
            // If that fails, the next write opens it.
            Ok(Written::AsNewFile) => self.file = self.open().ok(),
            // Or an empty file would stand there for as long as the disk is full.
            Err(WriteError::Disk(_)) if self.length == 0 => {
                if self.disk.remove_file(&self.path).is_ok() {
                    self.old_tail = Some(0);
                }
            }
            _ => self.file = Some(file),
        }
        written.map(drop)
    }

    /// Writes all that has been recorded to another file.
    pub fn copy_to(&mut self, path: &Path) -> Result<(), WriteError> {
        if self.length == 0 {
            if !self.held.is_empty() {
                self.disk.replace(path, &self.held)?;
            }
            return Ok(());
        }
        let mut file = self.file.take().map_or_else(|| self.disk.open(&self.path, Access::Read), Ok)?;
        Ok(replay_file::splice(&self.disk, path, &mut *file, self.length, &self.held)?)
    }

    /// Waits until what has been written would last through a power cut.
    pub fn sync(&self) -> Result<(), WriteError> {
        match &self.file {
            Some(file) => file.sync()?,
            None if self.length > 0 => self.open()?.sync()?,
            None => return Ok(()),
        }
        self.disk.sync_name(&self.path);
        Ok(())
    }

    fn open(&self) -> Result<Box<dyn File>, WriteError> {
        let is_new = self.length == 0;
        match self.disk.open(&self.path, if is_new { Access::Create } else { Access::Write }) {
            Err(error) if !is_new && error.kind() == io::ErrorKind::NotFound => {
                Err(WriteError::Lost("its file was moved or deleted"))
            }
            opened => Ok(opened?),
        }
    }

    fn write_to(&mut self, file: &mut dyn File) -> Result<Written, WriteError> {
        let found = file.length()?;
        let old_tail = *self.old_tail.get_or_insert(found.saturating_sub(self.length));
        if found != self.length + old_tail {
            return Err(WriteError::Lost("something else wrote to its file"));
        }
        if old_tail == 0 {
            self.append(file)?;
        }
        let is_in_place = self.disk.find(&self.path)?.is_some_and(|named| named.length == self.length + old_tail);
        if is_in_place && self.held.is_empty() {
            return Ok(Written::InPlace);
        }
        if !is_in_place {
            self.check_path_is_ours(file)?;
        }
        replay_file::splice(&self.disk, &self.path, file, self.length, &self.held)?;
        self.old_tail = Some(0);
        self.count_held_as_written();
        if !is_in_place {
            tracing::warn!(file = %self.path.display(), "a live replay was moved or deleted, and has been written again");
        }
        Ok(Written::AsNewFile)
    }

    fn append(&mut self, file: &mut dyn File) -> io::Result<()> {
        if self.held.is_empty() {
            return Ok(());
        }
        file.seek(SeekFrom::Start(self.length))?;
        if let Err(error) = file.write_all(&self.held) {
            if file.set_length(self.length).is_err() {
                self.old_tail = None;
            }
            return Err(error);
        }
        self.count_held_as_written();
        Ok(())
    }

    fn count_held_as_written(&mut self) {
        self.length += std::mem::take(&mut self.held).len() as u64;
    }

    /// The path is free, or holds an earlier copy of the same replay.
    fn check_path_is_ours(&self, ours: &mut dyn File) -> Result<(), WriteError> {
        let found = match self.disk.open(&self.path, Access::Read) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            found => found?,
        };
        ours.rewind()?;
        let mut ours = BufReader::new(ours).bytes();
        for byte in BufReader::new(found).bytes() {
            if Some(byte?) != ours.next().transpose()? {
                return Err(WriteError::Lost("another file took its place"));
            }
        }
        Ok(())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::*;

    /// One that has written `head`.
    fn under_way() -> (tempfile::TempDir, LiveReplay) {
        let folder = tempfile::tempdir().unwrap();
        let mut recording = LiveReplay::new(Disk::native(), folder.path().join("replay"));
        assert_eq!(add(&mut recording, "head").unwrap(), "head");
        (folder, recording)
    }

    fn add(recording: &mut LiveReplay, text: &str) -> Result<String, WriteError> {
        recording.hold(text.as_bytes());
        recording.write()?;
        Ok(fs::read_to_string(&recording.path).unwrap())
    }

    #[test]
    fn a_file_that_is_moved_away_and_back_is_whole_each_time() {
        let (folder, mut recording) = under_way();
        let away = folder.path().join("away");
        fs::rename(&recording.path, &away).unwrap();
        assert_eq!(add(&mut recording, " one").unwrap(), "head one");
        assert_eq!(add(&mut recording, " two").unwrap(), "head one two");
        fs::rename(&away, &recording.path).unwrap();
        assert_eq!(add(&mut recording, " three").unwrap(), "head one two three");
    }

    #[test]
    fn no_file_is_made_without_its_head_and_no_other_is_overwritten() {
        let harms: [(fn(&mut LiveReplay), _); 4] = [
            (|it| fs::write(&it.path, "a longer one").unwrap(), Some("a longer one")),
            (|it| fs::write(&it.path, "").unwrap(), Some("")),
            (|it| skulk_disk::replace(&it.path, b"another").unwrap(), Some("another")),
            (|it| fs::remove_file(&it.path).map(|()| it.close_file()).unwrap(), None),
        ];
        for (harm, left) in harms {
            let (_folder, mut recording) = under_way();
            harm(&mut recording);
            assert!(matches!(add(&mut recording, " more"), Err(WriteError::Lost(_))));
            assert_eq!(fs::read_to_string(&recording.path).ok().as_deref(), left);
        }
    }

    #[test]
    fn a_closing_mark_stays_until_there_is_more_to_write() {
        let (_folder, mut stopped) = under_way();
        add(&mut stopped, " closing mark").unwrap();
        let mut recording = LiveReplay::resumed(Disk::native(), stopped.path, 4);
        assert_eq!(add(&mut recording, "").unwrap(), "head closing mark");
        assert_eq!(add(&mut recording, " one").unwrap(), "head one");
        assert_eq!(add(&mut recording, " two").unwrap(), "head one two");
    }
}
