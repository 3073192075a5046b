//! What one address may do: so many connections, new rooms and wrong guesses.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use skulk_net::{Fingerprint, JoinCode, Refusal};

use super::address::network;
use super::locked;

const GUESSES_A_MINUTE: u32 = 10;

pub struct Quotas {
    most_connections: usize,
    connections: Arc<Mutex<HashMap<IpAddr, usize>>>,
    /// A room outlives its last player, so a limit on connections alone would let one address take every room.
    rooms: Allowance,
    codes: Allowance,
    tokens: Allowance,
}

/// Counts as a connection until it is dropped.
pub struct Pass(Arc<Mutex<HashMap<IpAddr, usize>>>, IpAddr);

impl Quotas {
    pub fn new(most_connections: usize) -> Self {
        let rooms = most_connections.try_into().unwrap_or(u32::MAX);
        let [rooms, codes, tokens] = [rooms, GUESSES_A_MINUTE, GUESSES_A_MINUTE].map(Allowance::each_minute);
        Self { most_connections, connections: Arc::default(), rooms, codes, tokens }
    }

    pub fn connect(&self, address: IpAddr) -> Option<Pass> {
        let (network, mut counts) = (network(address), locked(&self.connections));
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

    pub fn check_code(&self, now: Instant, address: IpAddr, guess: &JoinCode, code: &JoinCode) -> Result<(), Refusal> {
        self.codes.judge(now, address, guess.as_str(), code.as_str(), Refusal::WrongCode)
    }

    pub fn check_token(&self, now: Instant, address: IpAddr, guess: &str, token: &str) -> Result<(), Refusal> {
        self.tokens.judge(now, address, guess, token, Refusal::WrongToken)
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

/// Unlike `governor`, it can tell that an allowance has run out without spending any.
struct Allowance {
    cost: Duration,
    /// For each address, when all that it has spent will have come back.
    whole_at: Mutex<HashMap<IpAddr, Instant>>,
}

impl Allowance {
    const PERIOD: Duration = Duration::from_secs(60);

    fn each_minute(count: u32) -> Self {
        Self { cost: Self::PERIOD / count.max(1), whole_at: Mutex::default() }
    }

    /// Gives whether there was any left.
    fn spend(&self, now: Instant, address: IpAddr, count: u32) -> bool {
        let mut whole_at = locked(&self.whole_at);
        let then = whole_at.get(&network(address)).map_or(now, |then| now.max(*then));
        let any_left = then - now + self.cost <= Self::PERIOD;
        if any_left && count > 0 {
            whole_at.retain(|_, then| *then > now);
            whole_at.insert(network(address), then + self.cost * count);
        }
        any_left
    }

    /// Past the limit even a right guess is refused, or the refusals would still tell right from wrong.
    fn judge(&self, now: Instant, address: IpAddr, guess: &str, secret: &str, wrong: Refusal) -> Result<(), Refusal> {
        // The time that it takes to compare two digests says nothing about the secret.
        let right = Fingerprint::of(guess.as_bytes()) == Fingerprint::of(secret.as_bytes());
        match self.spend(now, address, (!right).into()) {
            false => Err(Refusal::TooManyGuesses),
            true if right => Ok(()),
            true => Err(wrong),
        }
    }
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
    fn wrong_guesses_shut_one_address_out_for_a_while() {
        let (quotas, now) = (Quotas::new(2), Instant::now());
        let guess = |at, from, text| quotas.check_token(at, address(from), text, "right");
        (0..100).for_each(|_| assert_eq!(guess(now, "192.0.2.1", "right"), Ok(())));
        (0..GUESSES_A_MINUTE).for_each(|_| assert_eq!(guess(now, "192.0.2.1", "wrong"), Err(Refusal::WrongToken)));
        assert_eq!(guess(now, "192.0.2.1", "right"), Err(Refusal::TooManyGuesses));
        assert_eq!(guess(now, "192.0.2.2", "right"), Ok(()));
        assert_eq!(guess(now + Duration::from_secs(6), "192.0.2.1", "right"), Ok(()));
    }
}
