//! One direction of a simulated connection.

use std::collections::BTreeMap;
use std::time::Instant;

use skulk_shared::Rng;
use skulk_tests::LinkConditions;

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
    pub fn send(
        &mut self,
        now: Instant,
        packet: Packet,
        conditions: &LinkConditions,
        blocked_until: Instant,
        rng: &mut Rng,
    ) {
        if let Packet::Stream(_) = packet {
            let mut tries = (0..).map(|retry| now.max(blocked_until) + conditions.round_trip * 3 / 2 * retry);
            let arrives = tries.find_map(|sent| Some(sent + conditions.fate(rng).pop()?));
            self.stream_clear_at = self.stream_clear_at.max(arrives);
            self.put(self.stream_clear_at.unwrap(), packet);
        } else if now >= blocked_until {
            conditions.fate(rng).into_iter().for_each(|delay| self.put(now + delay, packet.clone()));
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
