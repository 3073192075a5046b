//! What a client keeps in its data folder about the network: its key, and the certificates that it has met.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use skulk_protocol::{Fingerprint, Invite, PlayerKey};

use crate::{JoinError, random};

const PINS_HEADING: &str = "# Skulk pins, format 1: each server's address, and the key of its certificate";

pub struct Keyring {
    pub key: PlayerKey,
    /// The lowest number that no other running game on this folder has. A crash frees it.
    pub window: u8,
    folder: Option<PathBuf>,
    _window_lock: Option<File>,
}

fn unusable(path: &Path) -> impl Fn(io::Error) -> JoinError {
    move |cause| JoinError::Data { path: path.to_owned(), cause: cause.to_string() }
}

impl Keyring {
    /// With no folder, the key is new and nothing is kept.
    pub fn open(folder: Option<&Path>) -> Result<Self, JoinError> {
        let Some(folder) = folder else {
            return Ok(Self { key: PlayerKey::from_seed(&random()), window: 0, folder: None, _window_lock: None });
        };
        let (window, lock) = claim_window(&folder.join("locks")).map_err(unusable(folder))?;
        let path = folder.join("player.key");
        let key = PlayerKey::from_seed(&seed(&path).map_err(unusable(&path))?);
        Ok(Self { key, window, folder: Some(folder.to_owned()), _window_lock: Some(lock) })
    }

    /// Checks a server's certificate against its pin, or pins it. An invite's key outranks a pin.
    pub fn trust(&self, invite: &Invite, found: Fingerprint) -> Result<(), JoinError> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let path = folder.join("pins.txt");
        let _lock = skulk_disk::lock(&path).map_err(unusable(&path))?;
        let text = read_if_there(&path).map_err(unusable(&path))?.unwrap_or_else(|| PINS_HEADING.to_owned());
        let address = invite.address();
        let (pins, others): (Vec<_>, Vec<_>) =
            text.lines().partition(|line| line.split_whitespace().next() == Some(&address));
        match pins.first().map(|line| line.split_whitespace().nth(1).and_then(|key| key.parse().ok())) {
            Some(pinned) if pinned == Some(found) => Ok(()),
            Some(_) if invite.key.is_none() => Err(JoinError::ChangedCertificate { address, pins: path }),
            // A solo game has a new port and certificate each time.
            None if invite.key.is_some() && invite.is_loopback() => Ok(()),
            _ => {
                let pins = format!("{}\n{address} {found}\n", others.join("\n"));
                skulk_disk::replace_secret(&path, pins.as_bytes()).map_err(unusable(&path))
            }
        }
    }
}

fn claim_window(locks: &Path) -> io::Result<(u8, File)> {
    fs::create_dir_all(locks)?;
    for window in 0..=u8::MAX {
        let lock = File::create(locks.join(window.to_string()))?;
        if lock.try_lock().is_ok() {
            return Ok((window, lock));
        }
    }
    Err(io::Error::other("too many games are using it"))
}

/// None for a file that is missing or empty. An editor's byte order mark is dropped.
fn read_if_there(path: &Path) -> io::Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        text => Ok(Some(text?.trim_start_matches('\u{feff}').to_owned()).filter(|text| !text.is_empty())),
    }
}

fn seed(path: &Path) -> io::Result<[u8; 32]> {
    // Two games that start together must end up with the same key.
    let _lock = skulk_disk::lock(path)?;
    let Some(text) = read_if_there(path)? else {
        let seed = random();
        skulk_disk::replace_secret(path, (data_encoding::HEXLOWER.encode(&seed) + "\n").as_bytes())?;
        return Ok(seed);
    };
    let seed = data_encoding::HEXLOWER.decode(text.trim().as_bytes()).ok().and_then(|bytes| bytes.try_into().ok());
    seed.ok_or_else(|| io::Error::other("it is not a key; delete it to become a new player"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_that_run_at_once_share_a_key_but_not_a_seat() {
        let folder = tempfile::tempdir().unwrap();
        let player = |keyring: &Keyring| keyring.key.ticket(keyring.window, b"").check(b"").unwrap();
        let [first, second] = [(); 2].map(|()| Keyring::open(Some(folder.path())).unwrap());
        let one = player(&first);
        let two = player(&second);
        assert!(one.id == two.id && one != two);
        drop(first);
        assert_eq!(player(&Keyring::open(Some(folder.path())).unwrap()), one);
    }

    #[test]
    fn pins_that_are_made_at_once_are_all_kept() {
        let folder = tempfile::tempdir().unwrap();
        let keyring = Keyring::open(Some(folder.path())).unwrap();
        let pin = |port| keyring.trust(&Invite::at("example.org", port).unwrap(), Fingerprint::of(b"key")).unwrap();
        std::thread::scope(|scope| (1..=16).for_each(|port| _ = scope.spawn(move || pin(port))));
        assert_eq!(fs::read_to_string(folder.path().join("pins.txt")).unwrap().matches("example.org").count(), 16);
    }

    #[test]
    fn a_changed_certificate_needs_a_new_invite() {
        let folder = tempfile::tempdir().unwrap();
        let keyring = Keyring::open(Some(folder.path())).unwrap();
        let bare = "example.org".parse().unwrap();
        let old = Fingerprint::of(b"old");
        let new = Fingerprint::of(b"new");
        assert_eq!(keyring.trust(&bare, old), Ok(()));
        assert!(matches!(keyring.trust(&bare, new), Err(JoinError::ChangedCertificate { .. })));
        assert_eq!(keyring.trust(&Invite { key: Some(new), ..bare.clone() }, new), Ok(()));
        assert_eq!(keyring.trust(&bare, new), Ok(()));
    }
}
