//! The connections that have yet to be let in. When there are too many, the oldest of the busiest address makes way,
//! so those who hold connections open cannot keep out one who comes with the join code.

use std::collections::{HashMap, VecDeque};
use std::net::IpAddr;
use std::time::Duration;

use skulk_room::allowance::network;
use tokio::sync::oneshot;
use tokio::time::Instant;

/// How many may wait at once, loopback aside.
pub const MOST_HANDSHAKES: usize = 1024;
/// From its first packet, a connection has this long to say what it wants.
const HANDSHAKE_TIME: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Handshakes {
    /// Oldest first. Dropping a sender ends its handshake.
    waiting: VecDeque<(IpAddr, oneshot::Sender<()>)>,
}

/// One connection's place. It is given up by dropping it.
pub struct Place {
    /// By then it must have said what it wants.
    pub deadline: Instant,
    /// Its sender is dropped when the place is taken away. A connection from loopback has none, and keeps its place.
    lost: Option<oneshot::Receiver<()>>,
}

impl Handshakes {
    pub fn add(&mut self, address: IpAddr) -> Place {
        let network = network(address);
        if network.is_loopback() {
            return Place::new(None);
        }
        self.waiting.retain(|(_, place)| !place.is_closed());
        if self.waiting.len() == MOST_HANDSHAKES {
            self.make_way();
        }
        let (sender, receiver) = oneshot::channel();
        self.waiting.push_back((network, sender));
        Place::new(Some(receiver))
    }

    fn make_way(&mut self) {
        let mut counts = HashMap::<IpAddr, usize>::new();
        self.waiting.iter().for_each(|(network, _)| *counts.entry(*network).or_default() += 1);
        let most = counts.values().max();
        if let Some(oldest) = self.waiting.iter().position(|(network, _)| counts.get(network) == most) {
            self.waiting.remove(oldest);
        }
    }
}

impl Place {
    fn new(lost: Option<oneshot::Receiver<()>>) -> Self {
        Self { deadline: Instant::now() + HANDSHAKE_TIME, lost }
    }

    /// Ends when the place is needed for a newer connection.
    pub async fn lost(&mut self) {
        match &mut self.lost {
            Some(receiver) => _ = receiver.await,
            None => std::future::pending().await,
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot::error::TryRecvError;

    use super::*;

    #[test]
    fn those_who_linger_make_way_for_a_newcomer_from_their_own_address_or_another() {
        let mut handshakes = Handshakes::default();
        let mut add = |address: &str| handshakes.add(address.parse().unwrap());
        let mut places = vec![add("192.0.2.1")];
        drop(add("192.0.2.1"));
        places.extend((0..=MOST_HANDSHAKES).map(|_| add("192.0.2.2")));

        let is_lost = |place: &mut Place| place.lost.as_mut().unwrap().try_recv() == Err(TryRecvError::Closed);
        let lost: Vec<_> = (0..places.len()).filter(|number| is_lost(&mut places[*number])).collect();
        assert_eq!(lost, [1, 2]);
    }
}
