//! What one address may use: connections, new rooms, and wrong guesses.
//!
//! Many players can share an address, as behind Docker's proxy. So nothing that is done without a secret uses up
//! anything that those who have the secret need.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use skulk_protocol::{Fingerprint, JoinCode, Refusal};
use skulk_room::allowance::{Allowance, network};

use crate::locked;

const MINUTE: Duration = Duration::from_secs(60);
const GUESSES_A_MINUTE: u64 = 10;
/// A secret of this many characters cannot be guessed, whoever chose it.
const LONG_SECRET: usize = 16;

pub struct Quotas {
    most_connections: usize,
    connections: Arc<Mutex<HashMap<IpAddr, usize>>>,
    /// A room outlives its last player, so a limit on connections alone would let one address take every room.
    rooms: Allowance,
    codes: Allowance,
    tokens: Allowance,
}

/// The server's join code.
#[derive(Clone)]
pub struct KeptCode {
    pub code: JoinCode,
    /// A server drew it at random, and no person typed it.
    pub is_random: bool,
}

impl KeptCode {
    pub fn random() -> Self {
        Self { code: JoinCode::from_random(skulk_net::random()), is_random: true }
    }

    /// Whether it needs no limit on guesses.
    pub fn is_strong(&self) -> bool {
        self.is_random || is_long(self.code.as_str())
    }
}

/// Counts as a member's connection until it is dropped.
pub struct Pass(Arc<Mutex<HashMap<IpAddr, usize>>>, IpAddr);

impl Quotas {
    pub fn new(most_connections: usize) -> Self {
        Self {
            most_connections,
            connections: Arc::default(),
            rooms: Allowance::new(most_connections as u64, MINUTE),
            codes: Allowance::new(GUESSES_A_MINUTE, MINUTE),
            tokens: Allowance::new(GUESSES_A_MINUTE, MINUTE),
        }
    }

    /// For a player who has been let in.
    pub fn connect(&self, address: IpAddr) -> Option<Pass> {
        let network = network(address);
        let mut counts = locked(&self.connections);
        (network.is_loopback() || counts.get(&network).copied().unwrap_or(0) < self.most_connections).then(|| {
            *counts.entry(network).or_default() += 1;
            Pass(self.connections.clone(), network)
        })
    }

    #[cfg(test)]
    pub fn connections(&self) -> usize {
        locked(&self.connections).values().sum()
    }

    pub fn open_room(&self, now: Instant, address: IpAddr) -> bool {
        network(address).is_loopback() || self.rooms.spend(now, address, 1)
    }

    pub fn check_code(&self, now: Instant, address: IpAddr, guess: &JoinCode, kept: &KeptCode) -> Result<(), Refusal> {
        let right = is_same(guess.as_str(), kept.code.as_str());
        count_guess(&self.codes, now, address, right, kept.is_strong())?;
        if right { Ok(()) } else { Err(Refusal::WrongCode) }
    }

    pub fn check_token(&self, now: Instant, address: IpAddr, guess: &str, token: &str) -> Result<(), Refusal> {
        let right = is_same(guess, token);
        count_guess(&self.tokens, now, address, right, is_long(token))?;
        if right { Ok(()) } else { Err(Refusal::WrongToken) }
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let mut counts = locked(&self.0);
        if let Some(count) = counts.remove(&self.1).filter(|count| *count > 1) {
            counts.insert(self.1, count - 1);
        }
    }
}

fn is_long(secret: &str) -> bool {
    secret.chars().count() >= LONG_SECRET
}

/// The time that it takes to compare two digests says nothing about the secret.
fn is_same(guess: &str, secret: &str) -> bool {
    Fingerprint::of(guess.as_bytes()) == Fingerprint::of(secret.as_bytes())
}

/// Each guess costs a handshake, and at that rate a strong secret lasts for centuries, so the right one is always taken.
///
/// Only the limit protects a weak one that a host has typed. Past it even the right guess is refused, or the refusals
/// would still tell right from wrong.
fn count_guess(
    guesses: &Allowance,
    now: Instant,
    address: IpAddr,
    right: bool,
    is_strong: bool,
) -> Result<(), Refusal> {
    let is_heard = right && is_strong || guesses.spend(now, address, (!right).into());
    if is_heard { Ok(()) } else { Err(Refusal::TooManyGuesses) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(text: &str) -> IpAddr {
        text.parse().unwrap()
    }

    #[test]
    fn an_address_has_only_so_many_connections_and_rooms_unless_it_is_loopback() {
        let (quotas, now) = (Quotas::new(2), Instant::now());
        let from = ["2001:db8::1", "2001:db8::2", "2001:db8::3", "2001:db8:1::3"].map(address);
        let passes = from.map(|from| quotas.connect(from));
        assert_eq!(passes.each_ref().map(Option::is_some), [true, true, false, true]);
        assert_eq!(from.map(|from| quotas.open_room(now, from)), [true, true, false, true]);
        drop(passes);
        assert!(locked(&quotas.connections).is_empty());

        let loopback = ["::1", "::ffff:127.0.0.1"].map(address).repeat(3);
        let passes: Option<Vec<_>> = loopback.iter().map(|from| quotas.connect(*from)).collect();
        assert!(passes.is_some() && loopback.iter().all(|from| quotas.open_room(now, *from)));
    }

    #[test]
    fn wrong_guesses_at_a_weak_secret_shut_one_address_out_for_a_while() {
        let (quotas, now) = (Quotas::new(2), Instant::now());
        let guess = |at, from, text| quotas.check_token(at, address(from), text, "right");
        (0..100).for_each(|_| assert_eq!(guess(now, "192.0.2.1", "right"), Ok(())));
        (0..GUESSES_A_MINUTE).for_each(|_| assert_eq!(guess(now, "192.0.2.1", "wrong"), Err(Refusal::WrongToken)));
        assert_eq!(guess(now, "192.0.2.1", "right"), Err(Refusal::TooManyGuesses));
        assert_eq!(guess(now, "192.0.2.2", "right"), Ok(()));
        assert_eq!(guess(now + Duration::from_secs(6), "192.0.2.1", "right"), Ok(()));
    }

    #[test]
    fn wrong_guesses_at_a_strong_code_shut_nobody_out() {
        let after_guesses = |kept: KeptCode| {
            let quotas = Quotas::new(2);
            let now = Instant::now();
            let from = address("192.0.2.1");
            (0..100).for_each(|_| assert!(quotas.check_code(now, from, &"wrong".parse().unwrap(), &kept).is_err()));
            quotas.check_code(now, from, &kept.code, &kept)
        };
        let typed = |text: &str| KeptCode { code: text.parse().unwrap(), is_random: false };
        assert_eq!(after_guesses(KeptCode::random()), Ok(()));
        assert_eq!(after_guesses(typed("a phrase of several words")), Ok(()));
        for weak in ["friendsonly", "passphrase", "sneaker234"] {
            assert_eq!(after_guesses(typed(weak)), Err(Refusal::TooManyGuesses));
        }
    }
}
