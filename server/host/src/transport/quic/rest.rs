//! The socket's thread rests between bursts of work, so that it takes in many packets for each time that it is woken.
//!
//! Being woken costs more than a packet does, and no input is used before the next network tick in any case. A packet
//! that comes after a silence is still taken in at once.

use std::time::{Duration, Instant};

use skulk_room::{NETWORK_TICK, until_network_tick};

/// The longest rest.
const SLOT: Duration = Duration::from_nanos(NETWORK_TICK.as_nanos() as u64 / 8);
/// One rest ends this long before each network tick, so that the tick has the newest inputs.
const LEAD: Duration = Duration::from_millis(1);

/// For a thread that has run out of work. Network ticks are counted from `origin`.
pub fn take(origin: Instant) {
    std::thread::sleep(length(origin.elapsed()));
}

fn length(since_origin: Duration) -> Duration {
    // A slot is no whole number of nanoseconds, so they are counted back from the next network tick.
    let until_last = until_network_tick(since_origin + LEAD);
    Duration::from_nanos((until_last.as_nanos() % SLOT.as_nanos()) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rests_are_short_and_one_ends_just_before_each_network_tick() {
        for network_ticks in [1, 30, 30 * 60 * 60 * 24 * 365] {
            let mut now = NETWORK_TICK * (network_ticks - 1);
            let mut ends = Vec::new();
            while now < NETWORK_TICK * network_ticks {
                assert!(length(now) < SLOT);
                now += length(now);
                ends.push(now);
                now += Duration::from_micros(100);
            }
            assert!(ends.contains(&(NETWORK_TICK * network_ticks - LEAD)), "{ends:?}");
            assert!(ends.len() <= 9);
        }
    }
}
