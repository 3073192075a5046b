//! One direction of a simulated connection.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use skulk_shared::Dice;

#[derive(Clone, Copy, Debug)]
pub struct Weather {
    pub round_trip: Duration,
    /// Each packet is up to this much later or earlier, and so they overtake each other.
    pub jitter: Duration,
    pub loss_percent: u32,
    pub duplicate_percent: u32,
}

impl Weather {
    pub const FAIR: Self = Self::new(20, 0, 0, 0);
    pub const FOUL: Self = Self::new(200, 40, 10, 5);

    pub const fn new(round_trip_ms: u64, jitter_ms: u64, loss_percent: u32, duplicate_percent: u32) -> Self {
        let (round_trip, jitter) = (Duration::from_millis(round_trip_ms), Duration::from_millis(jitter_ms));
        Self { round_trip, jitter, loss_percent, duplicate_percent }
    }

    fn delay(&self, dice: &mut Dice) -> Duration {
        (self.round_trip / 2 + self.jitter * dice.below(2001) / 1000).saturating_sub(self.jitter)
    }
}

#[derive(Clone)]
pub enum Packet {
    Stream(Vec<u8>),
    Datagram(Vec<u8>),
}

#[derive(Default)]
pub struct Wire {
    on_the_way: BTreeMap<(Instant, u32), Packet>,
    sent: u32,
    stream_clear_at: Option<Instant>,
}

impl Wire {
    /// Nothing gets through before `blocked_until`. The stream makes up for what is lost, late and in order.
    pub fn send(&mut self, now: Instant, packet: Packet, weather: &Weather, blocked_until: Instant, dice: &mut Dice) {
        let lost = |dice: &mut Dice| dice.below(100) < weather.loss_percent;
        if let Packet::Stream(_) = packet {
            let mut arrives = now.max(blocked_until) + weather.delay(dice);
            while lost(dice) {
                arrives += weather.round_trip * 3 / 2;
            }
            self.stream_clear_at = self.stream_clear_at.max(Some(arrives));
            self.put(self.stream_clear_at.unwrap_or(arrives), packet);
        } else if now >= blocked_until && !lost(dice) {
            if dice.below(100) < weather.duplicate_percent {
                self.put(now + weather.delay(dice), packet.clone());
            }
            self.put(now + weather.delay(dice), packet);
        }
    }

    fn put(&mut self, arrives: Instant, packet: Packet) {
        self.sent += 1;
        self.on_the_way.insert((arrives, self.sent), packet);
    }

    pub fn receive(&mut self, now: Instant) -> Option<(Instant, Packet)> {
        let ((arrived, _), packet) = self.on_the_way.first_entry().filter(|next| next.key().0 <= now)?.remove_entry();
        Some((arrived, packet))
    }
}
