//! Who is at each end: a server is its certificate, and a player is their key.

use std::fmt;
use std::str::FromStr;

use data_encoding::HEXLOWER_PERMISSIVE as HEX;
use ring::digest::{SHA256, digest};
use ring::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};
use serde::{Deserialize, Serialize};

/// The first half of the SHA-256 of a certificate or a public key. It is written in hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Fingerprint([u8; 16]);

impl Fingerprint {
    pub fn of(bytes: &[u8]) -> Self {
        Self(*digest(&SHA256, bytes).as_ref().first_chunk().expect("a digest has 32 bytes"))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&HEX.encode(&self.0))
    }
}

impl FromStr for Fingerprint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let bytes = HEX.decode(text.as_bytes()).ok().and_then(|bytes| bytes.try_into().ok());
        bytes.map(Self).ok_or("a key has 32 hexadecimal digits")
    }
}

impl From<Fingerprint> for String {
    fn from(fingerprint: Fingerprint) -> Self {
        fingerprint.to_string()
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

/// The fingerprint of a player's public key. Bans are of these.
pub type PlayerId = Fingerprint;

/// Whom a seat belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Player {
    pub id: PlayerId,
    /// Tells apart the games that run at once with one key.
    pub window: u8,
}

/// A player's secret.
pub struct PlayerKey(Ed25519KeyPair);

impl PlayerKey {
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        Self(Ed25519KeyPair::from_seed_unchecked(seed).expect("any 32 bytes are a seed"))
    }

    /// `binding` is a secret that the two ends of one connection share, and no other.
    pub fn ticket(&self, window: u8, binding: &[u8]) -> Ticket {
        let signature = self.0.sign(&[binding, &[window]].concat()).as_ref().to_vec();
        Ticket { public_key: self.0.public_key().as_ref().to_vec(), window, signature }
    }
}

/// A claim to a seat. It holds on one connection only, so a copy is worth nothing, even to the server that saw it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket {
    public_key: Vec<u8>,
    window: u8,
    signature: Vec<u8>,
}

impl Ticket {
    /// Its owner, if it was made for this connection.
    pub fn check(&self, binding: &[u8]) -> Option<Player> {
        let signed = [binding, &[self.window]].concat();
        UnparsedPublicKey::new(&ED25519, &self.public_key).verify(&signed, &self.signature).ok()?;
        Some(Player { id: Fingerprint::of(&self.public_key), window: self.window })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ticket_holds_for_one_connection_and_one_window() {
        let ticket = PlayerKey::from_seed(&[7; 32]).ticket(0, b"this connection");
        assert!(ticket.check(b"this connection").is_some());
        assert_eq!(ticket.check(b"another"), None);
        assert_eq!(Ticket { window: 1, ..ticket }.check(b"this connection"), None);
    }
}
