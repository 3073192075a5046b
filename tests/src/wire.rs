//! One direction of a simulated connection.

use std::collections::BTreeMap;
use std::time::Instant;

use skulk_shared::Rng;

use crate::LinkConditions;

pub struct Wire<P> {
    on_the_way: BTreeMap<(Instant, u32), P>,
    sent: u32,
    stream_clear_at: Option<Instant>,
}

pub trait Packet: Clone {
    /// Any other packet belongs to a stream.
    fn is_datagram(&self) -> bool;
}

impl<P> Default for Wire<P> {
    fn default() -> Self {
        Self { on_the_way: BTreeMap::new(), sent: 0, stream_clear_at: None }
    }
}

impl<P: Packet> Wire<P> {
    /// Nothing gets through before `blocked_until`. The stream makes up for what is lost, late and in order.
    pub fn send(
        &mut self,
        now: Instant,
        packet: P,
        conditions: &LinkConditions,
        blocked_until: Instant,
        rng: &mut Rng,
    ) {
        if !packet.is_datagram() {
            let mut tries = (0..).map(|retry| now.max(blocked_until) + conditions.round_trip * 3 / 2 * retry);
            let arrives = tries.find_map(|sent| Some(sent + conditions.fate(rng).pop()?));
            self.stream_clear_at = self.stream_clear_at.max(arrives);
            self.put(self.stream_clear_at.unwrap(), packet);
        } else if now >= blocked_until {
            conditions.fate(rng).into_iter().for_each(|delay| self.put(now + delay, packet.clone()));
        }
    }

    fn put(&mut self, arrives: Instant, packet: P) {
        self.sent += 1;
        self.on_the_way.insert((arrives, self.sent), packet);
    }

    pub fn receive(&mut self, now: Instant) -> Option<(Instant, P)> {
        let ((arrived, _), packet) = self.on_the_way.first_entry().filter(|next| next.key().0 <= now)?.remove_entry();
        Some((arrived, packet))
    }

    /// Of the packets that are on their way.
    pub fn last_arrival(&self) -> Option<Instant> {
        self.on_the_way.last_key_value().map(|((arrives, _), _)| *arrives)
    }
}
