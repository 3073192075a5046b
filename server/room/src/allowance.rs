//! Limits on how fast something may be used.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use web_time::Instant;

/// The addresses that count as one for quotas and bans. One subscriber has a whole /64 of IPv6 addresses.
pub fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) if !address.is_loopback() => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

/// So many units, which all come back in a period.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    /// How long one unit takes to come back.
    unit: Duration,
    period: Duration,
}

impl Rate {
    pub const fn new(units: u64, period: Duration) -> Self {
        let unit = Duration::from_nanos(period.as_nanos() as u64 / if units == 0 { 1 } else { units });
        Self { unit, period }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TokenBucket {
    /// When all that has been spent will have come back.
    full_at: Instant,
}

impl TokenBucket {
    pub fn full(now: Instant) -> Self {
        Self { full_at: now }
    }

    /// Gives whether there was any left. If so, all the units are spent, even if that leaves a debt.
    pub fn spend(&mut self, now: Instant, rate: Rate, units: u64) -> bool {
        let full_at = self.full_at.max(now);
        let any_left = full_at - now + rate.unit <= rate.period;
        if any_left {
            self.full_at = full_at + rate.unit * units.try_into().unwrap_or(u32::MAX);
        }
        any_left
    }
}

/// A [`TokenBucket`] for each address.
#[derive(Debug)]
pub struct Allowance {
    rate: Rate,
    buckets: Mutex<HashMap<IpAddr, TokenBucket>>,
}

impl Allowance {
    /// Each address has `units`, which all come back in `period`.
    pub fn new(units: u64, period: Duration) -> Self {
        Self { rate: Rate::new(units, period), buckets: Mutex::default() }
    }

    pub fn has_any(&self, now: Instant, address: IpAddr) -> bool {
        self.spend(now, address, 0)
    }

    /// See [`TokenBucket::spend`].
    pub fn spend(&self, now: Instant, address: IpAddr, units: u64) -> bool {
        let mut buckets = self.buckets.lock().unwrap_or_else(PoisonError::into_inner);
        let mut bucket = buckets.get(&network(address)).copied().unwrap_or(TokenBucket::full(now));
        let any_left = bucket.spend(now, self.rate, units);
        if any_left && units > 0 {
            // Addresses that owe nothing are forgotten before the table would grow.
            if buckets.len() == buckets.capacity() {
                buckets.retain(|_, bucket| bucket.full_at > now);
            }
            buckets.insert(network(address), bucket);
        }
        any_left
    }
}
