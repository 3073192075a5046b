//! The server's end of snapshots.

use std::collections::VecDeque;
use std::sync::Arc;

use skulk_shared::{Point, ThiefId, View};

use super::{Frame, MEMORY, MOST_BYTES, MOST_ROWS};
use crate::inputs::{Ack, Receipt};

/// The epoch and the receipt.
const HEADER_BYTES: usize = 3;

/// One team's views, for all who get them.
pub struct Broadcast {
    frame: Arc<Frame>,
    /// The present frame, as coded against each baseline so far.
    coded: Vec<(Option<Arc<Frame>>, Vec<u8>)>,
}

impl Broadcast {
    pub fn new(view: &View) -> Self {
        Self { frame: Frame::default().next(view).into(), coded: Vec::new() }
    }

    /// Call it with every view, in order.
    pub fn publish(&mut self, view: &View) {
        self.frame = self.frame.next(view).into();
        self.coded.clear();
    }

    fn coded(&mut self, baseline: Option<&Arc<Frame>>) -> &[u8] {
        let same = |(old, _): &(Option<Arc<Frame>>, _)| old.as_ref().map(Arc::as_ptr) == baseline.map(Arc::as_ptr);
        let place = self.coded.iter().position(same).unwrap_or_else(|| {
            self.coded.push((baseline.cloned(), self.frame.encode(baseline.map(Arc::as_ref))));
            self.coded.len() - 1
        });
        &self.coded[place].1
    }
}

/// What one client has been sent in one epoch.
pub struct Subscriber {
    thief: Option<ThiefId>,
    /// Oldest first.
    sent: VecDeque<Arc<Frame>>,
    /// Whether the client is known to hold the oldest.
    acknowledged: bool,
}

impl Subscriber {
    /// Also gives the snapshot that opens the epoch.
    pub fn new(thief: Option<ThiefId>, broadcast: &mut Broadcast) -> (Self, Vec<u8>) {
        let mut subscriber = Self { thief, sent: VecDeque::new(), acknowledged: false };
        let first = subscriber.append(broadcast, &[]);
        // It goes on the stream, and the client reads none of the epoch's datagrams before it.
        subscriber.acknowledged = true;
        (subscriber, first)
    }

    pub fn acknowledge(&mut self, ack: Ack) {
        if let Some(place) = self.sent.iter().position(|frame| frame.is_at(ack.0)) {
            self.sent.drain(..place);
            self.acknowledged = true;
        }
    }

    pub fn datagram(&mut self, broadcast: &mut Broadcast, epoch: u8, receipt: Receipt) -> Vec<u8> {
        let [high, low] = receipt.to_bytes();
        self.append(broadcast, &[epoch, high, low])
    }

    fn append(&mut self, broadcast: &mut Broadcast, header: &[u8]) -> Vec<u8> {
        let whole = Arc::clone(&broadcast.frame);
        while self.sent.pop_front_if(|frame| whole.tick - frame.tick > MEMORY).is_some() {
            self.acknowledged = false;
        }
        let baseline = self.sent.front().filter(|_| self.acknowledged);
        let shared = (whole.optional_rows() <= MOST_ROWS).then(|| broadcast.coded(baseline));
        let (frame, bytes) = match shared.filter(|body| fits(body)) {
            Some(body) => (whole, [header, body].concat()),
            None => {
                let (part, body) = whole.trimmed(self.thief, baseline.map(Arc::as_ref));
                (part.into(), [header, &body].concat())
            }
        };
        self.sent.push_back(frame);
        bytes
    }
}

fn fits(body: &[u8]) -> bool {
    HEADER_BYTES + body.len() <= MOST_BYTES
}

impl Frame {
    fn optional_rows(&self) -> usize {
        self.npcs.values().count() + self.missiles.values().count() + self.smoke.values().count()
    }

    /// As much of a crowded frame as fits: NPCs that sense the thief first, then whatever is nearest.
    fn trimmed(&self, thief: Option<ThiefId>, baseline: Option<&Self>) -> (Self, Vec<u8>) {
        let own = self.thieves.values().find(|view| Some(view.id) == thief).or(self.thieves.values().next());
        let centre = own.map_or(Point::ZERO, |view| view.motion.at);
        let things =
            (self.npcs.values().map(|npc| (npc.senses.is_some() && npc.senses == own.map(|own| own.id), npc.at)))
                .chain(self.missiles.values().map(|missile| (false, missile.at)))
                .chain(self.smoke.values().map(|cloud| (false, cloud.at)));
        let ranks = things.enumerate().map(|(place, (senses, at))| (!senses, centre.distance_squared(at), place));
        let ranks: Vec<_> = ranks.collect();
        let mut order = ranks.clone();
        order.sort_unstable();
        order.truncate(MOST_ROWS);

        let down_to = |last: Option<&(bool, i64, usize)>, baseline| {
            let mut wanted = ranks.iter().map(|rank| Some(rank) <= last);
            let mut next = || wanted.next() == Some(true);
            let part = Self {
                tick: self.tick,
                status: self.status.clone(),
                thieves: self.thieves.clone(),
                npcs: self.npcs.only(|_| next()),
                missiles: self.missiles.only(|_| next()),
                smoke: self.smoke.only(|_| next()),
            };
            let body = part.encode(baseline);
            (part, body)
        };
        let count = order.partition_point(|last| fits(&down_to(Some(last), baseline).1));
        // Even removing the baseline's rows may take too many bytes. The team alone, with no baseline, always fits.
        Some(down_to(order[..count].last(), baseline))
            .filter(|(_, body)| fits(body))
            .unwrap_or_else(|| down_to(None, None))
    }
}
