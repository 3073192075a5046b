//! The files that make a server the same server after a restart: its certificate, join code, admin token and bans.

use std::fmt::Display;
use std::fs::TryLockError;
use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use skulk_disk::{Access, Disk, File};
use skulk_net::quic::Certificate;
use skulk_protocol::{Fingerprint, JoinCode};

use crate::access::bans::NO_BANS;
use crate::access::quotas::KeptCode;

const FORMAT: u32 = 1;

const FORMAT_FILE: &str = "format";
const LOCK: &str = "lock";
const CERTIFICATE: &str = "certificate.pem";
const JOIN_CODE: &str = "join-code";
/// The digest of each join code that a server has made here, one to a line. Any other code was typed.
const MADE_CODES: &str = "made-codes";
const ADMIN_TOKEN: &str = "admin-token";
const BANS: &str = "bans.toml";
const ADDRESS: &str = "address";

/// A shorter join code or admin token would soon be guessed, even at the rate that the server allows.
const SHORTEST_SECRET: usize = 6;

#[derive(Debug, thiserror::Error)]
pub enum DataError {
    #[error("cannot write to {}: {cause}; make it writable for this user, or choose another folder with --data", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error("cannot write to {}: the disk is full; free some space", .0.display())]
    Full(PathBuf),
    #[error("cannot read {}: {cause}; is this the server's data folder, and its user?", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{} is damaged: {cause}; restore it from a backup, or delete it to start that afresh", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("another server is using {}: stop it, or choose another folder with --data", .0.display())]
    InUse(PathBuf),
    #[error("{} was written by a later release of Skulk: update this one", .0.display())]
    TooNew(PathBuf),
}

pub fn unwritable(path: &Path) -> impl Fn(io::Error) -> DataError {
    move |cause| match cause.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => DataError::Full(path.to_owned()),
        _ => DataError::Unwritable { path: path.to_owned(), cause },
    }
}

pub struct Secrets {
    pub certificate: Certificate,
    pub code: KeptCode,
    pub token: String,
}

fn random_token() -> String {
    format!("{:032x}", u128::from_le_bytes(skulk_net::random()))
}

fn digest(code: &JoinCode) -> String {
    Fingerprint::of(code.as_str().as_bytes()).to_string()
}

fn check_length(secret: &str) -> Result<(), String> {
    if secret.chars().count() < SHORTEST_SECRET {
        return Err(format!("a secret must have at least {SHORTEST_SECRET} characters"));
    }
    Ok(())
}

pub struct DataFolder {
    disk: Disk,
    path: PathBuf,
    /// A server holds it for as long as it runs.
    _lock: Option<Box<dyn File>>,
}

impl DataFolder {
    /// For reading, beside the server that runs on it.
    pub fn at(path: &Path) -> Self {
        Self { disk: Disk::native(), path: path.to_owned(), _lock: None }
    }

    /// For a server, which makes whatever is missing.
    pub fn claim(disk: Disk, path: &Path) -> Result<(Self, Secrets), DataError> {
        disk.create_folder(path).map_err(unwritable(path))?;
        let lock = disk.open(&path.join(LOCK), Access::Create).map_err(unwritable(path))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => DataError::InUse(path.to_owned()),
            TryLockError::Error(cause) => unwritable(path)(cause),
        })?;
        let folder = Self { disk, path: path.to_owned(), _lock: Some(lock) };
        let mut is_new = true;
        for name in [FORMAT_FILE, CERTIFICATE, JOIN_CODE, ADDRESS, "replays"] {
            is_new &= !folder.has(name)?;
        }
        if !folder.has(FORMAT_FILE)? {
            folder.write(FORMAT_FILE, &format!("{FORMAT}\n"))?;
        }
        if folder.read(FORMAT_FILE, str::parse::<u32>)? > FORMAT {
            return Err(DataError::TooNew(folder.path));
        }
        if is_new {
            tracing::info!("the data folder is new, and so is the invite");
        }
        folder.make_missing(is_new)?;
        let certificate = folder.certificate()?;
        let token = folder.token()?;
        let secrets = Secrets { certificate, token, code: folder.code()? };
        Ok((folder, secrets))
    }

    pub fn certificate(&self) -> Result<Certificate, DataError> {
        self.read(CERTIFICATE, Certificate::from_pem)
    }

    pub fn token(&self) -> Result<String, DataError> {
        self.read(ADMIN_TOKEN, |text| check_length(text).map(|()| text.to_owned()))
    }

    fn code(&self) -> Result<KeptCode, DataError> {
        let (code, may_be_random) = self.read(JOIN_CODE, |text| {
            let code = text.parse::<JoinCode>().map_err(|error| error.to_string())?;
            check_length(code.as_str()).map(|()| (code, JoinCode::may_be_random(text)))
        })?;
        if self.has(MADE_CODES)? {
            return Ok(KeptCode { is_random: self.made_codes().contains(&digest(&code)), code });
        }
        // 0.1 kept no list, so a code is its own if it stands just as 0.1 wrote them. On a full disk the list can wait.
        _ = self.write(MADE_CODES, &if may_be_random { digest(&code) + "\n" } else { String::new() });
        Ok(KeptCode { code, is_random: may_be_random })
    }

    /// If the list cannot be read, the code counts as typed, which is the safe side.
    fn made_codes(&self) -> String {
        self.disk.read_text(&self.path.join(MADE_CODES)).unwrap_or_default()
    }

    /// Where the server that last ran here listened.
    pub fn address(&self) -> Option<SocketAddr> {
        self.read(ADDRESS, str::parse).ok()
    }

    pub fn save_address(&self, address: SocketAddr) -> Result<(), DataError> {
        if self.address() == Some(address) { Ok(()) } else { self.write(ADDRESS, &format!("{address}\n")) }
    }

    /// In place of any that there was.
    pub(crate) fn make_code(&self) -> Result<KeptCode, DataError> {
        let kept = KeptCode::random();
        self.write(MADE_CODES, &format!("{}\n{}\n", digest(&kept.code), self.made_codes()))?;
        self.write(JOIN_CODE, &format!("{}\n", kept.code))?;
        Ok(kept)
    }

    pub fn bans_path(&self) -> PathBuf {
        self.path.join(BANS)
    }

    fn has(&self, name: &str) -> Result<bool, DataError> {
        let path = self.path.join(name);
        self.disk.exists(&path).map_err(|cause| DataError::Unreadable { path, cause })
    }

    /// Unless the folder is new, each file that it makes stands for a loss.
    fn make_missing(&self, is_new: bool) -> Result<(), DataError> {
        type Make = fn(&DataFolder) -> Result<(), DataError>;
        const INVITES: &str = "every earlier invite has stopped working";
        let files: [(_, Make, _); 4] = [
            (CERTIFICATE, |folder| folder.write(CERTIFICATE, &Certificate::generate_pem()), INVITES),
            (JOIN_CODE, |folder| folder.make_code().map(drop), INVITES),
            (
                ADMIN_TOKEN,
                |folder| folder.write(ADMIN_TOKEN, &(random_token() + "\n")),
                "any copy of the old token has stopped working",
            ),
            (BANS, |folder| folder.write(BANS, NO_BANS), "nobody is banned"),
        ];
        for (name, make, effect) in files {
            if self.has(name)? {
                continue;
            }
            make(self)?;
            if !is_new {
                tracing::warn!(
                    "{name} was missing and is made anew, so {effect}; to undo that, restore it and restart"
                );
            }
        }
        Ok(())
    }

    fn write(&self, name: &str, text: &str) -> Result<(), DataError> {
        self.disk.replace_secret(&self.path.join(name), text.as_bytes()).map_err(unwritable(&self.path))
    }

    fn read<T, E: Display>(&self, name: &str, parse: impl FnOnce(&str) -> Result<T, E>) -> Result<T, DataError> {
        let path = self.path.join(name);
        let text = self.disk.read_text(&path).map_err(|cause| DataError::Unreadable { path: path.clone(), cause })?;
        let parsed = parse(text.trim_start_matches('\u{feff}').trim());
        parsed.map_err(|cause| DataError::Damaged { path, cause: cause.to_string().trim().to_owned() })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn is_strong_with(folder: &Path, code: &str) -> bool {
        fs::write(folder.join(JOIN_CODE), code).unwrap();
        DataFolder::claim(Disk::native(), folder).unwrap().1.code.is_strong()
    }

    #[test]
    fn a_short_code_is_strong_only_if_a_server_made_it() {
        let data = tempfile::tempdir().unwrap();
        let (folder, secrets) = DataFolder::claim(Disk::native(), data.path()).unwrap();
        let made = [secrets.code, folder.make_code().unwrap()];
        drop(folder);
        for typed in ["passphrase", "PASSPHRASE\n", "H3VCDZQZ3T\n"] {
            assert!(!is_strong_with(data.path(), typed), "{typed}");
        }
        assert!(made.iter().all(|kept| kept.is_strong() && is_strong_with(data.path(), kept.code.as_str())));

        fs::write(data.path().join(MADE_CODES), b"\xff").unwrap();
        assert!(!is_strong_with(data.path(), made[0].code.as_str()));
    }

    #[test]
    fn every_code_that_0_1_made_is_strong_and_stays_so() {
        for (code, is_strong) in [("FAYHEDUMAX\n", true), ("H3VCDZQZ3T\n", true), ("passphrase\n", false)] {
            let data = tempfile::tempdir().unwrap();
            assert_eq!([(); 2].map(|()| is_strong_with(data.path(), code)), [is_strong; 2], "{code}");
            assert!(!is_strong_with(data.path(), "PASSPHRASE\n"));
        }
    }
}
