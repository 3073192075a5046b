//! A token bucket for each address.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// The addresses that count as one for quotas and bans. One subscriber has a whole /64 of IPv6 addresses.
pub fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) if !address.is_loopback() => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

/// Unlike `governor`, it can tell that an allowance has run out without spending any.
#[derive(Debug)]
pub struct Allowance {
    /// How long one unit takes to come back.
    unit: Duration,
    period: Duration,
    /// For each address, when all that it has spent will have come back.
    whole_at: Mutex<HashMap<IpAddr, Instant>>,
}

impl Allowance {
    /// Each address has `units`, which all come back in `period`.
    pub fn new(units: u64, period: Duration) -> Self {
        let unit = Duration::from_nanos(period.as_nanos() as u64 / units.max(1));
        Self { unit, period, whole_at: Mutex::default() }
    }

    pub fn has_any(&self, now: Instant, address: IpAddr) -> bool {
        self.spend(now, address, 0)
    }

    /// Gives whether there was any left. If so, all the units are spent, even if that leaves a debt.
    pub fn spend(&self, now: Instant, address: IpAddr, units: u64) -> bool {
        let mut whole_at = self.whole_at.lock().unwrap_or_else(PoisonError::into_inner);
        let then = whole_at.get(&network(address)).map_or(now, |then| now.max(*then));
        let any_left = then - now + self.unit <= self.period;
        if any_left && units > 0 {
            // Addresses that owe nothing are forgotten before the table would grow.
            if whole_at.len() == whole_at.capacity() {
                whole_at.retain(|_, then| *then > now);
            }
            whole_at.insert(network(address), then + self.unit * units.try_into().unwrap_or(u32::MAX));
        }
        any_left
    }
}
